import { type GroupVersionKind, isRecord, type KubeClient, type RequestOptions } from "@pratique/core";
import { groupVersionPath } from "./paths.js";
import { badReply } from "./replies.js";

/** The version that the API server behaves as, such as `1.34`. In an upgrade, that can be older than its binary's. */
export async function serverVersion(client: Pick<KubeClient, "request">, options?: RequestOptions): Promise<string> {
  const reply = await client.request("GET", "/version", options);
  const { minCompatibilityMinor, gitVersion } = isRecord(reply) ? reply : {};
  // New CEL gets the libraries of that version, which counts as the one before the server's own.
  if (/^\d+$/.test(String(minCompatibilityMinor))) return `1.${Number(minCompatibilityMinor) + 1}`;
  // Vendors add to the number, as in v1.30.4-eks-a737599.
  const minor = /^v1\.(\d+)/.exec(String(gitVersion))?.[1];
  if (minor === undefined) throw badReply("GET /version", "the reply names no version of Kubernetes");
  return `1.${minor}`;
}

export interface ServerDescription {
  serves(kind: GroupVersionKind): Promise<boolean>;
  /** The OpenAPI v3 document of the kind's group and version. */
  openApiOf(kind: GroupVersionKind): Promise<unknown>;
}

/** What the API server tells any user of its kinds. */
export function describeServer(client: Pick<KubeClient, "request" | "resourceOf">): ServerDescription {
  return {
    serves: async (kind) => (await client.resourceOf(kind)) !== undefined,
    openApiOf: (kind) => client.request("GET", `/openapi/v3${groupVersionPath(kind)}`),
  };
}

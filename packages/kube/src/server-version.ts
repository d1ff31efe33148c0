import { isRecord, type KubeClient, type RequestOptions } from "@pratique/core";
import { badReply } from "./replies.js";

/** The version that the API server behaves as, such as `1.34`. In an upgrade, that can be older than its binary's. */
export async function serverVersion(client: Pick<KubeClient, "request">, options?: RequestOptions): Promise<string> {
  const reply = await client.request("GET", "/version", options);
  const { emulationMinor, gitVersion } = isRecord(reply) ? reply : {};
  // Vendors add to the numbers, as in v1.30.4-eks-a737599.
  const minor = /^\d+/.exec(String(emulationMinor))?.[0] ?? /^v1\.(\d+)/.exec(String(gitVersion))?.[1];
  if (minor === undefined) throw badReply("GET /version", "the reply names no version of Kubernetes");
  return `1.${minor}`;
}

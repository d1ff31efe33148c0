import { readFile } from "node:fs/promises";
import { isIPv6 } from "node:net";
import { join } from "node:path";
import { InputError, messageOf } from "@pratique/core";
import type { Credentials, Endpoint } from "./endpoint.js";

export interface InClusterOptions {
  /** Holds `KUBERNETES_SERVICE_HOST` and `KUBERNETES_SERVICE_PORT`: `process.env`, in a Pod. */
  env: Readonly<Record<string, string | undefined>>;
  /** Holds `token` and `ca.crt`. By default, where the kubelet mounts them. */
  folder?: string;
}

/** The API server of the Pod that this runs in, as the Pod's ServiceAccount. */
export async function inCluster({
  env,
  folder = "/var/run/secrets/kubernetes.io/serviceaccount",
}: InClusterOptions): Promise<Endpoint> {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port) {
    throw new InputError("this is not a Pod: KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not both set");
  }
  const credentials = async (): Promise<Credentials> => ({
    ca: await readFile(join(folder, "ca.crt")),
    headers: { Authorization: await bearerFrom(join(folder, "token")) },
  });
  await credentials().catch((cause: unknown) => {
    throw new InputError(`the Pod's ServiceAccount is not mounted: ${messageOf(cause)}`, { cause });
  });
  return {
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    credentials,
    source: "this Pod's ServiceAccount",
  };
}

export async function bearerFrom(tokenFile: string): Promise<string> {
  return `Bearer ${(await readFile(tokenFile, "utf8")).trim()}`;
}

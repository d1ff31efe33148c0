import { BUILT_IN_VERSION, type KubeClient, type Logger, messageOf, releasesAfterBuiltIn } from "@pratique/core";
import { serverVersion } from "@pratique/kube";
import type { ServerOptions } from "./server.js";

/** Short, since a server must also start while the API server is down. */
const TIMEOUT_MS = 3000;

/** Gives the options the API server's version, unless they name one. */
export async function withServerVersion<T extends Pick<ServerOptions, "kubernetesVersion" | "bundle">>(
  options: T,
  client: KubeClient,
  log: Logger,
): Promise<T> {
  if (options.kubernetesVersion !== undefined) return options;
  try {
    const kubernetesVersion = await serverVersion(client, { timeoutMs: TIMEOUT_MS });
    // `build` has accepted a bundle's policies for the default version, so no replica may refuse them.
    return options.bundle && releasesAfterBuiltIn(kubernetesVersion) < 0 ? options : { ...options, kubernetesVersion };
  } catch (error) {
    log.warn({ reason: messageOf(error), assumed: BUILT_IN_VERSION }, "could not read the API server's version");
    return options;
  }
}

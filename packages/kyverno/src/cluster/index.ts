import type { Host, Plugin } from "@pratique/core";
import type { ClusterPolicyOptions } from "./plugins.js";

export type { ClusterPolicyOptions };

/**
 * Plugins that apply the policies and exceptions which a cluster stores, and refuse to admit a faulty one. With a
 * connection they follow each change through `host.refresh`. A policy among `fromFiles` overrides one of its kind and name.
 */
export async function clusterPolicies(
  host: Host,
  fromFiles: readonly Plugin[] = [],
  options: ClusterPolicyOptions = {},
): Promise<Plugin[]> {
  return (await import("./plugins.js")).pluginsForCluster(host, fromFiles, options);
}

import { createHost } from "@pratique/core";
import { type ScanPoliciesOptions, type ScanWithExceptions, scanWithPolicies } from "@pratique/offline";
import type { ClusterAccess } from "./live.js";

export interface ScanOptions extends ScanPoliciesOptions {
  access: ClusterAccess;
}

/** Connects to a cluster, and judges what is in it. */
export async function scanCluster(options: ScanOptions): Promise<ScanWithExceptions> {
  const { connect } = await import("./live.js");
  // A group that cannot be discovered is reported as a gap, if a policy is for it.
  const live = await connect(options.access, createHost());
  const { client } = live.connection;
  try {
    options.notice?.(`scanning ${live.description}`);
    const kubernetesVersion =
      options.kubernetesVersion ?? (await (await import("@pratique/kube")).serverVersion(client));
    await live.cluster.discover(await client.groups());
    return await scanWithPolicies(client, live.cluster, { ...options, kubernetesVersion });
  } finally {
    live.close();
  }
}

import { createHost } from "@pratique/core";
import { type ScanPoliciesOptions, type ScanWithExceptions, scanWithPolicies } from "@pratique/offline";
import type { ClusterAccess } from "./live.js";

export interface ScanOptions extends ScanPoliciesOptions {
  access: ClusterAccess;
}

/** Connects to a cluster, and judges what is in it. */
export async function scanCluster(options: ScanOptions): Promise<ScanWithExceptions> {
  const { connect } = await import("./live.js");
  const live = await connect(options.access, createHost({ log: options.log }));
  const { client } = live.connection;
  try {
    options.notice?.(`scanning ${live.description}`);
    await live.cluster.discover(await client.groups());
    return await scanWithPolicies(client, live.cluster, options);
  } finally {
    live.close();
  }
}

import { type ClusterView, createHost, type Logger } from "@pratique/core";
import type { ClusterAccess } from "./live.js";

/** Lends `use` a view of a real cluster, through which nothing can be written. */
export async function readCluster<T>(
  access: ClusterAccess,
  log: Logger,
  use: (cluster: ClusterView) => Promise<T>,
): Promise<T> {
  const { connect } = await import("./live.js");
  const live = await connect(access, createHost({ log }));
  try {
    return await use(live.cluster);
  } finally {
    live.close();
  }
}

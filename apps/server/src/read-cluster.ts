import { type ClusterView, createHost, type Logger } from "@pratique/core";
import type { CheckerOptions } from "@pratique/offline";
import type { ClusterAccess } from "./live.js";

/** Lends `use` a view of a real cluster, through which nothing can be written, and a checker's options for its version. */
export async function readCluster<T>(
  access: ClusterAccess,
  log: Logger,
  use: (cluster: ClusterView, version: Pick<CheckerOptions, "kubernetesVersion" | "server">) => Promise<T>,
): Promise<T> {
  const [{ connect }, { describeServer, serverVersion }] = await Promise.all([
    import("./live.js"),
    import("@pratique/kube"),
  ]);
  const live = await connect(access, createHost({ log }));
  const { client } = live.connection;
  try {
    return await use(live.cluster, { kubernetesVersion: await serverVersion(client), server: describeServer(client) });
  } finally {
    live.close();
  }
}

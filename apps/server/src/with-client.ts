import { createHost, type KubeClient } from "@pratique/core";
import type { ClusterAccess } from "./live.js";

/** Lends `use` a client of a real cluster, and tells it which cluster that is. */
export async function withClient<T>(
  access: ClusterAccess,
  use: (client: KubeClient, description: string) => Promise<T>,
): Promise<T> {
  const live = await (await import("./live.js")).connect(access, createHost());
  try {
    return await use(live.connection.client, live.description);
  } finally {
    live.close();
  }
}

import type { Engine } from "@pratique/engine";
import type { PolicyOptions } from "@pratique/offline";
import type { ClusterAccess } from "./live.js";
import type { ServerOptions } from "./server.js";
import { Teardown } from "./teardown.js";

export interface ConnectOptions
  extends Omit<PolicyOptions, "cluster" | "documents">, Pick<ServerOptions, "id" | "namespace" | "log"> {}

/**
 * An Engine that runs the policies against a cluster: with caches, the Store, the cluster's Tenants, and the controllers
 * whenever this replica is the leader. Its `stop` ends all of that. It opens no port and registers no webhook.
 */
export async function connectCluster(access: ClusterAccess, options: ConnectOptions): Promise<Engine> {
  // Imported here, so that an offline check does not pay for the cluster's client.
  const { startConnectedEngine } = await import("./connected-engine.js");
  const teardown = new Teardown();
  try {
    return await startConnectedEngine(access, options, teardown);
  } catch (error) {
    await teardown.run();
    throw error;
  }
}

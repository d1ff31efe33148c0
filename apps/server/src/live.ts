import type { Connection, Host } from "@pratique/core";
import { HttpKubeClient, inCluster, type InClusterOptions, loadKubeconfig } from "@pratique/kube";
import { LiveCluster, SharedInformers } from "@pratique/watch-queue";

export type ClusterAccess = { kubeconfig: string } | { inCluster: InClusterOptions };

export interface Live {
  connection: Connection;
  cluster: LiveCluster;
  close(): void;
}

/** Reads the credentials. It asks nothing of the API server, which may be down. */
export async function connect(access: ClusterAccess, host: Host): Promise<Live> {
  const client = new HttpKubeClient(
    await ("kubeconfig" in access ? loadKubeconfig(access.kubeconfig) : inCluster(access.inCluster)),
  );
  const connection = { client, informers: new SharedInformers({ ...host, client }) };
  return { connection, cluster: new LiveCluster({ ...host, ...connection }), close: () => client.close() };
}

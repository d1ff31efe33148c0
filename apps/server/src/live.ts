import type { Connection, Host } from "@pratique/core";
import {
  type Endpoint,
  findCluster,
  type FindClusterOptions,
  HttpKubeClient,
  inCluster,
  type InClusterOptions,
  loadKubeconfig,
} from "@pratique/kube";
import { LiveCluster, SharedInformers } from "@pratique/watch-queue";

export type ClusterAccess =
  { kubeconfig: string; context?: string } | { asKubectl: FindClusterOptions } | { inCluster: InClusterOptions };

export interface Live {
  /** Which cluster it is, in words for a person. */
  description: string;
  connection: Connection;
  cluster: LiveCluster;
  close(): void;
}

/** Reads the credentials. It asks nothing of the API server, which may be down. */
export async function connect(access: ClusterAccess, host: Host): Promise<Live> {
  const endpoint = await endpointOf(access);
  const client = new HttpKubeClient(endpoint);
  const { origin, pathname } = new URL(endpoint.server);
  const description = `${origin}${pathname.replace(/\/$/, "")} (${endpoint.source})`;
  const connection = { client, informers: new SharedInformers({ ...host, client }) };
  return { description, connection, cluster: new LiveCluster({ ...host, ...connection }), close: () => client.close() };
}

function endpointOf(access: ClusterAccess): Promise<Endpoint> {
  if ("kubeconfig" in access) return loadKubeconfig(access.kubeconfig, access.context);
  return "asKubectl" in access ? findCluster(access.asKubectl) : inCluster(access.inCluster);
}

export { type ClientOptions, HttpKubeClient } from "./client.js";
export type { Credentials, Endpoint } from "./endpoint.js";
export { inCluster, type InClusterOptions } from "./in-cluster.js";
export { loadKubeconfig } from "./kubeconfig.js";

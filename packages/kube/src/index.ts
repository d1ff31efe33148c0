export { type ClientOptions, HttpKubeClient } from "./client.js";
export type { Credentials, Endpoint } from "./endpoint.js";
export { inCluster, type InClusterOptions } from "./in-cluster.js";
export { findCluster, type FindClusterOptions, loadKubeconfig } from "./kubeconfig.js";
export { describeServer, type ServerDescription, serverVersion } from "./server-version.js";

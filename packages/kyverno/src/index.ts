export { kyvernoFormat } from "./format.js";
export type { KyvernoOptions } from "./kind.js";
export type { BackgroundPlugin, Plan } from "./background/policy.js";
export { type ClusterPolicyOptions, clusterPolicies } from "./cluster/index.js";
export { convertClusterPolicy, type ConvertOptions } from "./convert.js";
export { isClusterPolicy } from "./read.js";

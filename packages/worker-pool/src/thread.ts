export type { LoadContext, LoadPlugins } from "./worker/policy-set.js";
export { runPolicyThread } from "./worker/run.js";

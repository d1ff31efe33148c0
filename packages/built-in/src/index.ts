export type { ApiServerOptions } from "./api-server.js";
export { dryRun, type DryRunResult } from "./dry-run.js";
export { builtInRules } from "./rules.js";
export type { ServerDescription } from "./server-kinds.js";
export { findDecodingProblems, validateObject } from "./validation/index.js";

export { type CelPolicyOptions, celPolicyFormat } from "./format.js";
export { compileTrial, type TrialResult } from "./trial.js";
export type { Requirement } from "./expressions/requirements.js";
export { type Matching, type MatchingOptions, readMatching } from "./matching.js";

export { type CelPolicyOptions, celPolicyFormat } from "./format.js";
export { compileTrial, type Trial, type TrialResult } from "./trial.js";

export { type CelPolicyOptions, celPolicyFormat } from "./format.js";
export { compileTrial, type TrialResult } from "./trial.js";
export type { Requirement } from "./expressions/requirements.js";
export { type Matching, type MatchingOptions, readMatching } from "./matching.js";

// The parts from which `@pratique/kyverno` builds its kinds.
export { policyFields } from "./admission/binding-options.js";
export { CONDITIONS_UNMET } from "./admission/conditions.js";
export { Definitions } from "./admission/definitions.js";
export { asValue, inputsOf } from "./admission/inputs.js";
export { Lookups } from "./admission/lookups.js";
export { type View, viewFor } from "./admission/versions.js";
export { readPolicyMetadata } from "./documents/annotations.js";
export { readActions } from "./documents/bindings.js";
export { checkMatchResources, checkSelector } from "./documents/match-resources.js";
export { type MutationSpec, readMutation } from "./documents/mutating-policy.js";
export { type NamedExpression, type PolicySpec, readConditions, readPolicy } from "./documents/policy.js";
export { ReadContext } from "./documents/read-context.js";
export {
  readAnnotations,
  readValidations,
  type ValidatingSpec,
  type ValidationSpec,
} from "./documents/validating-policy.js";
export { type CompilerOptions, PolicyCompiler, type Use } from "./expressions/compiler.js";
export { ADMISSION_VARIABLES } from "./expressions/declarations.js";
export { BUDGET, explainExpression, failureOf, OUT_OF_BUDGET } from "./expressions/scope.js";
export { titleOf } from "./format.js";
export type { CelPolicy, Mutation, Validations } from "./model.js";
export { needsOf } from "./needs.js";
export { PatchError } from "./patches/patch-error.js";
export { patchObject } from "./patches/patch-object.js";

export { type Checker, type CheckerOptions, createChecker } from "./checker.js";
export { ConnectedPolicies } from "./connected-policies.js";
export { type CostedLint, lintWithCosts } from "./costs.js";
export { type Evaluated, evaluateExpression, type ExpressionOptions } from "./expression.js";
export { type FormatOptions, isTenant } from "./formats.js";
export { lintDocument } from "./lint.js";
export { type Packed, packPolicies } from "./packing.js";
export { loadPoliciesFor, loadSources, type PolicyOptions, type Sources } from "./sources.js";
export { impersonated } from "./user.js";

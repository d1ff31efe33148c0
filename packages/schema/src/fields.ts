// All but the linting of CRDs and the validation of custom resources, which are half of the package.
export { applyDefaults, applyDefaultsKeepingNewFields, applyDefaultsWith } from "./built-in/apply-defaults.js";
export type { Sparse } from "./built-in/defaulters.js";
export { customResourceDefaulter } from "./resource/defaulter.js";
export { metadataChecks } from "./resource/metadata.js";
export { builtInShape } from "./shapes/built-in.js";
export { customResourceShape } from "./shapes/custom.js";
export { type FieldProblem, findBuiltInFieldProblems, findFieldProblems } from "./shapes/field-problems.js";
export { withAnyNewFields, withFieldsOfServer } from "./shapes/other-versions.js";
export { type Field, type ListShape, type ObjectShape, type ScalarShape, type Shape, shapeAt } from "./shapes/shape.js";
export { type Violation, violations } from "./violations.js";

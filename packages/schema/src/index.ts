export { applyDefaults } from "./built-in/apply-defaults.js";
export type { Sparse } from "./built-in/defaulters.js";
export type { CostReport, ExpressionCost, SuggestedBound } from "./costs/report.js";
export { type DefinitionOptions, type DefinitionReport, lintCustomResourceDefinition } from "./definition/lint.js";
export { customResourceDefaulter } from "./resource/defaulter.js";
export { metadataChecks } from "./resource/metadata.js";
export { customResourceFormat, customResourcePlugin } from "./resource/plugin.js";
export { builtInShape } from "./shapes/built-in.js";
export { customResourceShape } from "./shapes/custom.js";
export { type FieldProblem, findBuiltInFieldProblems, findFieldProblems } from "./shapes/field-problems.js";
export {
  type AnyShape,
  type Field,
  type ListShape,
  type ObjectShape,
  type ScalarShape,
  type Shape,
  shapeAt,
} from "./shapes/shape.js";
export type { Violation } from "./violations.js";
export { violations } from "./violations.js";

export { type Checker, type CheckerOptions, createChecker } from "./checker.js";
export { type CostedLint, lintWithCosts } from "./costs.js";
export { type Evaluated, evaluateExpression, type ExpressionOptions } from "./expression.js";
export type { FormatOptions } from "./formats.js";
export { lintDocument } from "./lint.js";
export type { ClusterAccess } from "./live.js";
export { type Server, type ServerOptions, startServer } from "./server.js";
export type { PolicyOptions } from "./sources.js";
export { removeInstallation } from "./removal.js";

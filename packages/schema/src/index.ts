export type { CostReport } from "./costs/report.js";
export { type DefinitionOptions, lintCustomResourceDefinition } from "./definition/lint.js";
export * from "./fields.js";
export { customResourceFormat, customResourcePlugin } from "./resource/plugin.js";

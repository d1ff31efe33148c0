export { Engine, type EngineOptions } from "./engine.js";
export type { Step } from "./explanation.js";
export type { Outcome } from "./pipeline.js";
export { type BuiltInRules, placeIn, Rehearsal, type RehearsalOptions, UNWATCHED_NAMESPACES } from "./rehearsal.js";
export { scanObject, type ScanObjectOptions } from "./scan-object.js";
export { resourcesToScan, type ResourcesToScan } from "./scan-resources.js";
export { type Evaluation, type ScannedObject, type ScanOptions, type ScanTotals, survey } from "./survey.js";
export { SurveyView } from "./survey-view.js";
export { logStalls, type StallOptions } from "./stalls.js";

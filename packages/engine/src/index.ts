export { Engine, type EngineOptions } from "./engine.js";
export type { Step } from "./explanation.js";
export { admit, type Outcome, type PipelineOptions } from "./pipeline.js";
export { requestFor, type RequestParts } from "./request.js";
export { type BuiltInRules, placeIn, Rehearsal, type RehearsalOptions } from "./rehearsal.js";

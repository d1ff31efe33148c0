export { Engine, type EngineOptions } from "./engine.js";
export type { Outcome } from "./pipeline.js";
export { type BuiltInRules, placeIn, Rehearsal, type RehearsalOptions } from "./rehearsal.js";

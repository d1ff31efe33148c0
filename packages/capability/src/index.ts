export type { MutateAction, ValidateAction } from "./actions.js";
export { Capability, type CapabilityOptions } from "./capability.js";
export type { EventChain, FilterChain, ValidateChain } from "./chain.js";
export { a, a as kind } from "./kind-names.generated.js";
export { GenericKind, type KindClass, type KindDefinition, RegisterKind } from "./kinds.js";
export { directLogTo, Log } from "./log.js";
export { type DeepPartial, MutateRequest, ValidateRequest, type ValidateResponse } from "./requests.js";
export * as sdk from "./sdk.js";

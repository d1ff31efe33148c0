// What a Pepr capability file imports. The loader resolves "pepr" to this.
import type * as Ramda from "ramda";
// Ramda's one-file build loads many times as fast as its hundreds of modules do.
import ramda from "ramda/dist/ramda";

export {
  a,
  Capability,
  K8s,
  kind,
  Log,
  metricsCollector,
  MutateRequest as PeprMutateRequest,
  RegisterKind,
  sdk,
  ValidateRequest as PeprValidateRequest,
} from "@pratique/capability";
export { StatusCodes as fetchStatus } from "http-status-codes";
export { fetch, type FetchResponse } from "./pepr/fetch.js";
export { type ModuleConfig, type ModuleOptions, PeprModule } from "./pepr/module.js";
export * as PeprUtils from "./pepr/base64.js";

export const R: typeof Ramda = ramda;

// What a Pepr file imports, but for the libraries that Pepr passes on.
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
export { fetch, type FetchResponse } from "./fetch.js";
export type { ModuleConfig } from "./config.js";
export { type ModuleOptions, PeprModule } from "./module.js";
export * as PeprUtils from "./base64.js";

// What a Pepr file imports, but for the libraries that Pepr passes on.
import { createK8s, type K8s as PratiqueK8s } from "@pratique/capability";

export {
  a,
  Capability,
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

/** Pratique's, but an `Apply` also removes what Pepr applied to the object and is now left out. */
export const K8s: typeof PratiqueK8s = createK8s(undefined, { succeedsPepr: true });

// What a Pepr capability file imports. Policy modules get the same names as "pepr", from authoring-modules.ts.
import type * as Ramda from "ramda";
// Ramda's one-file build loads many times as fast as its hundreds of modules do.
import ramda from "ramda/dist/ramda";

export { StatusCodes as fetchStatus } from "http-status-codes";
export {
  a,
  Capability,
  fetch,
  type FetchResponse,
  K8s,
  kind,
  Log,
  metricsCollector,
  type ModuleConfig,
  type ModuleOptions,
  PeprModule,
  PeprMutateRequest,
  PeprUtils,
  PeprValidateRequest,
  RegisterKind,
  sdk,
} from "@pratique/pepr";

export const R: typeof Ramda = ramda;

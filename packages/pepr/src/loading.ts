import { createRequire } from "node:module";
import { policyImports } from "@pratique/capability";
import type { Host } from "@pratique/core";
import type * as HttpStatusCodes from "http-status-codes";
import type * as Pepr from "./index.js";
import * as peprApi from "./pepr-api.js";

export { installationOf, type ModuleInstallation } from "./installation.js";

/** For the loader's `provide`: what `policyImports` gives, and `pepr`. */
export async function authoringModules(host: Host): Promise<Record<string, unknown>> {
  const imports = await policyImports(host);
  const { K8s, Log, metricsCollector, sdk } = imports.pratique;
  // Only a module that imports Pepr pays for these libraries. It may use `require`, so they cannot be awaited.
  const load = createRequire(import.meta.url);
  const pepr = (): typeof Pepr => ({
    ...peprApi,
    ...{ K8s, Log, metricsCollector, sdk },
    R: load("ramda/dist/ramda") as typeof Pepr.R,
    fetchStatus: (load("http-status-codes") as typeof HttpStatusCodes).StatusCodes,
  });
  return {
    ...imports,
    get "pratique/pepr"() {
      return pepr();
    },
    get pepr() {
      return pepr();
    },
  };
}

import { createRequire } from "node:module";
import { createK8s, policyImports } from "@pratique/capability";
import type { Host } from "@pratique/core";
import { type Provided, PROVIDER, type Provider } from "@pratique/loader";
import type * as HttpStatusCodes from "http-status-codes";
import { FLUENT_CLIENT, fluentClientModules } from "./fluent-client.js";
import type * as Pepr from "./index.js";
import { isModulePlugin } from "./module.js";
import * as peprApi from "./pepr-api.js";
import { withInferredRights } from "./rights/inferred-rights.js";
import { refuseSharedThread, setWatchMode } from "./watch-mode.js";

export { installationOf, type ModuleInstallation } from "./installation.js";

/** For the loader's `provide`: what `policyImports` gives, `pepr`, and `kubernetes-fluent-client`. */
export async function authoringModules(host: Host): Promise<Provided> {
  setWatchMode(host);
  const imports = await policyImports(host);
  const { Log, metricsCollector, sdk } = imports.pratique;
  const K8s = createK8s(() => host, { succeedsPepr: true });
  // Only a module that imports Pepr pays for these libraries. It may use `require`, so they cannot be awaited.
  const load = createRequire(import.meta.url);
  const pepr = (): typeof Pepr => ({
    ...peprApi,
    ...{ K8s, Log, metricsCollector, sdk },
    R: load("ramda/dist/ramda") as typeof Pepr.R,
    fetchStatus: (load("http-status-codes") as typeof HttpStatusCodes).StatusCodes,
  });
  const provider: Provider = {
    replaces: ["pepr", FLUENT_CLIENT],
    amend(loaded) {
      refuseSharedThread(host, loaded);
      // In a cluster the rights are granted already.
      if (host.connection || loaded.isBundle) return loaded.plugins;
      const readsManagedFields = loaded.files.some(
        ({ code }) => /\.manager\b/.test(code) && code.includes("managedFields"),
      );
      const plugins = loaded.plugins.map((one) => (isModulePlugin(one) ? { ...one, readsManagedFields } : one));
      return withInferredRights({ ...loaded, plugins }, { K8s, sdk });
    },
  };
  const provided: Provided = { ...imports, [PROVIDER]: provider };
  for (const [name, get] of Object.entries({ "pratique/pepr": pepr, pepr, ...fluentClientModules(pepr) }))
    Object.defineProperty(provided, name, { get, enumerable: true });
  return provided;
}

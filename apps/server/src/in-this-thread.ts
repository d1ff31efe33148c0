import { Engine } from "@pratique/engine";
import type { Evaluators } from "@pratique/webhook";
import { engineOptionsOf } from "./engine-options.js";
import { PolicyLoader } from "./policy-loader.js";
import type { PolicySetting, RunningPolicies } from "./running-policies.js";

const NO_ADMISSION: Evaluators = {
  submit: (review) => review.refuse("error", "this replica runs only the controllers"),
};

/** For `workers: 0`. */
export function runInThisThread({ options, host: given, bundle, aroundLoad }: PolicySetting): RunningPolicies {
  const host = { ...given, neverLeads: options.role === "admission", neverAdmits: options.role === "controllers" };
  const loader = new PolicyLoader(options, host, bundle);
  // It is made at the first load, which gives the view of the cluster.
  let engine = new Engine(host);
  let isFirst = true;
  return {
    get admitter() {
      return options.role === "controllers" ? NO_ADMISSION : engine;
    },
    get isReady() {
      return engine.isReady;
    },
    get plugins() {
      return engine.plugins;
    },
    async read(onImport) {
      const plugins = await loader.load(onImport);
      if (isFirst) {
        const own = { cluster: loader.cluster, aroundLoad, refresh: () => engine.refresh() };
        engine = new Engine({ ...host, ...(await engineOptionsOf(options)), ...own });
        isFirst = false;
      }
      return { use: () => engine.load(plugins) };
    },
    lead: (term) => engine.lead(term),
    stop: () => engine.stop(),
  };
}

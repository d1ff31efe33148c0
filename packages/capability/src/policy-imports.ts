import type { Host } from "@pratique/core";
import * as core from "@pratique/core";
import * as authoring from "./authoring.js";
import { attachHost } from "./default-host.js";
import { eventWriter } from "./k8s/events.js";
import { createK8s } from "./k8s/k8s.js";
import { createLog } from "./log.js";
import { createMetricsCollector } from "./metrics-collector.js";

/** What a policy module can import with nothing installed beside it. */
export type PolicyImports = Record<string, unknown> & { pratique: typeof authoring };

/**
 * For the loader's `provide`. Code outside any action, such as a module's top level and its timers, gets this host for
 * `K8s`, `Log` and `metricsCollector`, whatever other engines the process has.
 */
export function policyImports(host: Host): Promise<PolicyImports> {
  // For a library that imports an installed copy of this package.
  attachHost(host);
  const K8s = createK8s(() => host);
  const pratique = {
    ...authoring,
    K8s,
    Log: createLog(() => host),
    metricsCollector: createMetricsCollector(
      () => host,
      (register) => register(host.metrics),
    ),
    sdk: Object.freeze({ ...authoring.sdk, writeEvent: eventWriter(K8s) }),
  };
  return Promise.resolve({ pratique, "@pratique/capability": { ...pratique, attachHost }, "@pratique/core": core });
}

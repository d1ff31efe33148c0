import { setImmediate as nextTurn } from "node:timers/promises";
import type { ApiResource, Host, KubeObject, Plugin } from "@pratique/core";
import { Engine, type EngineOptions, scanObject, SurveyView } from "@pratique/engine";
import { maskOf, SecretValues } from "@pratique/reports";
import { type ReportResult, resultsOf } from "./results.js";

export type ScannerOptions = Pick<EngineOptions, "workloads" | "podDefaults">;

/** Gives one object's results. Calls must not overlap. */
export type Scanner = (object: KubeObject, resource: ApiResource) => Promise<ReportResult[]>;

/** The policies that judge stored objects, as they are now. The server's engine has started them, and stops them. */
export function scannedPolicies(plugins: readonly Plugin[]): Plugin[] {
  return plugins.map(({ name, mutators, validators, backgroundValidators, backgroundKinds, exceptions }) => ({
    name,
    mutators,
    validators: backgroundValidators ?? validators,
    backgroundKinds,
    exceptions,
  }));
}

/**
 * Has an engine of its own, which always enforces, and neither logs nor counts: a scan is no admission. Unless it is
 * `live`, it lists each kind that a policy reads only once.
 */
export async function createScanner(
  policies: Plugin[],
  host: Host,
  { live, workloads, podDefaults }: ScannerOptions & { live: boolean },
): Promise<Scanner> {
  const { id, namespace, ignoredNamespaces, clock, signal } = host;
  const read = new SecretValues();
  const view = new SurveyView(host.cluster, (object) => read.add(object), { live, isBackgroundScan: true });
  const engine = new Engine({
    id,
    namespace,
    ignoredNamespaces,
    clock,
    cluster: view,
    workloads,
    podDefaults,
    statusAnnotations: false,
  });
  await engine.load(policies);
  return async (object, resource) => {
    // Admission may share the thread.
    await nextTurn();
    signal.throwIfAborted();
    // Its report would be collected as garbage, and written again, for as long as it takes to go.
    if (object.metadata?.deletionTimestamp) return [];
    const outcome = await scanObject(object, resource, { engine, view });
    return outcome ? resultsOf(outcome, maskOf([object, outcome.object], read.isEmpty ? undefined : read.find)) : [];
  };
}

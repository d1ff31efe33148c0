import type { ClusterView, KubeObject } from "@pratique/core";
import { applyDefaults, applyDefaultsKeepingNewFields, findBuiltInFieldProblems } from "@pratique/schema/fields";
import { ClusterReader } from "./admission/cluster-reader.js";
import { mutateNewPod, readPodContext } from "./admission/pod-plugins.js";
import { Findings } from "./findings.js";

/**
 * Reads what the mutating plugins need for a new Pod, and gives a function that returns a copy with their additions and
 * its defaults. What the plugins would refuse is left to the API server.
 */
export async function podDefaults(pod: KubeObject, cluster: ClusterView): Promise<(pod: KubeObject) => KubeObject> {
  const knowsAll = (): Promise<boolean> => Promise.resolve(false);
  const reader = new ClusterReader({ named: cluster, listed: cluster, knowsAll, notice: () => undefined });
  const context = await readPodContext(applyDefaults(pod), reader);
  return (given) => {
    const defaulted = applyDefaultsKeepingNewFields(given);
    if (findBuiltInFieldProblems(defaulted).some(({ reason }) => reason === "mistyped")) return defaulted;
    return mutateNewPod(defaulted, context, new Findings());
  };
}

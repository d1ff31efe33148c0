import { builtInKinds, type ClusterNeed, type Plugin, type WorkloadMode } from "@pratique/core";
import { concernsPods, type PodDefaults } from "@pratique/engine";

/** For an engine whose cluster is a real one. Its code is loaded with the first workload. */
export const podDefaults: PodDefaults = async (pod, cluster) =>
  (await import("@pratique/built-in/pod-defaults")).podDefaults(pod, cluster);

/** What `podDefaults` reads. Workloads are written seldom, so nothing is cached. */
export function workloadNeedsOf(plugins: readonly Plugin[], mode: WorkloadMode | undefined): ClusterNeed[] {
  if (mode === "off" || !concernsPods(plugins)) return [];
  return [
    { kind: builtInKinds.LimitRange, verbs: ["list"] },
    { kind: builtInKinds.PriorityClass, verbs: ["get", "list"] },
    { kind: builtInKinds.RuntimeClass, verbs: ["get"] },
    { kind: builtInKinds.ServiceAccount, verbs: ["get"] },
  ];
}

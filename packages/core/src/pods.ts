import type { k8s } from "./built-in-kinds.generated.js";
import type { GroupVersionKind } from "./objects.js";

export const POD_KIND: GroupVersionKind = { group: "", version: "v1", kind: "Pod" };

/** The fields of a Pod's spec that hold containers. */
export const CONTAINER_LISTS = ["containers", "initContainers", "ephemeralContainers"] as const;

/** Mutators see a Pod before the API server has checked that it has any. */
export function allContainersOf(spec: Partial<k8s.PodSpec> | undefined): (k8s.Container | k8s.EphemeralContainer)[] {
  return [...(spec?.containers ?? []), ...(spec?.initContainers ?? []), ...(spec?.ephemeralContainers ?? [])];
}

/** Whether a Pod's own `spec.resources` may name this resource. */
export function isPodLevelResource(name: string): boolean {
  return name === "cpu" || name === "memory" || name.startsWith("hugepages-");
}

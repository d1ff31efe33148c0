import type { k8s } from "@pratique/core";

/** A container of any sort, with its place in the Pod. */
export interface PodContainer {
  container: k8s.Container;
  /** Such as `spec.initContainers[0]`. */
  field: string;
  list: (typeof LISTS)[number];
}

const LISTS = ["initContainers", "containers", "ephemeralContainers"] as const;

/** A Pod's init, regular and ephemeral containers, in that order. */
export function containersOf({ spec }: k8s.PodTemplateSpec): PodContainer[] {
  const found: PodContainer[] = [];
  for (const list of LISTS) {
    spec?.[list]?.forEach((container, index) => found.push({ container, field: `spec.${list}[${index}]`, list }));
  }
  return found;
}

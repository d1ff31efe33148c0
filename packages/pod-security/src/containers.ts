import { CONTAINER_LISTS, type k8s } from "@pratique/core";

/** A container of any sort, with its place in the Pod. */
export interface PodContainer {
  container: k8s.Container;
  /** Such as `spec.initContainers[0]`. */
  field: string;
  list: (typeof CONTAINER_LISTS)[number];
}

/** A Pod's regular, init and ephemeral containers. */
export function containersOf({ spec }: k8s.PodTemplateSpec): PodContainer[] {
  const found: PodContainer[] = [];
  for (const list of CONTAINER_LISTS) {
    spec?.[list]?.forEach((container, index) => found.push({ container, field: `spec.${list}[${index}]`, list }));
  }
  return found;
}

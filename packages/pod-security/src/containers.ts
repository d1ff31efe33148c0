import type { CONTAINER_LISTS, k8s } from "@pratique/core";

/** A container of any sort, with its place in the Pod. */
export interface PodContainer {
  container: k8s.Container;
  /** Such as `spec.initContainers[0]`. */
  field: string;
  list: (typeof CONTAINER_LISTS)[number];
}

/** A Pod's regular, init and ephemeral containers. Nearly every control calls it, so it names each list directly. */
export function containersOf({ spec }: { spec?: Partial<k8s.PodSpec> }): PodContainer[] {
  const found =
    spec?.containers?.map((container, i): PodContainer => ({
      container,
      field: `spec.containers[${i}]`,
      list: "containers",
    })) ?? [];
  spec?.initContainers?.forEach((container, i) =>
    found.push({ container, field: `spec.initContainers[${i}]`, list: "initContainers" }),
  );
  spec?.ephemeralContainers?.forEach((container, i) =>
    found.push({ container, field: `spec.ephemeralContainers[${i}]`, list: "ephemeralContainers" }),
  );
  return found;
}

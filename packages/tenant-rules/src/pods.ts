import type { GroupVersionKind, k8s } from "@pratique/core";

export const POD_KIND: GroupVersionKind = { group: "", version: "v1", kind: "Pod" };

/** The type says that there are some, but mutation sees a Pod before the API server has checked that. */
export function containersOf(spec: Partial<k8s.PodSpec> | undefined): k8s.Container[] {
  return spec?.containers ?? [];
}

import type { k8s } from "@pratique/core";

/** The type says that there are some, but mutation sees a Pod before the API server has checked that. */
export function containersOf(spec: Partial<k8s.PodSpec> | undefined): k8s.Container[] {
  return spec?.containers ?? [];
}

import { getOwn, type GroupVersionKind, type k8s, Quantity } from "@pratique/core";

export const POD_KIND: GroupVersionKind = { group: "", version: "v1", kind: "Pod" };

export type Side = "requests" | "limits";
export const SIDES: readonly Side[] = ["requests", "limits"];

const QOS_RESOURCES = ["cpu", "memory"];

/** Whether `spec.resources` knows this name. */
export function isPodLevelResource(name: string): boolean {
  return name === "cpu" || name === "memory" || name.startsWith("hugepages-");
}

/** Throws an `InputError` for an amount that is not a quantity. */
export function amountOf(
  resources: k8s.ResourceRequirements | undefined,
  side: Side,
  name: string,
): Quantity | undefined {
  const text = getOwn(resources?.[side], name);
  return text == null ? undefined : Quantity.parse(text);
}

export function qosClassOf({ spec, status }: k8s.Pod): string {
  if (status?.qosClass) return status.qosClass;
  const podLevel = qosOfResources(spec?.resources);
  if (podLevel !== "BestEffort") return podLevel;
  let common: string | undefined;
  for (const { resources } of [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])]) {
    const own = qosOfResources(resources);
    if (own === "Burstable" || own !== (common ??= own)) return "Burstable";
  }
  return common ?? "BestEffort";
}

function qosOfResources(resources: k8s.ResourceRequirements | undefined): string {
  let hasAny = false;
  let isGuaranteed = true;
  for (const name of QOS_RESOURCES) {
    const request = amountOf(resources, "requests", name) ?? Quantity.ZERO;
    const limit = amountOf(resources, "limits", name) ?? Quantity.ZERO;
    hasAny ||= request.sign > 0 || limit.sign > 0;
    isGuaranteed &&= request.sign > 0 && request.compare(limit) === 0;
    if (hasAny && !isGuaranteed) return "Burstable";
  }
  return hasAny ? "Guaranteed" : "BestEffort";
}

/** The type says that there are some, but mutation sees a Pod before the API server has checked that. */
export function containersOf(spec: Partial<k8s.PodSpec> | undefined): k8s.Container[] {
  return spec?.containers ?? [];
}

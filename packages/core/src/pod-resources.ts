import type { k8s } from "./built-in-kinds.generated.js";
import { getOwn } from "./json.js";
import { Quantity } from "./quantity.js";

export type Side = "requests" | "limits";
export const SIDES: readonly Side[] = ["requests", "limits"];

const QOS_RESOURCES = ["cpu", "memory"];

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

const parseQuantity = (text: string): Quantity => Quantity.parse(text);

/**
 * The most of one resource that a Pod's containers need at once; undefined if none of them states it. Init containers
 * run one at a time, beside the sidecars before them. The amounts are added in the API server's order, which decides
 * the notation.
 */
export function peakAmountOf(
  { containers, initContainers }: Partial<k8s.PodSpec>,
  side: Side,
  name: string,
  parse: (text: string) => Quantity = parseQuantity,
): Quantity | undefined {
  let running: Quantity | undefined;
  let sidecars: Quantity | undefined;
  let starting: Quantity | undefined;
  for (const { resources } of containers ?? []) {
    const text = getOwn(resources?.[side], name);
    if (text != null) running = sum(running, parse(text));
  }
  for (const { resources, restartPolicy } of initContainers ?? []) {
    const text = getOwn(resources?.[side], name);
    if (text == null) continue;
    const amount = parse(text);
    if (restartPolicy === "Always") {
      running = sum(running, amount);
      sidecars = sum(sidecars, amount);
    } else {
      starting = larger(starting, sum(amount, sidecars));
    }
  }
  return larger(running, starting);
}

function sum(left: Quantity | undefined, right: Quantity | undefined): Quantity | undefined {
  return left && right ? left.add(right) : (left ?? right);
}

function larger(left: Quantity | undefined, right: Quantity | undefined): Quantity | undefined {
  return left && right && right.compare(left) > 0 ? right : (left ?? right);
}

import { type k8s, peakAmountOf, Quantity, setOwn } from "@pratique/core";
import { WHOLE_QUANTITY } from "../shapes/scalars.js";
import type { Sparse } from "./defaulters.js";

type ResourceList = Record<string, string>;

/** Beyond this, an amount is no real resource, and a sum with it could take any number of digits. */
const ABSURD = 1e30;

const isHugePages = (name: string): boolean => name.startsWith("hugepages-");

/** Rounds each amount away from zero, to thousandths. */
export function roundResources(...lists: (ResourceList | undefined)[]): void {
  for (const list of lists) {
    if (!list) continue;
    for (const [name, text] of Object.entries(list)) {
      if (WHOLE_QUANTITY.test(text)) continue;
      const amount = Quantity.parse(text);
      // A product is rounded to billionths.
      const rounded = amount.multiply("1e-6").multiply("1e6");
      if (rounded.compare(amount) !== 0) setOwn(list, name, rounded.toString());
    }
  }
}

/** A Pod that has `resources` of its own gets what is missing there from its containers. */
export function defaultPodLevelResources(spec: Sparse<k8s.PodSpec>): void {
  const { resources } = spec;
  if (!resources?.limits && !resources?.requests) return;
  for (const name of namesIn(spec, "limits").filter(isHugePages)) {
    if (resources.requests?.[name] === undefined) (resources.limits ??= {})[name] ??= peakOf(spec, "limits", name);
  }
  if (!resources.limits) return;
  const isShared = (name: string): boolean => name === "cpu" || name === "memory";
  for (const name of namesIn(spec, "requests").filter(isShared)) {
    (resources.requests ??= {})[name] ??= peakOf(spec, "requests", name);
  }
  for (const [name, limit] of Object.entries(resources.limits)) {
    if (isShared(name) || isHugePages(name)) (resources.requests ??= {})[name] ??= limit;
  }
}

function namesIn({ containers, initContainers }: Sparse<k8s.PodSpec>, side: "limits" | "requests"): string[] {
  return [...(containers ?? []), ...(initContainers ?? [])].flatMap(({ resources }) =>
    Object.keys(resources?.[side] ?? {}),
  );
}

function peakOf(spec: Sparse<k8s.PodSpec>, side: "limits" | "requests", name: string): string {
  const peak = peakAmountOf(spec as Partial<k8s.PodSpec>, side, name, (text) => {
    const amount = Quantity.parse(text);
    return Math.abs(amount.toNumber()) < ABSURD ? amount : Quantity.ZERO;
  });
  return peak?.toString() ?? "0";
}

import { type k8s, setOwn } from "@pratique/core";
import { type Amount, formatAmount, parseAmount } from "../shapes/quantity-text.js";
import type { Sparse } from "./defaulters.js";

type ResourceList = Record<string, string>;

const NONE: Amount = { nanos: 0n, notation: "decimal" };
const NANOS_IN_MILLI = 1_000_000n;

const amountOf = (text: string | undefined): Amount => parseAmount(text ?? "") ?? NONE;
const isHugePages = (name: string): boolean => name.startsWith("hugepages-");

/** Rounds each amount away from zero, to thousandths. */
export function roundResources(...lists: (ResourceList | undefined)[]): void {
  for (const list of lists) {
    if (!list) continue;
    for (const [name, text] of Object.entries(list)) {
      const { nanos, notation } = amountOf(text);
      const rest = nanos % NANOS_IN_MILLI;
      const step = nanos < 0n ? -NANOS_IN_MILLI : NANOS_IN_MILLI;
      if (rest !== 0n) setOwn(list, name, formatAmount({ nanos: nanos - rest + step, notation }));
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

/** The most that a Pod's containers need at once. Init containers run one at a time, beside the sidecars before them. */
function peakOf(spec: Sparse<k8s.PodSpec>, side: "limits" | "requests", name: string): string {
  const need = ({ resources }: Sparse<k8s.Container>): Amount => amountOf(resources?.[side]?.[name]);
  let running = (spec.containers ?? []).map(need).reduce(add, NONE);
  let sidecars = NONE;
  let starting = NONE;
  for (const container of spec.initContainers ?? []) {
    if (container.restartPolicy === "Always") {
      running = add(running, need(container));
      sidecars = add(sidecars, need(container));
    } else {
      starting = larger(starting, add(need(container), sidecars));
    }
  }
  return formatAmount(larger(running, starting));
}

function add(left: Amount, right: Amount): Amount {
  return { nanos: left.nanos + right.nanos, notation: (left.nanos === 0n ? right : left).notation };
}

const larger = (left: Amount, right: Amount): Amount => (right.nanos > left.nanos ? right : left);

import { amountOf, getOwn, isPodLevelResource, type k8s, peakAmountOf, Quantity, type Side } from "@pratique/core";
import type { Deny } from "../findings.js";

const ANNOTATION = "kubernetes.io/limit-ranger";
const LISTS = { containers: "container", initContainers: "init container" } as const;
const LIST_NAMES = ["containers", "initContainers"] as const;
const WORDS = { requests: "request", limits: "limit" } as const;

/** What one item of a LimitRange bounds. */
interface Consumer {
  /** The path of its `resources`. */
  path: string;
  amountOf(side: Side, name: string): Quantity | undefined;
}

/** Gives containers the requests and limits that they leave out, and notes that in an annotation. */
export function withDefaultResources(given: k8s.Pod, ranges: readonly k8s.LimitRange[]): k8s.Pod {
  return ranges.reduce((pod, range) => {
    const items = itemsOf([range], "Container").map(({ item }) => item);
    const defaults: Record<Side, Record<string, string>> = { requests: {}, limits: {} };
    for (const item of items) {
      defaults.requests = { ...defaults.requests, ...item.defaultRequest };
      defaults.limits = { ...defaults.limits, ...item.default };
    }
    const notes: string[] = [];
    const fill = (container: k8s.Container, sort: string): k8s.Container => {
      const resources = { ...container.resources };
      for (const side of ["requests", "limits"] as const) {
        const added = Object.keys(defaults[side]).filter((name) => getOwn(resources[side], name) === undefined);
        if (added.length === 0) continue;
        resources[side] = { ...defaults[side], ...resources[side] };
        notes.push(`${added.sort().join(", ")} ${WORDS[side]} for ${sort} ${container.name}`);
      }
      return { ...container, resources };
    };

    if (!pod.spec) return pod;
    const spec = { ...pod.spec };
    for (const list of LIST_NAMES) {
      const containers = spec[list];
      if (containers) spec[list] = containers.map((container) => fill(container, LISTS[list]));
    }
    if (notes.length === 0) return pod;
    const annotations = { ...pod.metadata?.annotations, [ANNOTATION]: `LimitRanger plugin set: ${notes.join("; ")}` };
    return { ...pod, metadata: { ...pod.metadata, annotations }, spec };
  }, given);
}

export function checkPodLimits({ spec }: k8s.Pod, ranges: readonly k8s.LimitRange[], deny: Deny): void {
  if (!spec || ranges.length === 0) return;
  const containers = LIST_NAMES.flatMap((list) =>
    (spec[list] ?? []).map(({ resources }, i): Consumer => ({
      path: `spec.${list}[${i}].resources`,
      amountOf: (side, name) => amountOf(resources, side, name),
    })),
  );
  const whole: Consumer = {
    path: spec.resources ? "spec.resources" : "",
    amountOf: (side, name) =>
      (isPodLevelResource(name) ? amountOf(spec.resources, side, name) : undefined) ?? peakAmountOf(spec, side, name),
  };
  for (const bound of itemsOf(ranges, "Container")) for (const one of containers) checkBounds(bound, one, deny);
  for (const bound of itemsOf(ranges, "Pod")) checkBounds(bound, whole, deny);
}

/** A claim is bounded by what it requests. Its limits mean nothing. */
export function checkClaimLimits(
  { spec }: k8s.PersistentVolumeClaim,
  ranges: readonly k8s.LimitRange[],
  deny: Deny,
): void {
  const claim: Consumer = {
    path: "spec.resources",
    amountOf: (side, name) => (side === "requests" ? amountOf(spec?.resources, side, name) : undefined),
  };
  for (const { item, range } of itemsOf(ranges, "PersistentVolumeClaim")) {
    checkBounds({ item: { ...item, maxLimitRequestRatio: undefined }, range }, claim, deny, "requests");
  }
}

interface Bound {
  item: k8s.LimitRangeItem;
  range: string;
}

function itemsOf(ranges: readonly k8s.LimitRange[], type: string): Bound[] {
  return ranges.flatMap(({ metadata, spec }) =>
    (spec?.limits ?? []).filter((item) => item.type === type).map((item) => ({ item, range: metadata?.name ?? "" })),
  );
}

/** A minimum needs a request, and a maximum needs an amount on the side `capped`. The other side must fit if it is given. */
function checkBounds({ item, range }: Bound, consumer: Consumer, deny: Deny, capped: Side = "limits"): void {
  const refuse = (rule: string, fault: string, side: Side, name: string): void =>
    deny(`${rule}, but ${fault} (LimitRange ${range})`, consumer.path && `${consumer.path}.${side}[${name}]`);

  const ends = [
    { title: "minimum", bounds: item.min, needed: "requests", beyond: -1 },
    { title: "maximum", bounds: item.max, needed: capped, beyond: 1 },
  ] as const;
  for (const { title, bounds = {}, needed, beyond } of ends) {
    for (const [name, bound] of Object.entries(bounds)) {
      const rule = `${title} ${name} usage per ${item.type} is ${bound}`;
      const side = [needed, needed === "limits" ? "requests" : "limits"].find((one): one is Side => {
        const amount = consumer.amountOf(one as Side, name);
        return amount ? amount.compare(Quantity.parse(bound)) === beyond : one === needed;
      });
      if (!side) continue;
      const amount = consumer.amountOf(side, name);
      refuse(rule, amount ? `${WORDS[side]} is ${String(amount)}` : `no ${WORDS[side]} is specified`, side, name);
    }
  }

  for (const [name, ratio] of Object.entries(item.maxLimitRequestRatio ?? {})) {
    const rule = `${name} max limit to request ratio per ${item.type} is ${ratio}`;
    const [request, limit] = [consumer.amountOf("requests", name), consumer.amountOf("limits", name)];
    if (!request?.sign) refuse(rule, "no request is specified or request is 0", "requests", name);
    else if (!limit?.sign) refuse(rule, "no limit is specified or limit is 0", "limits", name);
    else if (limit.compare(request.multiplyDown(Quantity.parse(ratio), 9)) > 0) {
      refuse(rule, `provided ratio is ${(limit.toNumber() / request.toNumber()).toFixed(6)}`, "limits", name);
    }
  }
}

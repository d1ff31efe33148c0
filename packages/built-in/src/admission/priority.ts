import type { k8s } from "@pratique/core";
import type { Deny } from "../findings.js";

type Priority = Pick<k8s.PriorityClass, "metadata" | "value" | "preemptionPolicy">;

const NO_PRIORITY: Priority = { value: 0 };

/** Every cluster has these. */
export const SYSTEM_CLASSES: ReadonlyMap<string, Priority> = new Map([
  ["system-cluster-critical", { value: 2_000_000_000 }],
  ["system-node-critical", { value: 2_000_001_000 }],
]);

/** For a Pod that names no class. Two defaults can arise only from a race, and then the lower one holds. */
export function defaultPriorityOf(classes: readonly k8s.PriorityClass[]): Priority {
  return classes.filter(({ globalDefault }) => globalDefault).sort((a, b) => a.value - b.value)[0] ?? NO_PRIORITY;
}

/** `priority` is that of the Pod's class, and undefined if that is known to be missing. */
export function withPriority(pod: k8s.Pod, priority: Priority | undefined, deny: Deny): k8s.Pod {
  if (!pod.spec) return pod;
  const { priorityClassName: name = priority?.metadata?.name, ...own } = pod.spec;
  if (!priority) {
    deny(`no PriorityClass with name ${name ?? ""} was found`, "spec.priorityClassName");
    return pod;
  }
  const computed = { priority: priority.value, preemptionPolicy: priority.preemptionPolicy ?? "PreemptLowerPriority" };
  for (const field of ["priority", "preemptionPolicy"] as const) {
    if (own[field] === undefined || own[field] === computed[field]) continue;
    const source = name ? `the PriorityClass ${name} gives` : "a Pod with no PriorityClass gets";
    deny(`${field} must not be set to ${own[field]}: ${source} ${computed[field]}`, `spec.${field}`);
  }
  return { ...pod, spec: { ...pod.spec, ...(name && { priorityClassName: name }), ...computed } };
}

/** An update that leaves them out does not remove them. */
export function withStoredPriority(pod: k8s.Pod, { spec: old }: k8s.Pod): k8s.Pod {
  if (!pod.spec) return pod;
  const spec = { ...pod.spec };
  if (old?.priority !== undefined) spec.priority ??= old.priority;
  if (old?.preemptionPolicy !== undefined) spec.preemptionPolicy ??= old.preemptionPolicy;
  return { ...pod, spec };
}

export function checkSoleDefault(added: k8s.PriorityClass, classes: readonly k8s.PriorityClass[], deny: Deny): void {
  const name = defaultPriorityOf(classes).metadata?.name;
  if (!added.globalDefault || name === undefined || name === added.metadata?.name) return;
  deny(`PriorityClass ${name} is already marked as default. Only one default can exist`, "globalDefault");
}

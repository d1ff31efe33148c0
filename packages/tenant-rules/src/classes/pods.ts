import {
  andThen,
  type ClusterView,
  type Draft,
  getOwn,
  type k8s,
  type KubeObject,
  type Labels,
  type MaybePromise,
  setOwn,
} from "@pratique/core";
import type { Report } from "../report.js";
import type { ClassList } from "./class-list.js";

const NODE_SELECTOR = "spec.nodeSelector";

/** The API server has resolved the Pod's class already, so what it took from that class is replaced too. */
export function setPriorityClass(
  list: ClassList,
  pod: k8s.Pod,
  cluster: ClusterView,
  report: Report,
): MaybePromise<void> {
  const { defaultName, type } = list;
  const named = pod.spec?.priorityClassName;
  if (named === defaultName) return;
  const get = (name: string): MaybePromise<(KubeObject & Partial<k8s.PriorityClass>) | undefined> =>
    cluster.get(type.kind, name);
  return andThen(named ? get(named) : undefined, (current) => {
    if (named && current?.globalDefault !== true) return;
    return andThen(get(defaultName), (wanted) => {
      if (!wanted) {
        const what = `the default priority class "${defaultName}" does not exist, so the Pod is denied`;
        report.deny("spec.priorityClassName", what, `${type.path}.default`, "an administrator must create it");
        return;
      }
      const { value: priority = 0, preemptionPolicy = "PreemptLowerPriority" } = wanted;
      Object.assign(specOf(pod), { priorityClassName: defaultName, priority, preemptionPolicy });
    });
  });
}

export function setRuntimeClass({ defaultName }: ClassList, pod: k8s.Pod): void {
  if (!pod.spec?.runtimeClassName) specOf(pod).runtimeClassName = defaultName;
}

/** A value that conflicts stays, for validation to deny. */
export function mergeNodeSelector(required: Labels, draft: Draft): void {
  for (const [key, value = ""] of Object.entries(required)) {
    const selector = (specOf(draft.object).nodeSelector ??= {});
    if (getOwn(selector, key) == null) setOwn(selector, key, value);
  }
}

export function validateNodeSelector(required: Labels, { spec, status }: k8s.Pod, report: Report): void {
  const entries = Object.entries(required);
  for (const [key, value = ""] of entries) {
    const given = getOwn(spec?.nodeSelector, key);
    if (given === value) continue;
    const what = given == null ? "a value is required" : `the value "${given}" is not allowed`;
    report.deny(`${NODE_SELECTOR}[${key}]`, what, NODE_SELECTOR, `allowed: "${value}"`);
  }
  // A scan asks about Pods that were scheduled long ago. The API server clears the status of a new one.
  const isScheduled = status?.conditions?.some(({ type, status }) => type === "PodScheduled" && status === "True");
  if (entries.length === 0 || !spec?.nodeName || isScheduled) return;
  const advice = "it would bypass the scheduler; use spec.nodeSelector or a node affinity";
  report.deny("spec.nodeName", `the node "${spec.nodeName}" is not allowed`, NODE_SELECTOR, advice);
}

function specOf(pod: k8s.Pod): k8s.PodSpec {
  return (pod.spec ??= { containers: [] });
}

import type { k8s } from "./built-in-kinds.generated.js";
import { isRecord } from "./json.js";
import { type GroupVersionKind, type GroupVersionResource, type KubeObject, kindOf } from "./objects.js";

/** A kind that is a Pod or makes Pods. */
export interface Workload extends GroupVersionKind, GroupVersionResource {
  /** The fields that lead to the Pod's `metadata` and `spec`. None, for a Pod. */
  templatePath: readonly string[];
}

function workload(group: string, kind: string, templatePath: string[]): Workload {
  return { group, version: "v1", kind, resource: `${kind.toLowerCase()}s`, templatePath };
}

export const WORKLOADS: readonly Workload[] = [
  workload("", "Pod", []),
  workload("", "PodTemplate", ["template"]),
  workload("", "ReplicationController", ["spec", "template"]),
  workload("apps", "Deployment", ["spec", "template"]),
  workload("apps", "ReplicaSet", ["spec", "template"]),
  workload("apps", "DaemonSet", ["spec", "template"]),
  workload("apps", "StatefulSet", ["spec", "template"]),
  workload("batch", "Job", ["spec", "template"]),
  workload("batch", "CronJob", ["spec", "jobTemplate", "spec", "template"]),
];

/** What a server does with a workload whose Pods would be denied. With `off` it makes no Pod. */
export const WORKLOAD_MODES = ["warn", "deny", "off"] as const;
export type WorkloadMode = (typeof WORKLOAD_MODES)[number];

/** The `versions` of a call that is only for a workload's Pods. Its webhook is ignored when it fails. */
export const WORKLOADS_CALL = "workload-pods";

/** Those that own Pods themselves, and find them by a selector. */
export const POD_OWNERS: readonly Workload[] = WORKLOADS.filter(({ kind }) =>
  ["ReplicationController", "ReplicaSet", "DaemonSet", "StatefulSet", "Job"].includes(kind),
);

/** The group counts: other projects have a Job or a StatefulSet of their own. */
export function workloadOf({ group, kind }: Pick<GroupVersionKind, "group" | "kind">): Workload | undefined {
  return WORKLOADS.find((known) => known.kind === kind && known.group === group);
}

/** A workload's Pod template, or the Pod itself; not a copy. Undefined for other kinds, and where it is missing. */
export function podTemplateOf(
  object: KubeObject,
  kind: Pick<GroupVersionKind, "group" | "kind"> = kindOf(object),
): k8s.PodTemplateSpec | undefined {
  const path = workloadOf(kind)?.templatePath;
  const template = path?.reduce<unknown>((parent, field) => (isRecord(parent) ? parent[field] : undefined), object);
  return isRecord(template) ? template : undefined;
}

/** Whether it is a ReplicaSet that a Deployment manages. */
export function isDeploymentsReplicaSet(object: KubeObject | null | undefined, kind: GroupVersionKind): boolean {
  if (kind.kind !== "ReplicaSet" || kind.group !== "apps") return false;
  const owners: unknown = object?.metadata?.ownerReferences;
  return Array.isArray(owners) && owners.some((owner) => isRecord(owner) && owner.kind === "Deployment");
}

import { type AdmissionRequest, isDeploymentsReplicaSet, type KubeObject, listOf, recordOf } from "@pratique/core";
import { type FieldGuard, fields, untouched } from "./field-guards.js";
import { immutableFieldsOf } from "./immutable-fields.js";

/** The fields of one request's object that no mutator may change. */
export interface ProtectedFields {
  guard: FieldGuard;
  /** For the policy's author. */
  reason: string;
}

const NAMED_AT_MOST = 3;

export function protectedFieldsOf(request: AdmissionRequest): ProtectedFields | undefined {
  const { object, kind, subResource } = request;
  if (object && !subResource && isDeploymentsReplicaSet(object, kind)) {
    // A Deployment knows its ReplicaSets by their labels and template, and goes on making one until it finds it.
    const selected = Object.keys(recordOf(recordOf(recordOf(object.spec).selector).matchLabels));
    const labels = fields(Object.fromEntries(selected.map((key) => [key, untouched])));
    const guard = fields({ metadata: fields({ labels }), spec: fields({}, untouched) });
    return { guard, reason: "a Deployment manages this ReplicaSet; mutate the Deployment or its Pods" };
  }
  if (kind.kind === "ControllerRevision" && kind.group === "apps" && listOf(object?.metadata?.ownerReferences).length) {
    return { guard: fields({ data: untouched }), reason: "its owner finds a revision by it; mutate the owner" };
  }
  const guard = immutableFieldsOf(request);
  return guard && { guard, reason: "the API server refuses that change in an update; mutate it on CREATE only" };
}

/** The mutated object with its protected fields put back, and a warning that names them. Undefined if none changed. */
export function restore(
  { guard, reason }: ProtectedFields,
  versions: { before: KubeObject; after: KubeObject; stored: KubeObject | null | undefined },
): { object: KubeObject; field: string; message: string; reason: string } | undefined {
  const undone: string[] = [];
  const object = guard({ path: "", ...versions }, undone) as KubeObject;
  const [field] = undone;
  if (field === undefined) return undefined;
  const more = undone.length > NAMED_AT_MOST ? ` and ${undone.length - NAMED_AT_MOST} more` : "";
  return {
    object,
    field,
    reason,
    message: `did not change ${undone.slice(0, NAMED_AT_MOST).join(", ")}${more}: ${reason}`,
  };
}

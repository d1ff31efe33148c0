import type { AdmissionRequest } from "./admission.js";
import { isNamespaceKind } from "./cluster-view.js";
import { getOwn, isRecord, jsonEqual, listOf } from "./json.js";
import { isKubernetesController } from "./kubernetes-controllers.js";
import type { KubeObject } from "./objects.js";
import type { Policy } from "./plugin.js";
import { isDeploymentsReplicaSet } from "./workloads.js";

/** What an update is, if all that it does is let go: Kubernetes' or our own work, or anyone's end of a deletion. */
export type Cleanup = "housekeeping" | "finalizer-removal";

const OWN_FINALIZER = /(^|\.)pratique\.dev\//;
/** The Deployment controller writes these whenever it scales. */
const SCALING_ANNOTATIONS = ["deployment.kubernetes.io/desired-replicas", "deployment.kubernetes.io/max-replicas"];

/** An object that is older than a rule must still be able to finish, and to go. */
export function cleanupOf(request: AdmissionRequest): Cleanup | undefined {
  const { object, oldObject, userInfo } = request;
  if (!object || !oldObject) return undefined;
  const byController = isKubernetesController(userInfo);
  if (!byController && !oldObject.metadata?.deletionTimestamp) return undefined;

  const [before, after] = [partsOf(oldObject, request, byController), partsOf(object, request, byController)];
  const removed = removedFrom(before.holds, after.holds);
  if (!removed || after.replicas > before.replicas) return undefined;
  const letsGo = removed.length > 0 || after.replicas < before.replicas || !jsonEqual(before.scaling, after.scaling);
  if (!letsGo) return undefined;
  const rest = byController ? withoutAdmitted(after.rest, before.rest, object.metadata?.managedFields) : after.rest;
  if (!jsonEqual(before.rest, rest)) return undefined;
  return byController || removed.every((name) => OWN_FINALIZER.test(name)) ? "housekeeping" : "finalizer-removal";
}

/** Whether the policy is not run for such an update. */
export function isExempt(cleanup: Cleanup | undefined, { exempts = "housekeeping", match }: Policy): boolean {
  if (!cleanup || exempts === "nothing" || match.filters?.terminating) return false;
  return cleanup === "housekeeping" || exempts === "finalizer-removal";
}

interface Parts {
  /** What may be taken away: finalizers and, by a controller, owners. */
  holds: string[];
  replicas: number;
  scaling: unknown[];
  /** What must stay as it is. */
  rest: KubeObject;
}

function partsOf(object: KubeObject, { kind, oldObject }: AdmissionRequest, byController: boolean): Parts {
  // The API server has updated `managedFields` by the time that it calls a webhook.
  const { finalizers, managedFields, resourceVersion, generation, ...metadata } = object.metadata ?? {};
  const parts = { holds: listOf(finalizers).map(String), replicas: 0, scaling: [] as unknown[] };
  if (!byController) return { ...parts, rest: { ...object, metadata } };

  parts.holds = parts.holds.concat(listOf(metadata.ownerReferences).flatMap(holdsOfOwner));
  delete metadata.ownerReferences;
  if (!isRecord(object.spec)) return { ...parts, rest: { ...object, metadata } };
  const spec = { ...object.spec };
  if (isNamespaceKind(kind)) {
    parts.holds = parts.holds.concat(listOf(spec.finalizers).map((name) => JSON.stringify([name])));
    delete spec.finalizers;
  } else if (isDeploymentsReplicaSet(oldObject, kind)) {
    const annotations = (metadata.annotations = { ...metadata.annotations });
    parts.replicas = Number(spec.replicas);
    parts.scaling = SCALING_ANNOTATIONS.map((key) => annotations[key] ?? null);
    for (const key of SCALING_ANNOTATIONS) delete annotations[key];
    delete spec.replicas;
  }
  return { ...parts, rest: { ...object, metadata, spec } };
}

/**
 * Without the labels and annotations that a mutating policy or webhook has added to the update. The API server has by
 * then given each field that the client set to a manager, so those are the new keys that no manager has.
 */
function withoutAdmitted(after: KubeObject, before: KubeObject, managedFields: unknown): KubeObject {
  if (listOf(managedFields).length === 0) return after;
  const metadata = { ...after.metadata };
  for (const field of ["labels", "annotations"] as const) {
    const isManaged = (key: string): boolean =>
      listOf(managedFields).some((entry) =>
        ["fieldsV1", "f:metadata", `f:${field}`, `f:${key}`].reduce(
          (parent, step) => (isRecord(parent) ? parent[step] : undefined),
          entry,
        ),
      );
    const stored = before.metadata?.[field];
    const own = Object.entries(metadata[field] ?? {}).filter(
      ([key]) => getOwn(stored, key) !== undefined || isManaged(key),
    );
    if (stored ?? own.length > 0) metadata[field] = Object.fromEntries(own);
    else delete metadata[field];
  }
  return { ...after, metadata };
}

/** To break a cycle of owners, the garbage collector turns `blockOwnerDeletion` off, so that is a hold of its own. */
function holdsOfOwner(owner: unknown): string[] {
  const { apiVersion, kind, name, uid, controller, blockOwnerDeletion } = isRecord(owner) ? owner : {};
  const reference = JSON.stringify([apiVersion, kind, name, uid, controller]);
  return blockOwnerDeletion === true ? [reference, `${reference} blocks`] : [reference];
}

/** Undefined if anything was added. */
function removedFrom(before: string[], after: string[]): string[] | undefined {
  const [held, kept] = [new Set(before), new Set(after)];
  return after.every((one) => held.has(one)) ? before.filter((one) => !kept.has(one)) : undefined;
}

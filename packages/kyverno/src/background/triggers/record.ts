import {
  type AdmissionRequest,
  apiVersionOf,
  type ClusterNeed,
  getOwn,
  type GroupVersionKind,
  isRecord,
  jsonEqual,
  type KubeObject,
  recordOf,
} from "@pratique/core";
import { contentOf } from "../content.js";
import { digestOf } from "../digest.js";
import { READ } from "../needs.js";
import type { Parent } from "./subresources.js";

export const TRIGGER_KIND: GroupVersionKind = { group: "pratique.dev", version: "v1alpha1", kind: "PolicyTrigger" };
/** Its value stands for one policy of one installation. */
export const TRIGGER_OF = "pratique.dev/trigger-of";
/** The API server gives up on a request after a minute. */
export const UNDECIDED_MS = 70_000;
const MAX_CHANGES = 20;

/** A request that a policy has yet to act on, or whose outputs it keeps in step. */
export interface TriggerRecord extends KubeObject {
  spec: {
    policy: string;
    /** Its `object` is only a name and a UID, if that can be read from the cluster. */
    request: AdmissionRequest;
    isStored: boolean;
    /** Some of what an update changes, each as a digest of the new value. They tell whether it went through. */
    changes?: { path: string[]; digest: string }[];
    /** Of a request that is not stored, the object that tells whether it went through. */
    parent?: Parent;
    recordedAt: number;
    /** It has been acted on, and stays for `synchronize`. */
    isKept?: boolean;
  };
}

export const triggerLabelOf = (installation: string, policy: string): string => digestOf([installation, policy]);

export function triggerNeed(): ClusterNeed {
  const { group, version, kind } = TRIGGER_KIND;
  const spec = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  const description = "A request that set one of Pratique's background policies off.";
  const columns = {
    Policy: "policy",
    Operation: "request.operation",
    Kind: "request.kind.kind",
    Object: "request.name",
  };
  const served = {
    name: version,
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: "object", description, required: ["spec"], properties: { spec } } },
    additionalPrinterColumns: Object.entries(columns).map(([name, path]) => ({
      name,
      type: "string",
      jsonPath: `.spec.${path}`,
    })),
  };
  const names = { kind, listKind: `${kind}List`, singular: "policytrigger", plural: "policytriggers" };
  const definition = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${names.plural}.${group}` },
    spec: { group, scope: "Namespaced", names, versions: [served] },
  };
  return { kind: TRIGGER_KIND, definition, verbs: [...READ, "create", "patch", "delete"], inOwnNamespace: true };
}

/** A Secret's values do not belong in another kind, which may be neither encrypted nor as closely guarded. */
function carried(object: KubeObject | null | undefined): KubeObject | null {
  if (!object) return null;
  const { managedFields, annotations: given, ...metadata } = object.metadata ?? {};
  const { "kubectl.kubernetes.io/last-applied-configuration": applied, ...annotations } = given ?? {};
  const copy = { ...object, ...(object.metadata && { metadata: { ...metadata, ...(given && { annotations }) } }) };
  const isSecret = object.kind === "Secret" && object.apiVersion === "v1";
  return isSecret
    ? { ...copy, data: Object.fromEntries(Object.keys(recordOf(object.data)).map((key) => [key, ""])) }
    : copy;
}

function identityOf(object: KubeObject | null | undefined): KubeObject | null {
  const { name, namespace, uid, resourceVersion } = object?.metadata ?? {};
  return object
    ? { apiVersion: object.apiVersion, kind: object.kind, metadata: { name, namespace, uid, resourceVersion } }
    : null;
}

function changedPaths(before: unknown, after: unknown, path: string[] = []): string[][] {
  if (!isRecord(before) && !isRecord(after)) return jsonEqual(before ?? null, after ?? null) ? [] : [path];
  const [old, now] = [recordOf(before), recordOf(after)];
  return Object.keys({ ...old, ...now }).flatMap((key) =>
    changedPaths(getOwn(old, key), getOwn(now, key), [...path, key]),
  );
}

function digestAt(object: KubeObject, path: readonly string[], { uid }: AdmissionRequest): string {
  return digestOf([uid, path.reduce<unknown>((value, key) => getOwn(recordOf(value), key), object) ?? null]);
}

/** Undefined for an update that changes nothing, since no one could tell whether it went through. */
export function recordFor(
  request: AdmissionRequest,
  {
    policy,
    isStored,
    parent,
    readsOldObject,
  }: Pick<TriggerRecord["spec"], "policy" | "isStored" | "parent"> & { readsOldObject: boolean },
  { id, namespace, now }: { id: string; namespace: string; now: number },
): TriggerRecord | undefined {
  const { object, oldObject } = request;
  const withStatus = (one: KubeObject): KubeObject => ({ ...contentOf(one), status: one.status });
  const paths = isStored && object && oldObject ? changedPaths(withStatus(oldObject), withStatus(object)) : undefined;
  if (paths?.length === 0) return undefined;
  const changes = paths?.slice(0, MAX_CHANGES).map((path) => ({ path, digest: digestAt(object ?? {}, path, request) }));
  const kept = {
    ...request,
    object: isStored ? identityOf(object) : carried(object),
    oldObject: readsOldObject || !object ? carried(oldObject) : identityOf(oldObject),
  };
  return {
    apiVersion: apiVersionOf(TRIGGER_KIND),
    kind: TRIGGER_KIND.kind,
    metadata: {
      name: `${id}-${digestOf([policy, request.uid])}`,
      namespace,
      labels: { [TRIGGER_OF]: triggerLabelOf(id, policy) },
    },
    spec: { policy, request: kept, isStored, changes, parent, recordedAt: now },
  };
}

/** Whether the request has taken effect. After Pratique's webhook, another one or a quota can still deny it. */
export function wentThrough({ spec: { request, changes } }: TriggerRecord, stored: KubeObject | undefined): boolean {
  const isSame = stored !== undefined && stored.metadata?.uid === (request.object ?? request.oldObject)?.metadata?.uid;
  if (request.operation === "DELETE") return !isSame || stored.metadata?.deletionTimestamp !== undefined;
  return isSame && (changes ?? []).every(({ path, digest }) => digestAt(stored, path, request) === digest);
}

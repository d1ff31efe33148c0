import type { AdmissionRequest } from "./admission.js";
import { jsonEqual } from "./json.js";
import type { KubeObject } from "./objects.js";

/** Whether an object that is being deleted loses finalizers and nothing else. No rule may keep it from going. */
export function onlyRemovesFinalizers({ object, oldObject }: AdmissionRequest): boolean {
  if (!object || !oldObject?.metadata?.deletionTimestamp) return false;
  const before = oldObject.metadata.finalizers ?? [];
  const after = object.metadata?.finalizers ?? [];
  const held = new Set(before);
  const removesSome = after.length < before.length && after.every((finalizer) => held.has(finalizer));
  return removesSome && jsonEqual(withoutBookkeeping(object), withoutBookkeeping(oldObject));
}

/** What the API server keeps up itself: it has updated `managedFields` by the time that it calls a webhook. */
function withoutBookkeeping(object: KubeObject): KubeObject {
  const { finalizers, managedFields, resourceVersion, generation, ...metadata } = object.metadata ?? {};
  return { ...object, metadata };
}

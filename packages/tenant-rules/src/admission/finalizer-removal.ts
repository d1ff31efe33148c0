import { type AdmissionRequest, jsonEqual, type KubeObject } from "@pratique/core";

/** Whether an object that is being deleted loses finalizers and nothing else. No rule may keep it from going. */
export function onlyRemovesFinalizers({ object, oldObject }: AdmissionRequest): boolean {
  if (!object || !oldObject?.metadata?.deletionTimestamp) return false;
  const before = oldObject.metadata.finalizers ?? [];
  const after = object.metadata?.finalizers ?? [];
  const held = new Set(before);
  const removesSome = after.length < before.length && after.every((finalizer) => held.has(finalizer));
  return removesSome && jsonEqual(withoutBookkeeping(object), withoutBookkeeping(oldObject));
}

function withoutBookkeeping(object: KubeObject): KubeObject {
  const { finalizers, managedFields, resourceVersion, generation, ...metadata } = object.metadata ?? {};
  return { ...object, metadata };
}

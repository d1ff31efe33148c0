import { type AdmissionRequest, jsonEqual, type KubeObject } from "@pratique/core";

/** Whether the request does nothing but take finalizers off an object that is being deleted. */
export function onlyRemovesFinalizers({ object, oldObject }: AdmissionRequest): boolean {
  if (!object || !oldObject?.metadata?.deletionTimestamp) return false;
  const [before, after] = [oldObject.metadata.finalizers ?? [], object.metadata?.finalizers ?? []];
  const held = new Set(before);
  return (
    after.length < before.length && after.every((name) => held.has(name)) && jsonEqual(rest(object), rest(oldObject))
  );
}

/** The API server has updated `managedFields` by the time that it calls a webhook. */
function rest({ metadata: { finalizers, managedFields, ...metadata } = {}, ...others }: KubeObject): KubeObject {
  return { ...others, metadata };
}

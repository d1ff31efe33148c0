import {
  FINALIZED_BY,
  type ManagedFieldsEntry,
  MIGRATED_MANAGER,
  PEPR_FINALIZER,
  PEPR_MANAGER,
} from "@pratique/capability/stored";
import type { KubeObject, ObjectMeta } from "@pratique/core";
import { finalizerOf } from "@pratique/watch-queue";

export const hasPeprFinalizer = ({ metadata }: KubeObject): boolean =>
  metadata?.finalizers?.includes(PEPR_FINALIZER) === true;

/** Pepr notes on an object each module that has mutated it, and adding the finalizer is a mutation. */
export function isMarkedBy(uuids: readonly string[], { metadata }: KubeObject): boolean {
  return Object.keys(metadata?.annotations ?? {}).some((key) =>
    uuids.some((uuid) => key.startsWith(`${uuid}.pepr.dev/`)),
  );
}

/** The metadata to merge so that the installation, and not Pepr, finalizes the object. Undefined if it does already. */
export function finalizerTakeover(object: KubeObject, id: string): ObjectMeta | undefined {
  const { finalizers = [], deletionTimestamp, annotations } = object.metadata ?? {};
  const own = finalizerOf(id);
  if (!hasPeprFinalizer(object)) return undefined;
  if (finalizers.includes(own)) return { finalizers: finalizers.filter((name) => name !== PEPR_FINALIZER) };
  if (!deletionTimestamp) return { finalizers: finalizers.map((name) => (name === PEPR_FINALIZER ? own : name)) };
  return annotations?.[FINALIZED_BY] === id ? undefined : { annotations: { [FINALIZED_BY]: id } };
}

/**
 * The metadata to merge so that Pepr's applied fields are Pratique's. Nothing tells which capability applied them, so
 * they wait under one name for the next Apply to the object.
 */
export function fieldTakeover({ metadata }: KubeObject): ObjectMeta | undefined {
  const entries = (metadata?.managedFields ?? []) as ManagedFieldsEntry[];
  const isApplyOf = (name: string, { manager, operation, subresource }: ManagedFieldsEntry): boolean =>
    manager === name && operation === "Apply" && !subresource;
  if (!entries.some((entry) => isApplyOf(PEPR_MANAGER, entry))) return undefined;
  // If Pepr has applied again since an earlier run, that apply replaces the one before.
  const kept = entries.filter((entry) => !isApplyOf(MIGRATED_MANAGER, entry));
  return {
    managedFields: kept.map((one) => (isApplyOf(PEPR_MANAGER, one) ? { ...one, manager: MIGRATED_MANAGER } : one)),
  };
}

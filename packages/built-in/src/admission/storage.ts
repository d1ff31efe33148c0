import { amountOf, type k8s, type KubeObject, Quantity } from "@pratique/core";
import type { Deny } from "../findings.js";

/** The finalizers of the StorageObjectInUseProtection plugin, by resource. */
export const PROTECTIONS: ReadonlyMap<string, string> = new Map([
  ["persistentvolumeclaims", "kubernetes.io/pvc-protection"],
  ["persistentvolumes", "kubernetes.io/pv-protection"],
  ["volumeattributesclasses.storage.k8s.io", "kubernetes.io/vac-protection"],
]);

export function withFinalizer(object: KubeObject, finalizer: string): KubeObject {
  const { finalizers = [] } = object.metadata ?? {};
  if (finalizers.includes(finalizer)) return object;
  return { ...object, metadata: { ...object.metadata, finalizers: [...finalizers, finalizer] } };
}

/** `storageClass` is undefined if the claim has none, or it is known to be missing. */
export function checkResize(
  claim: k8s.PersistentVolumeClaim,
  old: k8s.PersistentVolumeClaim,
  storageClass: Pick<k8s.StorageClass, "allowVolumeExpansion"> | undefined,
  deny: Deny,
): void {
  const sizeOf = ({ spec }: k8s.PersistentVolumeClaim): Quantity =>
    amountOf(spec?.resources, "requests", "storage") ?? Quantity.ZERO;
  if (storageClass?.allowVolumeExpansion || sizeOf(claim).compare(sizeOf(old)) <= 0) return;
  deny("a claim can grow only if its StorageClass has allowVolumeExpansion", "spec.resources.requests[storage]");
}

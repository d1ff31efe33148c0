import type { AdmissionRequest, PatchOperation } from "@pratique/core";

/** A Deployment knows its ReplicaSet by the Pod template. If that is changed, it makes another, and so on without end. */
export function estrangesReplicaSet({ kind, object }: AdmissionRequest, patch: readonly PatchOperation[]): boolean {
  if (kind.kind !== "ReplicaSet" || kind.group !== "apps") return false;
  const owners: unknown = object?.metadata?.ownerReferences;
  return (
    Array.isArray(owners) &&
    owners.some((owner: { kind?: unknown } | null) => owner?.kind === "Deployment") &&
    patch.some(({ path }) => path.startsWith("/spec/template/"))
  );
}

import { addressOf, isKubeError, type KubeObject, type WriteOptions } from "@pratique/core";
import { MIGRATED_MANAGER, PEPR_MANAGER, SHARED_MANAGER, UNATTRIBUTED_MANAGER } from "./field-manager.js";
import type { ApiClient } from "./api-client.js";
import { handedOver, type ManagedFieldsEntry } from "./managed-fields.js";

export interface ApplyOptions extends WriteOptions {
  fieldManager: string;
  force?: boolean;
  /** No other capability can have applied what the shared manager owns. */
  isOnlyCapability: boolean;
  /** The caller was written for Pepr, where each apply to an object replaces the last, whoever made that. */
  succeedsPepr: boolean;
}

const MAX_ATTEMPTS = 5;

/**
 * Server-side apply, which takes the applied fields over from the shared managers. If they stayed shared, they would
 * conflict when their values change, and never be removed. It needs no right but `patch`.
 */
export async function applyTakingOver(
  api: ApiClient,
  object: KubeObject,
  { isOnlyCapability, succeedsPepr, ...options }: ApplyOptions,
): Promise<KubeObject> {
  const to = options.fieldManager;
  // Any other capability may be running beside Pepr, whose fields it must leave alone.
  const peprs = succeedsPepr ? [PEPR_MANAGER, MIGRATED_MANAGER] : [];
  const from = [SHARED_MANAGER, UNATTRIBUTED_MANAGER, MIGRATED_MANAGER, ...peprs].filter((manager) => manager !== to);
  const inheritsFrom =
    isOnlyCapability && to !== UNATTRIBUTED_MANAGER ? [SHARED_MANAGER, MIGRATED_MANAGER, ...peprs] : peprs;
  const isSecret = object.apiVersion === "v1" && object.kind === "Secret";
  let wanted = object;
  for (let attempt = 1; ; attempt++) {
    const applied = await api.apply(wanted, options).catch((error: unknown) => {
      if (!conflictsOnlyWith(from, error)) throw error;
      return api.apply(wanted, { ...options, force: true });
    });
    const { managedFields = [], resourceVersion } = applied.metadata ?? {};
    const entries = handedOver(managedFields as ManagedFieldsEntry[], { from, to, inheritsFrom, isSecret });
    if (!entries || options.dryRun) return applied;

    const patch = { type: "merge", body: { metadata: { resourceVersion, managedFields: entries } } } as const;
    try {
      const patched = await api.patch(addressOf(applied), patch, { fieldManager: to });
      // Applying once more removes the inherited fields that are no longer wanted.
      if (inheritsFrom.length === 0 || attempt === MAX_ATTEMPTS) return patched;
      if (object.metadata?.resourceVersion)
        wanted = { ...object, metadata: { ...object.metadata, resourceVersion: patched.metadata?.resourceVersion } };
    } catch (error) {
      if (!isKubeError(error, "Conflict", "NotFound")) throw error;
      // The caller's write is made. The next one tries the rest again.
      if (error.reason === "NotFound" || attempt === MAX_ATTEMPTS || object.metadata?.resourceVersion) return applied;
    }
  }
}

function conflictsOnlyWith(managers: readonly string[], error: unknown): boolean {
  const causes = isKubeError(error, "Conflict") ? (error.status?.details?.causes ?? []) : [];
  return (
    causes.length > 0 &&
    causes.every(({ message }) => managers.some((manager) => message?.startsWith(`conflict with "${manager}"`)))
  );
}

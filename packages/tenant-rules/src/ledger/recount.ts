import { addTo, formatAmounts, graceEndOf, type Informer, type KubeObject, Quantity } from "@pratique/core";
import { NAMESPACES } from "../quota/namespace-limit.js";
import type { Quota } from "../quota/quota.js";
import type { QuotaLedger, QuotaClaim } from "../schema/ledger.js";
import type { TenantVersion } from "../tenant-version.js";
import { type Attempt, isDecidedBy, isLater } from "./attempt.js";
import { isMerged } from "./compactor.js";
import { definitionOf } from "./quota-ledger.js";

/** All that a count goes by. It must not be older than what the last count went by. */
export interface UsageInputs {
  tenant: TenantVersion;
  quota: Quota;
  namespaces: readonly KubeObject[];
  /** Undefined for a resource that cannot be listed. */
  objectsOf(resource: string): Pick<Informer, "get" | "list" | "resourceVersion"> | undefined;
  /** Whether an attempt is known to be over though its object does not show it. */
  hasEnded(attempt: Attempt): boolean;
  now: number;
}

/**
 * Counts what is used, and in the same step ends the attempts that the count has made needless. So no object is ever
 * in neither sum. `validUntil` is when a Pod's grace period runs out, of which no event tells.
 */
export function recount(
  claims: readonly QuotaClaim[],
  inputs: UsageInputs,
): { quotaLedger: QuotaLedger; validUntil: number } {
  const { tenant, quota, now } = inputs;
  const selected = inputs.namespaces.filter(({ metadata }) => quota.selects(metadata?.labels));
  const namespaces = selected.map(({ metadata }) => metadata?.name ?? "").sort();
  const used = new Map<string, Quantity>();
  let validUntil = Infinity;
  for (const [resource, meters] of quota.meters) {
    const objects = inputs.objectsOf(resource);
    if (!objects) continue;
    for (const name of meters.keys()) used.set(name, Quantity.ZERO);
    const counted = resource === NAMESPACES ? selected : namespaces.flatMap((namespace) => objects.list(namespace));
    for (const object of counted) {
      addTo(used, quota.storedUsageOf(resource, object, now));
      const graceEnd = graceEndOf(object) ?? -Infinity;
      if (graceEnd >= now) validUntil = Math.min(validUntil, graceEnd + 1);
    }
  }

  const isSelected = new Set(namespaces);
  const open = claims.flatMap((claim) => {
    const { resource, namespace, name } = claim;
    const objects = inputs.objectsOf(resource);
    if (!quota.meters.has(resource)) return [];
    if (!objects) return [claim];
    const object = objects.get(name, namespace);
    const isSeen = (attempt: Attempt): boolean =>
      isMerged(claim) && attempt.base !== undefined
        ? objects.resourceVersion === attempt.base || isLater(objects.resourceVersion, attempt.base)
        : isDecidedBy(object, attempt);
    const attempts = claim.attempts.filter((attempt) => !isSeen(attempt) && !inputs.hasEnded(attempt));
    const counted = quota.usageOf(resource, isSelected.has(namespace || name) ? object : undefined, now);
    return attempts.length === 0 ? [] : [{ ...claim, counted: formatAmounts(counted), attempts }];
  });
  const quotaLedger = {
    tenant: tenant.name,
    name: quota.name,
    ...definitionOf(tenant, quota),
    namespaces,
    used: formatAmounts(used),
    claims: open,
  };
  return { quotaLedger, validUntil };
}

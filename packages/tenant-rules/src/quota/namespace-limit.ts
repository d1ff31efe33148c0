import { amountIn, type Amounts } from "@pratique/core";
import type { CompiledSpec } from "../compiled-spec.js";
import type { Report } from "../report.js";
import type { TenantVersion } from "../tenant-version.js";
import { Quota } from "./quota.js";

export const NAMESPACES = "namespaces";
export const NAMESPACE_COUNT = `count/${NAMESPACES}`;

/** A Tenant's `namespaceOptions.quota`. No rule's quota can have its name. */
export class NamespaceLimit extends Quota {
  constructor(readonly limit: number) {
    const name = "namespaceOptions.quota";
    super({ name, hard: { [NAMESPACE_COUNT]: String(limit) } }, `spec.${name}`, () => true);
  }

  override get title(): string {
    return "a place under the limit on namespaces";
  }

  override admit(_increase: Amounts, taken: Amounts, report: Report): boolean {
    return this.admitBeside(amountIn(taken, NAMESPACE_COUNT).toNumber(), report);
  }

  admitBeside(count: number, report: Report): boolean {
    if (count < this.limit) return true;
    const advice = `${count} of ${this.limit} namespaces are taken; delete one, or ask an administrator to raise the limit`;
    report.deny(undefined, "another namespace would exceed the namespace quota, and is denied", this.path, advice);
    return false;
  }
}

const limits = new WeakMap<CompiledSpec, NamespaceLimit>();

export function namespaceLimitOf({ spec }: TenantVersion): NamespaceLimit | undefined {
  const limit = spec.source.namespaceOptions?.quota;
  if (limit !== undefined && !limits.has(spec)) limits.set(spec, new NamespaceLimit(limit));
  return limits.get(spec);
}

/** All that has a ledger. */
export function allQuotasOf(tenant: TenantVersion | undefined): readonly Quota[] {
  const limit = tenant && namespaceLimitOf(tenant);
  return [...(tenant?.spec.quotas ?? []), ...(limit ? [limit] : [])];
}

import { type ClusterIndex, type GroupVersionKind, kindOf, type KubeObject } from "@pratique/core";
import { CAPSULE_OWNER_TENANT_LABEL, CAPSULE_TENANT_OWNER_KIND, TENANT_LABEL, TENANT_OWNER_KIND } from "./names.js";
import { readTenantOwner, type TenantOwnerSpec } from "./schema/tenant-owner.js";
import { keyOf } from "./subjects.js";
import type { TenantVersion } from "./tenant-version.js";

const read = new WeakMap<KubeObject, TenantOwnerSpec | undefined>();

/** Whom a TenantOwner names. An invalid one names nobody. It must not change afterwards. */
export function ownerIn(tenantOwner: KubeObject): TenantOwnerSpec | undefined {
  if (!read.has(tenantOwner)) {
    const { spec, problems } = readTenantOwner(tenantOwner);
    read.set(tenantOwner, problems.some(({ severity }) => severity === "error") ? undefined : spec);
  }
  return read.get(tenantOwner);
}

/** Whether the TenantOwner's labels name this Tenant, or the Tenant selects them. */
export function joins(tenantOwner: KubeObject, { name, spec, fault }: TenantVersion): boolean {
  const labels = tenantOwner.metadata?.labels;
  const isCapsule = kindOf(tenantOwner).group === CAPSULE_TENANT_OWNER_KIND.group;
  const namesIt = labels?.[TENANT_LABEL] === name || (isCapsule && labels?.[CAPSULE_OWNER_TENANT_LABEL] === name);
  return !fault && (namesIt || spec.ownerSelectors.some((selects) => selects(labels)));
}

const bySubject = (kind: GroupVersionKind): ClusterIndex => ({
  kind,
  keys(tenantOwner) {
    const owner = ownerIn(tenantOwner);
    return owner ? [keyOf(owner)] : [];
  },
});

export const TENANT_OWNERS_BY_SUBJECT = bySubject(TENANT_OWNER_KIND);
export const CAPSULE_TENANT_OWNERS_BY_SUBJECT = bySubject(CAPSULE_TENANT_OWNER_KIND);

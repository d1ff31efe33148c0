import type { PolicyOptions } from "@pratique/offline";
import { InvalidArgumentError } from "commander";

type TenantSettings = NonNullable<PolicyOptions["tenants"]>;

/** Who is who for Tenants. */
export interface TenantFlags {
  administrator?: string[];
  tenantUser?: string[];
  ownAccount?: string;
  bindableRole?: string[];
  tenantObject?: string[];
  protectedNamespace?: string[];
  forceTenantPrefix?: boolean;
  ownerPromotion?: boolean;
  reservationSeconds?: number;
  tenants?: boolean;
}

export function tenantSettingsOf(flags: TenantFlags): TenantSettings {
  return {
    administrators: flags.administrator?.map(subjectOf),
    tenantUsers: flags.tenantUser?.map(subjectOf),
    account: flags.ownAccount,
    bindableRoles: flags.bindableRole,
    objectResources: flags.tenantObject,
    protectedNamespaces: flags.protectedNamespace,
    forceTenantPrefix: flags.forceTenantPrefix,
    ownerPromotion: flags.ownerPromotion,
    reservationSeconds: flags.reservationSeconds,
  };
}

export function checkSubject(text: string): string {
  if (/^(User:\S|Group:\S|ServiceAccount:system:serviceaccount:[^:]+:[^:]+$)/.test(text)) return text;
  throw new InvalidArgumentError(
    "It must be User:NAME, Group:NAME or ServiceAccount:system:serviceaccount:NAMESPACE:NAME.",
  );
}

function subjectOf(text: string): NonNullable<TenantSettings["administrators"]>[number] {
  return { kind: text.startsWith("Group:") ? "Group" : "User", name: text.slice(text.indexOf(":") + 1) };
}

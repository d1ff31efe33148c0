import type { GroupVersionKind } from "@pratique/core";
import { DEFAULT_OWNER_ROLES } from "./names.js";
import type { Owner } from "./schema/permissions.js";
import type { TenantSpec } from "./schema/tenant.js";

export const RBAC_GROUP = "rbac.authorization.k8s.io";
export const CLUSTER_ROLE_KIND: GroupVersionKind = { group: RBAC_GROUP, version: "v1", kind: "ClusterRole" };
export const CLUSTER_ROLE_BINDING_KIND: GroupVersionKind = { ...CLUSTER_ROLE_KIND, kind: "ClusterRoleBinding" };
export const ROLE_BINDING_KIND: GroupVersionKind = { ...CLUSTER_ROLE_KIND, kind: "RoleBinding" };
export const SERVICE_ACCOUNT_KIND: GroupVersionKind = { group: "", version: "v1", kind: "ServiceAccount" };

export function rolesOf({ clusterRoles = [...DEFAULT_OWNER_ROLES] }: Owner): string[] {
  return clusterRoles;
}

/** The ClusterRoles that a Tenant has bound, each with the first field that calls for it. */
export function rolesNamedBy({
  owners = [],
  additionalRoleBindings = [],
  rules = [],
}: TenantSpec): Map<string, string> {
  const roles = new Map<string, string>();
  const note = (role: string, path: string): void => {
    if (!roles.has(role)) roles.set(role, path);
  };
  owners.forEach((owner, i) =>
    rolesOf(owner).forEach((role, j) =>
      note(role, `spec.owners[${i}].clusterRoles${owner.clusterRoles ? `[${j}]` : ""}`),
    ),
  );
  additionalRoleBindings.forEach(({ clusterRoleName }, i) =>
    note(clusterRoleName, `spec.additionalRoleBindings[${i}].clusterRoleName`),
  );
  rules.forEach(({ permissions: { bindings = [], promotions = [] } = {} }, i) => {
    const path = `spec.rules[${i}].permissions`;
    bindings.forEach(({ clusterRoleName }, j) => note(clusterRoleName, `${path}.bindings[${j}].clusterRoleName`));
    promotions.forEach(({ clusterRoles = [] }, j) =>
      clusterRoles.forEach((role, k) => note(role, `${path}.promotions[${j}].clusterRoles[${k}]`)),
    );
  });
  return roles;
}

/** The roles that any owner can get, by way of a ServiceAccount. */
export function promotedRolesOf({ rules = [] }: TenantSpec): string[] {
  return rules
    .flatMap(({ permissions }) => permissions?.promotions ?? [])
    .flatMap(({ clusterRoles = [] }) => clusterRoles);
}

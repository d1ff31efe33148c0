import type { GroupVersionKind } from "@pratique/core";

export const TENANT_KIND: GroupVersionKind = { group: "pratique.dev", version: "v1alpha1", kind: "Tenant" };
export const LEDGER_KIND: GroupVersionKind = { ...TENANT_KIND, kind: "TenantLedger" };
export const CAPSULE_TENANT_KIND: GroupVersionKind = {
  group: "capsule.clastix.io",
  version: "v1beta2",
  kind: "Tenant",
};

export const TENANT_OWNER_KIND: GroupVersionKind = { ...TENANT_KIND, kind: "TenantOwner" };
export const CAPSULE_TENANT_OWNER_KIND: GroupVersionKind = { ...CAPSULE_TENANT_KIND, kind: "TenantOwner" };

/** On a Namespace, it names the Tenant that the namespace belongs to. */
export const TENANT_LABEL = "pratique.dev/tenant";
export const CAPSULE_TENANT_LABEL = "capsule.clastix.io/tenant";
/** On a ServiceAccount, `"true"` asks for the roles of the Tenant's promotions. */
export const PROMOTION_LABEL = "pratique.dev/promote";
/** On a ServiceAccount, `"true"` makes it an owner. */
export const OWNER_PROMOTION_LABEL = "owner.pratique.dev/promote";
export const CAPSULE_OWNER_PROMOTION_LABEL = "owner.projectcapsule.dev/promote";
/** On Capsule's TenantOwner, it names a Tenant to own. Ours takes the tenant label. */
export const CAPSULE_OWNER_TENANT_LABEL = "projectcapsule.dev/tenant";
/** With the tenant label, it marks the RoleBindings that are the controller's to change and delete. */
export const BINDING_PREFIX = "pratique:";
/** On those RoleBindings too. A watch cannot select by a prefix, and admission caches all the others. */
export const BINDING_LABEL = "pratique.dev/role-binding";
/** Of the ClusterRole and binding by which a Tenant's owners read it. */
export const READER_PREFIX = `${BINDING_PREFIX}tenant:`;
export const TENANT_FINALIZER = "pratique.dev/namespaces";
/** Kubernetes keeps the namespaces whose names start with this for itself. */
export const RESERVED_PREFIX = "kube-";

/** The ClusterRole that, bound inside a namespace, lets an owner read, edit and delete that Namespace. */
export const NAMESPACE_OWNER_ROLE = "pratique-namespace-owner";
/** The ClusterRole, and its one ClusterRoleBinding, that lets every owner create namespaces. */
export const NAMESPACE_CREATOR_ROLE = "pratique-namespace-creator";
/** A right in that ClusterRole which allows nothing. The guard on namespaces' names tells owners by it. */
export const OWNER_MARK = { resource: "tenants", subresource: "namespaces", verb: "own" } as const;
export const DEFAULT_OWNER_ROLES: readonly string[] = ["admin", NAMESPACE_OWNER_ROLE];

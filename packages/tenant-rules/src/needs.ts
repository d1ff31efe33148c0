import { type ClusterNeed, type GroupVersionKind, NAMESPACE_KIND, SUBJECT_ACCESS_REVIEW_KIND } from "@pratique/core";
import { INGRESSES_BY_ROUTE } from "./admission/collisions.js";
import { POLICY_BINDING_KIND, POLICY_KIND } from "./controllers/guard-objects.js";
import { LEDGER_DEFINITION, TENANT_DEFINITION, TENANT_OWNER_DEFINITION } from "./definitions.js";
import {
  LEDGER_KIND,
  NAMESPACE_CREATOR_ROLE,
  NAMESPACE_OWNER_ROLE,
  OWNER_MARK,
  TENANT_KIND,
  TENANT_OWNER_KIND,
} from "./names.js";
import { VALIDATING_WEBHOOKS_KIND } from "./registered-webhooks.js";
import { CLUSTER_ROLE_BINDING_KIND, CLUSTER_ROLE_KIND, ROLE_BINDING_KIND, SERVICE_ACCOUNT_KIND } from "./roles.js";
import { INGRESS_CLASS_KIND } from "./rules/ingress-options.js";

const READ = ["get", "list", "watch"];
/** Some clusters let only those who may delete an object give it an owner. */
const KEEP = [...READ, "create", "patch", "delete"];
const core = (kind: string): GroupVersionKind => ({ group: "", version: "v1", kind });

/**
 * Only Tenants and TenantOwners are cached from the start; every other watch begins when some Tenant calls for it. Counting or managing
 * other kinds than these takes rights that the operator grants.
 */
export function needsFor(bindableRoles: readonly string[]): ClusterNeed[] {
  return [
    { kind: TENANT_KIND, definition: TENANT_DEFINITION, cached: true, verbs: ["patch"] },
    { kind: TENANT_KIND, resource: "tenants", subresource: "status", verbs: ["patch"] },
    { kind: TENANT_OWNER_KIND, definition: TENANT_OWNER_DEFINITION, cached: true },
    {
      kind: LEDGER_KIND,
      definition: LEDGER_DEFINITION,
      inOwnNamespace: true,
      verbs: [...READ, "create", "update", "delete"],
    },
    // RBAC lets it write the owners' two roles only if it has their rights itself. `escalate` would let it have any.
    { kind: NAMESPACE_KIND, cached: true, verbs: ["create", "update", "patch", "delete"] },
    { kind: TENANT_KIND, resource: OWNER_MARK.resource, subresource: OWNER_MARK.subresource, verbs: [OWNER_MARK.verb] },
    { kind: CLUSTER_ROLE_KIND, resourceNames: bindableRoles, verbs: ["bind"] },
    ...[POLICY_KIND, POLICY_BINDING_KIND, VALIDATING_WEBHOOKS_KIND].map((kind) => ({
      kind,
      resourceNames: [NAMESPACE_CREATOR_ROLE],
      verbs: KEEP,
    })),
    // Each Tenant has a pair by which its owners may read it, and RBAC has no pattern for names.
    ...[CLUSTER_ROLE_KIND, CLUSTER_ROLE_BINDING_KIND].flatMap((kind) => [
      { kind, verbs: [...READ, "create", "patch"] },
      { kind, resourceNames: [NAMESPACE_CREATOR_ROLE, NAMESPACE_OWNER_ROLE], verbs: ["delete"] },
    ]),
    { kind: ROLE_BINDING_KIND, verbs: [...READ, "create", "update", "delete"] },
    { kind: SERVICE_ACCOUNT_KIND, verbs: READ },
    ...[INGRESSES_BY_ROUTE.kind, INGRESS_CLASS_KIND, ...["Pod", "Service", "PersistentVolumeClaim"].map(core)].map(
      (kind) => ({
        kind,
        verbs: READ,
      }),
    ),
    { kind: core("Event"), verbs: ["create"] },
    { kind: SUBJECT_ACCESS_REVIEW_KIND, verbs: ["create"] },
  ];
}

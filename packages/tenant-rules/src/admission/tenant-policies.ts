import { type AdmissionRequest, type Finding, isRecord, jsonEqual, type Problem, type Validator } from "@pratique/core";
import { TENANT_KIND, TENANT_OWNER_KIND, NAMESPACE_OWNER_ROLE } from "../names.js";
import type { PolicyContext } from "../policy-context.js";
import { promotedRolesOf, rolesOf } from "../roles.js";
import { readTenantOwner } from "../schema/tenant-owner.js";
import { joins } from "../tenant-owners.js";
import { findingsOf } from "./tenants.js";
import { WriterRights } from "./writer-rights.js";

const RULE = { apiGroups: [TENANT_KIND.group], apiVersions: [TENANT_KIND.version], scope: "Cluster" } as const;

export const deletionValidator: Validator = {
  name: "tenant-spec",
  id: "tenant-spec/preventDeletion",
  match: { resourceRules: [{ ...RULE, resources: ["tenants"], operations: ["DELETE"] }] },
  allowsExceptions: false,
  readsOnly: true,
  validate({ oldObject }: AdmissionRequest): Finding[] {
    if (!isRecord(oldObject?.spec) || oldObject.spec.preventDeletion !== true) return [];
    const field = "spec.preventDeletion";
    const message = `${field}: the Tenant "${oldObject.metadata?.name ?? ""}" cannot be deleted; set this to false first`;
    return [{ action: "deny", field, message }];
  },
};

/** A TenantOwner's labels grant access as its spec does, so a change of either takes the right to grant it. */
export function tenantOwnerValidator(
  { directory, viewOf }: PolicyContext,
  bindableRoles: readonly string[],
): Validator {
  return {
    name: "tenant-spec",
    id: "tenant-spec/tenantOwner",
    match: { resourceRules: [{ ...RULE, resources: ["tenantowners"], operations: ["CREATE", "UPDATE"] }] },
    allowsExceptions: false,
    async validate({ object, oldObject, userInfo }, context) {
      const isSame = jsonEqual(oldObject?.spec, object?.spec);
      if (!object || (isSame && oldObject && jsonEqual(oldObject.metadata?.labels, object.metadata?.labels))) return [];
      const { spec, problems } = readTenantOwner(object);
      if (problems.some(({ severity }) => severity === "error")) return findingsOf(problems);

      const cluster = viewOf(context);
      const joined = (await directory.list(cluster)).filter((tenant) => joins(object, tenant));
      // Even with no role of their own, an owner creates namespaces and promotes ServiceAccounts.
      const implied = [NAMESPACE_OWNER_ROLE, ...joined.flatMap((tenant) => promotedRolesOf(tenant.spec.source))];
      const roles = new Map([
        ...implied.map((role) => [role, "spec"] as const),
        ...rolesOf(spec).map((role, i) => [role, `spec.clusterRoles${spec.clusterRoles ? `[${i}]` : ""}`] as const),
      ]);
      problems.push(...(await new WriterRights(userInfo, cluster, bindableRoles).toGrant(roles)));
      if (directory.givenOwners.get(object.metadata?.name ?? "")) problems.push(OVERRIDDEN);
      return findingsOf(problems);
    },
  };
}

const OVERRIDDEN: Problem = {
  severity: "warning",
  path: "metadata.name",
  message: `a ${TENANT_OWNER_KIND.kind} of this name is among the policy files, and overrides this one`,
};

import {
  type ClusterIndex,
  type Finding,
  isRecord,
  listOf,
  NAMESPACE_KIND,
  recordOf,
  type UserInfo,
} from "@pratique/core";
import { WHO_ADMINISTERS } from "../administrators.js";
import { BINDING_LABEL, NAMESPACE_CREATOR_ROLE, READER_PREFIX, TENANT_KIND } from "../names.js";
import { Requester } from "../requester.js";
import { CLUSTER_ROLE_BINDING_KIND, ROLE_BINDING_KIND } from "../roles.js";
import { joins, ownerIn } from "../tenant-owners.js";
import { forcesPrefix, validatePrefix } from "./namespace-names.js";
import type { TenantNamespace } from "./tenant-namespace.js";

const FIELD = "metadata.name";

/** The namespaces of the ServiceAccounts among some subjects, which may name one by its username or its group. */
function homesOf(subjects: unknown): string[] {
  return listOf(subjects)
    .filter(isRecord)
    .flatMap(({ kind, name, namespace }) => {
      if (kind === "ServiceAccount" && typeof namespace === "string" && namespace !== "") return namespace;
      return /^system:serviceaccounts?:([^:]+)/.exec(String(name))?.[1] ?? [];
    });
}

const TENANTS_BY_ACCOUNT_HOME: ClusterIndex = {
  kind: TENANT_KIND,
  keys({ spec }) {
    const { rules, additionalRoleBindings, owners } = recordOf(spec);
    const ofRules = listOf(rules).map((rule) => recordOf(recordOf(rule).permissions).bindings);
    const bindings = [additionalRoleBindings, ...ofRules].flatMap(listOf);
    const subjects = [owners, ...bindings.map((binding) => recordOf(binding).subjects)];
    return [...new Set(subjects.flatMap(homesOf))];
  },
};

/** Pratique's own only repeat what the Tenants say. */
export const CLUSTER_BINDINGS_BY_ACCOUNT_HOME: ClusterIndex = {
  kind: CLUSTER_ROLE_BINDING_KIND,
  keys: ({ metadata: { name = "" } = {}, subjects }) =>
    name === NAMESPACE_CREATOR_ROLE || name.startsWith(READER_PREFIX) ? [] : [...new Set(homesOf(subjects))],
};

/** Without Pratique's own either. */
export const BINDINGS_BY_ACCOUNT_HOME: ClusterIndex = {
  kind: ROLE_BINDING_KIND,
  keys: ({ metadata: { labels, namespace } = {}, subjects }) =>
    labels?.[BINDING_LABEL] === undefined ? [...new Set(homesOf(subjects))].filter((home) => home !== namespace) : [],
};

/**
 * Rights go to a ServiceAccount by its name, whether or not it exists, and whoever creates its namespace can act as it.
 * So a name is refused while rights outside the Tenant wait for an account there.
 */
export async function validateNamedAccounts(userInfo: UserInfo, where: TenantNamespace): Promise<Finding[]> {
  const { namespace, tenant, directory, cluster } = where;
  const name = namespace.metadata?.name ?? "";
  if (await new Requester(userInfo, directory, cluster).isAdministrator()) return [];
  const grantor = (await grantorIn(name, where)) ?? (await roleBindingFor(name, where));
  if (grantor === undefined) return [];
  // The API server then reports the conflict, which is how tools learn that they need not create it.
  if (directory.tenantNameOf(await (cluster.admitted ?? cluster).get(NAMESPACE_KIND, name)) === tenant.name) return [];
  const message = `${FIELD}: ${grantor} gives rights to a ServiceAccount in "${name}", and the owners of "${tenant.name}" could act as it; choose another name, or have an administrator create the namespace; ${WHO_ADMINISTERS}`;
  return [{ action: "deny", field: FIELD, message }];
}

async function grantorIn(name: string, { tenant, directory, cluster }: TenantNamespace): Promise<string | undefined> {
  if (homesOf(directory.administrators).includes(name)) return "--administrator";
  const [binding] = await (cluster.admitted ?? cluster).lookup(CLUSTER_BINDINGS_BY_ACCOUNT_HOME, name);
  if (binding) return `the ClusterRoleBinding "${binding.metadata?.name ?? ""}"`;
  const naming = await directory.lookup(TENANTS_BY_ACCOUNT_HOME, name, cluster);
  if (naming.some(({ metadata }) => metadata?.name !== tenant.name)) return "another Tenant";
  const owners = (await directory.listTenantOwners(cluster)).filter((one) => homesOf([ownerIn(one)]).includes(name));
  const others = owners.length > 0 ? (await directory.list(cluster)).filter((one) => one.name !== tenant.name) : [];
  const owner = owners.find((one) => others.some((other) => joins(one, other)));
  return owner && `the TenantOwner "${owner.metadata?.name ?? ""}"`;
}

async function roleBindingFor(name: string, where: TenantNamespace): Promise<string | undefined> {
  const { tenant, directory } = where;
  const cluster = where.cluster.admitted ?? where.cluster;
  const hasPrefix = async (): Promise<boolean> => forcesPrefix(where) && (await validatePrefix(where)).length === 0;
  for (const { metadata } of await cluster.lookup(BINDINGS_BY_ACCOUNT_HOME, name)) {
    const holder = directory.tenantNameOf(await cluster.get(NAMESPACE_KIND, metadata?.namespace ?? ""));
    if (holder === undefined) return `the RoleBinding "${metadata?.namespace ?? ""}/${metadata?.name ?? ""}"`;
    // A name with this Tenant's prefix says whom the rights are for, and another Tenant must not be able to block it.
    if (holder !== tenant.name && !(await hasPrefix())) return "a RoleBinding of another Tenant";
  }
  return undefined;
}

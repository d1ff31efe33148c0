import { builtInResources, type ClusterNeed, type GroupKind, guessPlural, InputError } from "@pratique/core";
import { LIMIT_RANGE_KIND, NETWORK_POLICY_KIND } from "./namespace-objects.js";
import { RBAC_GROUP } from "./roles.js";

export interface GroupResource {
  group: string;
  resource: string;
}

/** What it takes to keep objects. Those who have Pratique do it for them must hold these too. */
export const WRITE_VERBS = ["create", "update", "patch", "delete"];

export const resourceName = ({ group, resource }: GroupResource): string => (group ? `${resource}.${group}` : resource);

/** Without a cluster to ask, the plural of a custom kind is a guess. */
export function likelyResourceOf({ group, kind }: GroupKind): GroupResource {
  const known = builtInResources.find((one) => one.group === group && one.kind === kind);
  return { group, resource: known?.resource ?? guessPlural(kind) };
}

/** The resources that Tenants may keep in their namespaces: two always, those named, and those of these kinds. */
export function objectResources(named: readonly string[], kinds: readonly GroupKind[]): GroupResource[] {
  const all = [...[NETWORK_POLICY_KIND, LIMIT_RANGE_KIND, ...kinds].map(likelyResourceOf), ...named.map(parse)];
  return [...new Map(all.map((one) => [resourceName(one), one])).values()];
}

function parse(text: string): GroupResource {
  const [, resource, group = ""] = /^([a-z][a-z0-9-]*)(?:\.([a-z0-9.-]+))?$/.exec(text) ?? [];
  const known = builtInResources.find((one) => one.group === group && one.resource === resource);
  if (resource !== undefined && (known ? known.namespaced : group.includes("."))) return { group, resource };
  throw new InputError(
    `--tenant-object: "${text}" is not a namespaced resource; write its plural and group, such as secrets or roles.rbac.authorization.k8s.io`,
  );
}

export function needsToKeep(resources: readonly GroupResource[]): ClusterNeed[] {
  return resources.map(({ group, resource }) => {
    const known = builtInResources.find((one) => one.group === group && one.resource === resource);
    const kind = { group, version: known?.version ?? "v1", kind: known?.kind ?? resource };
    // Without these, RBAC lets it write and bind only a Role whose rights it has itself.
    const forRoles = group === RBAC_GROUP && resource === "roles" ? ["escalate", "bind"] : [];
    return { kind, resource, verbs: ["get", "list", "watch", ...WRITE_VERBS, ...forRoles] };
  });
}

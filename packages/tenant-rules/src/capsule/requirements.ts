import { guessPlural, kindOf, type KubeObject, meterFor } from "@pratique/core";
import { NAMESPACE_OWNER_ROLE } from "../names.js";
import { DEFAULT_BINDABLE_ROLES } from "../options.js";
import { rolesNamedBy } from "../roles.js";
import { groupsOf } from "../rules/metadata.js";
import { METADATA_FIELDS } from "../schema/metadata.js";
import type { RuleSpec, TenantSpec } from "../schema/tenant.js";

/** What Pratique's account needs beyond the rights that `build` gives it. */
export interface Right {
  /** As kubectl takes it: `RESOURCE` or `RESOURCE.GROUP`. */
  resource: string;
  verbs: string[];
}

const READ = ["get", "list", "watch"];
const COUNTED_ALREADY = ["pods", "services", "persistentvolumeclaims"];
const KEPT_ALREADY = ["networkpolicies.networking.k8s.io", "limitranges"];

const resourceOf = (kind: string, group: string): string => [guessPlural(kind), group].filter(Boolean).join(".");
const resourceOfObject = (object: KubeObject): string => resourceOf(object.kind ?? "", kindOf(object).group);

/** The options of `serve` and `build` without which these Tenants are refused. */
export function optionsFor(specs: readonly TenantSpec[]): string[][] {
  const roles = new Set(specs.flatMap((spec) => [...rolesNamedBy(spec).keys()]));
  for (const role of [NAMESPACE_OWNER_ROLE, ...DEFAULT_BINDABLE_ROLES]) roles.delete(role);
  const kept = specs
    .flatMap(({ rules = [] }) => rules)
    .flatMap(({ objects = [], copies = [] }) => [
      ...objects.map(resourceOfObject),
      ...copies.map(({ kind }) => resourceOf(kind, "")),
    ])
    .filter((resource) => !KEPT_ALREADY.includes(resource));
  // The option replaces the default list.
  const bindable = roles.size > 0 ? [...DEFAULT_BINDABLE_ROLES, ...roles] : [];
  return [
    ...bindable.map((role) => ["--bindable-role", role]),
    ...[...new Set(kept)].map((resource) => ["--tenant-object", resource]),
  ];
}

export function rightsFor(specs: readonly TenantSpec[]): Right[] {
  const rules = specs.flatMap(({ rules: own = [] }) => own);
  const rights = new Map<string, string[]>();
  for (const name of rules.flatMap(({ quota = [] }) => quota.flatMap(({ hard }) => Object.keys(hard)))) {
    const resource = meterFor(name)?.resource;
    if (resource && !COUNTED_ALREADY.includes(resource)) rights.set(resource, READ);
  }
  for (const resource of rules.flatMap(managedResources)) {
    if (resource !== "namespaces") rights.set(resource, [...READ, "patch"]);
  }
  return [...rights].map(([resource, verbs]) => ({ resource, verbs }));
}

function managedResources({ enforce }: RuleSpec): string[] {
  return (enforce?.metadata ?? []).flatMap((entry) => {
    const keyRules = METADATA_FIELDS.flatMap((field) => Object.values(entry[field] ?? {}));
    if (keyRules.every(({ managed }) => managed === undefined)) return [];
    const groups = groupsOf(entry).map((group) => group.replace(/^v1$|\/.*/, ""));
    return groups.flatMap((group) => entry.kinds.map((kind) => resourceOf(kind, group)));
  });
}

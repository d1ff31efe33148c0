import {
  builtInResources,
  type ClusterNeed,
  guessPlural,
  type k8s,
  NAMESPACE_KIND,
  resourcesDefinedBy,
} from "@pratique/core";
import { definitionsOf } from "../announcement.js";
import { distinct } from "../distinct.js";
import {
  CLUSTER_ROLE_KIND,
  CONFIGURATION_KINDS,
  DEFINITION_KIND,
  LEASE_KIND,
  SECRET_KIND,
  secretNameOf,
} from "../installation.js";

const READ = ["get", "list", "watch"];
const WRITE = ["create", "update", "patch", "delete"];

export interface Permissions {
  cluster: k8s.PolicyRule[];
  ownNamespace: k8s.PolicyRule[];
}

/** What the account of an installation must be allowed: what registration does, and what the plugins need. */
export function permissionsFor(id: string, needs: readonly ClusterNeed[]): Permissions {
  const all = [...ownNeeds(id, needs), ...needs];
  const defined = [...builtInResources, ...definitionsOf(needs).flatMap(resourcesDefinedBy)];
  const cluster: k8s.PolicyRule[] = [];
  const ownNamespace: k8s.PolicyRule[] = [];
  for (const { kind, resource, cached, indexes, verbs = [], subresource, resourceNames, inOwnNamespace } of all) {
    const known = defined.find((one) => one.group === kind.group && one.kind === kind.kind);
    const plural = resource ?? known?.resource ?? guessPlural(kind.kind);
    const apiGroups = [kind.group];
    if (cached === true || indexes?.length) cluster.push({ apiGroups, resources: [plural], verbs: READ });
    // RBAC reads an empty list of names as every name.
    if (verbs.length === 0 || resourceNames?.length === 0) continue;
    (inOwnNamespace ? ownNamespace : cluster).push({
      apiGroups,
      resources: [subresource ? `${plural}/${subresource}` : plural],
      ...(resourceNames && { resourceNames: distinct(resourceNames) }),
      verbs: [...verbs],
    });
  }
  return { cluster: merged(cluster), ownNamespace: merged(ownNamespace) };
}

function ownNeeds(id: string, needs: readonly ClusterNeed[]): ClusterNeed[] {
  const definitions = definitionsOf(needs).flatMap(({ metadata }) => metadata?.name ?? []);
  return [
    ...Object.values(CONFIGURATION_KINDS).map((kind) => ({ kind, resourceNames: [id], verbs: [...READ, ...WRITE] })),
    { kind: CLUSTER_ROLE_KIND, resourceNames: [id], verbs: ["get"] },
    // The manifests install them, so the server only looks.
    { kind: DEFINITION_KIND, resourceNames: definitions, verbs: ["get"] },
    { kind: NAMESPACE_KIND, inOwnNamespace: true, verbs: ["get"] },
    { kind: SECRET_KIND, inOwnNamespace: true, resourceNames: [secretNameOf(id)], verbs: ["list", "watch", "update"] },
    // A create cannot be limited by name.
    { kind: SECRET_KIND, inOwnNamespace: true, verbs: ["create"] },
    { kind: LEASE_KIND, inOwnNamespace: true, verbs: [...READ, ...WRITE] },
  ];
}

function merged(rules: k8s.PolicyRule[]): k8s.PolicyRule[] {
  return (["verbs", "resources"] as const).reduce((earlier, field) => {
    const byRest = new Map<string, k8s.PolicyRule>();
    for (const rule of earlier) {
      const key = JSON.stringify({ ...rule, [field]: [] });
      byRest.set(key, { ...rule, [field]: distinct([...(byRest.get(key)?.[field] ?? []), ...(rule[field] ?? [])]) });
    }
    return [...byRest.values()];
  }, rules);
}

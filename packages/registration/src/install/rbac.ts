import {
  type ApiResource,
  builtInResources,
  type ClusterNeed,
  guessPlural,
  type k8s,
  NAMESPACE_KIND,
  resourcesDefinedBy,
} from "@pratique/core";
import { definitionsOf } from "../replica-status.js";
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
/** The API server's count of failed webhook calls tells when the token may have been shown to someone. */
const READ_METRICS: k8s.PolicyRule = { nonResourceURLs: ["/metrics"], verbs: ["get"] };

export interface Permissions {
  cluster: k8s.PolicyRule[];
  ownNamespace: k8s.PolicyRule[];
  /** By the namespaces that needs name. */
  namespaces: Map<string, k8s.PolicyRule[]>;
}

/** What the account must be allowed: what registration does, and what the plugins need, apart from finalizing. */
export function permissionsFor(id: string, needs: readonly ClusterNeed[]): Permissions {
  const all = [...ownNeeds(id, needs), ...needs];
  const known = resourcesKnownTo(needs);
  const cluster: k8s.PolicyRule[] = [];
  const ownNamespace: k8s.PolicyRule[] = [];
  const namespaces = new Map<string, k8s.PolicyRule[]>();
  const inNamespaces: [string, k8s.PolicyRule][] = [];
  for (const need of all) {
    const { kind, cached, indexes, verbs = [], resourceNames } = need;
    if (cached === true || indexes?.length)
      cluster.push(ruleFor({ kind, resource: need.resource, verbs: READ }, known));
    // RBAC reads an empty list of names as every name.
    if (verbs.length === 0 || resourceNames?.length === 0 || need.finalized) continue;
    const rule = ruleFor(need, known);
    if (need.inOwnNamespace) ownNamespace.push(rule);
    else if (!need.namespaces) cluster.push(rule);
    for (const name of need.namespaces ?? []) inNamespaces.push([name, rule]);
  }
  // A Role cannot be installed before its namespace exists, so there is none that would add nothing.
  for (const [name, rule] of inNamespaces.filter(([, one]) => !isGranted(one, cluster)))
    namespaces.set(name, merged([...(namespaces.get(name) ?? []), rule]));
  return { cluster: [READ_METRICS, ...merged(cluster)], ownNamespace: merged(ownNamespace), namespaces };
}

function isGranted(
  { apiGroups: [group] = [], resources = [], verbs }: k8s.PolicyRule,
  rules: k8s.PolicyRule[],
): boolean {
  const has = (list: string[] = [], wanted = ""): boolean => list.includes("*") || list.includes(wanted);
  const forAllNames = rules.filter((rule) => !rule.resourceNames && has(rule.apiGroups, group));
  return resources.every((resource) =>
    verbs.every((verb) => forAllNames.some((rule) => has(rule.resources, resource) && has(rule.verbs, verb))),
  );
}

export function resourcesKnownTo(needs: readonly ClusterNeed[]): ApiResource[] {
  return [...builtInResources, ...definitionsOf(needs).flatMap(resourcesDefinedBy)];
}

export function ruleFor(need: ClusterNeed, known: readonly ApiResource[]): k8s.PolicyRule {
  const { kind, resource, verbs = [], subresource, resourceNames } = need;
  const found = known.find((one) => one.group === kind.group && one.kind === kind.kind);
  const plural = resource ?? found?.resource;
  return {
    apiGroups: [kind.group],
    ...(resourceNames && { resourceNames: distinct(resourceNames) }),
    resources: (plural ? [plural] : likelyPlurals(kind.kind)).map((one) =>
      subresource ? `${one}/${subresource}` : one,
    ),
    verbs: [...verbs],
  };
}

/** A kind that ends in s, such as Parameters or Redis, is often its own plural. */
function likelyPlurals(kind: string): string[] {
  return /[^s]s$/.test(kind) ? [kind.toLowerCase(), guessPlural(kind)] : [guessPlural(kind)];
}

function ownNeeds(id: string, needs: readonly ClusterNeed[]): ClusterNeed[] {
  const definitions = definitionsOf(needs).flatMap(({ metadata }) => metadata?.name ?? []);
  return [
    ...Object.values(CONFIGURATION_KINDS).map((kind) => ({ kind, resourceNames: [id], verbs: [...READ, ...WRITE] })),
    // They tell of other installations, whose namespaces the webhooks leave out.
    ...Object.values(CONFIGURATION_KINDS).map((kind) => ({ kind, verbs: ["list", "watch"] })),
    { kind: CLUSTER_ROLE_KIND, resourceNames: [id], verbs: ["get"] },
    // To install one that is missing or out of date. An apply, unlike a create, can be allowed by name.
    { kind: DEFINITION_KIND, resourceNames: definitions, verbs: ["get", "create", "patch"] },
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

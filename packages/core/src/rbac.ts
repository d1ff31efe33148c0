import type { UserInfo } from "./admission.js";
import type { AccessAttributes, AccessDecision, ResourceAttributes } from "./authorization.js";
import { getOwn } from "./json.js";
import { meetsRequirement } from "./label-requirement.js";
import type { LabelSelector } from "./match.js";
import type { GroupVersionKind, KubeObject, Labels } from "./objects.js";

interface Rule {
  verbs?: string[];
  apiGroups?: string[];
  resources?: string[];
  resourceNames?: string[];
  nonResourceURLs?: string[];
}

interface Role extends KubeObject {
  rules?: Rule[] | null;
  aggregationRule?: { clusterRoleSelectors?: LabelSelector[] };
}

interface Subject {
  kind?: string;
  name?: string;
  namespace?: string;
}

interface Binding extends KubeObject {
  subjects?: Subject[] | null;
  roleRef?: { kind?: string; name?: string };
}

interface Objects {
  get(kind: GroupVersionKind, name: string, namespace?: string): KubeObject | undefined;
  list(kind: GroupVersionKind, namespace?: string): readonly KubeObject[];
}

const GROUP = "rbac.authorization.k8s.io";
const rbac = (kind: string): GroupVersionKind => ({ group: GROUP, version: "v1", kind });

/** The answer of an API server that holds these objects and authorizes by RBAC alone. */
export function authorizeByRbac(objects: Objects, attributes: AccessAttributes): AccessDecision {
  const { user, resourceAttributes } = attributes;
  if (user.groups?.includes("system:masters")) return { allowed: true, reason: "" };

  const namespace = resourceAttributes?.namespace;
  const bindings: Binding[] = [
    ...objects.list(rbac("ClusterRoleBinding")),
    ...(namespace ? objects.list(rbac("RoleBinding"), namespace) : []),
  ];
  const missing = new Set<string>();
  for (const binding of bindings) {
    const home = binding.kind === "RoleBinding" ? namespace : undefined;
    const subject = binding.subjects?.find((candidate) => isUser(candidate, user, home));
    if (!subject) continue;
    const { kind = "", name = "" } = binding.roleRef ?? {};
    const role = objects.get(rbac(kind), name, kind === "Role" ? home : undefined);
    if (!role) {
      missing.add(`${kind.toLowerCase()}.${GROUP} "${name}" not found`);
    } else if (rulesOf(role, objects).some((rule) => allows(rule, attributes))) {
      const by = `${binding.kind ?? ""} ${quoted(binding.metadata?.name, home)}`;
      const account = subject.kind === "ServiceAccount" ? (subject.namespace ?? home) : undefined;
      const to = `${subject.kind ?? ""} ${quoted(subject.name, account)}`;
      return { allowed: true, reason: `RBAC: allowed by ${by} of ${kind} ${quoted(name)} to ${to}` };
    }
  }
  const faults = [...missing].join(", ");
  return { allowed: false, reason: missing.size === 0 ? "" : `RBAC: ${missing.size > 1 ? `[${faults}]` : faults}` };
}

function quoted(name = "", namespace?: string): string {
  return JSON.stringify(namespace ? `${name}/${namespace}` : name);
}

function isUser({ kind, name = "", namespace }: Subject, user: UserInfo, home: string | undefined): boolean {
  if (kind === "User") return user.username === name;
  if (kind === "Group") return user.groups?.includes(name) ?? false;
  const accountNamespace = namespace || home;
  if (kind !== "ServiceAccount" || !accountNamespace) return false;
  return user.username === `system:serviceaccount:${accountNamespace}:${name}`;
}

/** An aggregated role keeps its own rules too: in a copy from a cluster, they are those of roles that were not copied. */
function rulesOf(role: Role, objects: Objects): Rule[] {
  const roles = new Set([role]);
  for (const { aggregationRule } of roles) {
    for (const selector of aggregationRule?.clusterRoleSelectors ?? []) {
      for (const part of objects.list(rbac("ClusterRole"))) {
        if (selects(selector, part.metadata?.labels)) roles.add(part);
      }
    }
  }
  return [...roles].flatMap(({ rules }) => rules ?? []);
}

function selects({ matchLabels, matchExpressions }: LabelSelector, labels: Labels | undefined): boolean {
  return (
    Object.entries(matchLabels ?? {}).every(([key, value]) => getOwn(labels, key) === value) &&
    (matchExpressions ?? []).every((requirement) => meetsRequirement(labels, requirement))
  );
}

function allows(rule: Rule, { resourceAttributes, nonResourceAttributes }: AccessAttributes): boolean {
  if (resourceAttributes) return allowsResource(rule, resourceAttributes);
  const { verb, path } = nonResourceAttributes;
  const covers = (url: string): boolean =>
    url.endsWith("*") ? path.startsWith(url.replace(/\*+$/, "")) : url === path;
  return lists(rule.verbs, verb) && (rule.nonResourceURLs ?? []).some(covers);
}

function allowsResource(
  rule: Rule,
  { verb, group = "", resource, subresource, name = "" }: ResourceAttributes,
): boolean {
  const hasResource = subresource
    ? lists(rule.resources, `${resource}/${subresource}`) || lists(rule.resources, `*/${subresource}`)
    : lists(rule.resources, resource);
  const hasName = !rule.resourceNames?.length || rule.resourceNames.includes(name);
  return lists(rule.verbs, verb) && lists(rule.apiGroups, group) && hasResource && hasName;
}

function lists(entries: string[] | undefined, wanted: string): boolean {
  return entries?.some((entry) => entry === "*" || entry === wanted) ?? false;
}

import type { LabelSelector } from "@pratique/core";
import { isPod, type KindSelector, parseKindSelector } from "./kind-selector.js";
import type { Filter, Override } from "./spec.js";

/* A rule's `match` and `exclude` as CEL, for what a resource rule cannot say. */

/** CEL reads JSON's escapes. */
export const quoted = (text: string): string => (/^[ -&(-[\]-~]*$/.test(text) ? `'${text}'` : JSON.stringify(text));
const listed = (texts: readonly string[]): string => `[${texts.map(quoted).join(", ")}]`;
const hasWildcard = (text: string): boolean => /[*?]/.test(text);

function joined(operator: string, neutral: string, absorbing: string, given: readonly string[]): string {
  const parts = [...new Set(given)].filter((part) => part !== neutral);
  if (parts.includes(absorbing)) return absorbing;
  return parts.length > 1 ? `(${parts.join(` ${operator} `)})` : (parts[0] ?? neutral);
}
export const allOf = (parts: readonly string[]): string => joined("&&", "true", "false", parts);
export const anyOf = (parts: readonly string[]): string => joined("||", "false", "true", parts);

export function not(part: string): string {
  return part === "true" ? "false" : part === "false" ? "true" : `!(${part})`;
}

/** `*` is any run of characters, and `?` is one. */
function isAmong(value: string, patterns: readonly string[]): string {
  const exact = patterns.filter((pattern) => !hasWildcard(pattern));
  const regexes = patterns.filter(hasWildcard).map((pattern) =>
    pattern
      .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
      .replaceAll("?", ".")
      .replaceAll("*", ".*"),
  );
  return anyOf([
    exact.length > 1
      ? `${value} in ${listed(exact)}`
      : exact[0] === undefined
        ? "false"
        : `${value} == ${quoted(exact[0])}`,
    ...regexes.map((regex) => `${value}.matches(${quoted(`(?s)^${regex}$`)})`),
  ]);
}

const METADATA = "(object != null ? object : oldObject).?metadata";
export const NAMESPACE = "request.?namespace.orValue('')";
const NAME = `${METADATA}.name.orValue(${METADATA}.generateName.orValue(request.?name.orValue('')))`;
const NAMESPACE_LABELS = `(${NAMESPACE} == '' ? {} : namespaceObject.metadata.?labels.orValue({}))`;
const USER = "request.userInfo.?username.orValue('')";
const GROUPS = "request.userInfo.?groups.orValue([])";

function hasEntries(map: string, entries: Readonly<Record<string, string>>): string {
  return allOf(
    Object.entries(entries).map(([key, value]) =>
      hasWildcard(key + value)
        ? `${map}.exists(key, value, ${allOf([isAmong("key", [key]), isAmong("value", [value])])})`
        : `${map}[?${quoted(key)}] == optional.of(${quoted(value)})`,
    ),
  );
}

export function selects(labels: string, { matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const requirements = matchExpressions.map(({ key, operator, values = [] }) => {
    const exists = `${quoted(key)} in ${labels}`;
    const holds =
      operator === "In" || operator === "NotIn"
        ? allOf([exists, `${labels}[${quoted(key)}] in ${listed(values)}`])
        : exists;
    return operator === "In" || operator === "Exists" ? holds : not(holds);
  });
  return allOf([hasEntries(labels, matchLabels), ...requirements]);
}

/** A Namespace has no namespace whose labels could be selected. */
const selectsNamespace = (selector: LabelSelector): string =>
  allOf(["request.kind.kind != 'Namespace'", selects(NAMESPACE_LABELS, selector)]);

function isKind(selector: KindSelector): string {
  const { group, version, kind, subresource } = selector;
  const given = "request.?subResource.orValue('')";
  const is = (field: string, wanted: string): string => (wanted === "*" ? "true" : `${field} == ${quoted(wanted)}`);
  if (isPod(selector)) return allOf([is("request.kind.kind", "Pod"), isAmong(given, ["", "ephemeralcontainers"])]);
  // The object of a subresource may be of another kind, such as Scale.
  const plural = `request.resource.resource.startsWith(${quoted(kind.toLowerCase().replace(/y$/, ""))})`;
  const named = subresource === "" || kind === "*" ? is("request.kind.kind", kind) : plural;
  return allOf([
    is("request.resource.group", group),
    is("request.resource.version", version),
    named,
    is(given, subresource),
  ]);
}

function isSubject({ kind, name = "", namespace = "" }: NonNullable<Filter["subjects"]>[number]): string {
  if (kind === "Group") return `${GROUPS}.exists(group, ${isAmong("group", [name])})`;
  return isAmong(USER, [kind === "ServiceAccount" ? `system:serviceaccount:${namespace}:${name}` : name]);
}

const BINDS_USER = [
  `b.?subjects.orValue([]).exists(s, s.kind == 'Group' ? s.name in ${GROUPS} :`,
  `${USER} == (s.kind == 'User' ? s.name : 'system:serviceaccount:' + s.?namespace.orValue(b.metadata.?namespace.orValue('')) + ':' + s.name))`,
].join(" ");

/** Kyverno gives `items` a type that its own macros refuse. */
export const itemsOf = (where: string): string => `dyn(resource.List(${where}).items)`;

function isBound(plural: string, roleKind: string, role: string, names: readonly string[]): string {
  const bindings = itemsOf(`'rbac.authorization.k8s.io/v1', '${plural}', ''`);
  return `${bindings}.exists(b, ${role} in ${listed(names)} && b.roleRef.kind == '${roleKind}' && ${BINDS_USER})`;
}

const ifSome = <T>(items: readonly T[] | undefined, test: (items: readonly T[]) => string): string =>
  items?.length ? test(items) : "true";

/** Whether a request fits a filter. `forPods` is for a policy that has Pods alone in its rules, and covers their controllers. */
export function fits({ resources = {}, subjects, roles, clusterRoles }: Filter, forPods: boolean): string {
  const { kinds, operations, name, names, namespaces, annotations = {}, selector = {}, namespaceSelector } = resources;
  const kindTest = (text: string): string => {
    const parsed = parseKindSelector(text);
    return !parsed ? "false" : forPods && isPod(parsed) ? "true" : isKind(parsed);
  };
  return allOf([
    ifSome(kinds, (all) => anyOf(all.map(kindTest))),
    ifSome(operations, (all) => isAmong("request.operation", all)),
    name ? isAmong(NAME, [name]) : "true",
    ifSome(names, (all) => isAmong(NAME, all)),
    ifSome(namespaces, (all) => isAmong(NAMESPACE, all)),
    hasEntries(`${METADATA}.annotations.orValue({})`, annotations),
    selects(`${METADATA}.labels.orValue({})`, selector),
    namespaceSelector ? selectsNamespace(namespaceSelector) : "true",
    ifSome(subjects, (all) => anyOf(all.map(isSubject))),
    ifSome(roles, (all) => isBound("rolebindings", "Role", "b.metadata.namespace + ':' + b.roleRef.name", all)),
    // Kyverno counts a ClusterRole wherever it is bound.
    ifSome(clusterRoles, (all) =>
      anyOf(
        ["clusterrolebindings", "rolebindings"].map((plural) => isBound(plural, "ClusterRole", "b.roleRef.name", all)),
      ),
    ),
  ]);
}

export function isOverridden({ namespaces, namespaceSelector }: Override): string {
  if (!namespaces?.length && !namespaceSelector) return "false";
  return allOf([
    ifSome(namespaces, (all) => isAmong(NAMESPACE, all)),
    namespaceSelector ? selectsNamespace(namespaceSelector) : "true",
  ]);
}

import type { KindRule, Match, MatchResources, ObjectFilters, ResourceRule } from "@pratique/core";
import { describeRequirement, requirementsOf } from "./selector.js";

/** A match in one line, such as `CREATE, UPDATE deployments.apps; labels tier=web`. */
export function describeMatch(match: Match): string {
  const { kindRule, narrowedBy = {}, filters = {} } = match;
  const targets = [...(kindRule ? [describeKindRule(kindRule)] : []), ...(match.resourceRules ?? []).map(describeRule)];
  const narrowed = narrowedBy.resourceRules?.map(describeRule).join(" or ");
  return [
    targets.join(" or ") || "every request",
    ...(narrowed ? [`only ${narrowed}`] : []),
    ...[match, narrowedBy].flatMap((resources) => describeLimits(resources, match.resourceRules)),
    ...describeFilters(filters),
  ].join("; ");
}

function describeKindRule({ group, kind = "*", subresources = [""], operations }: KindRule): string {
  const names = subresources.map(
    (subresource) => `${kind}${group ? `.${group}` : ""}${subresource && `/${subresource}`}`,
  );
  return `${operations.join(", ")} ${names.join(", ")}`;
}

function describeRule({ apiGroups, resources, operations, resourceNames }: ResourceRule): string {
  const names = apiGroups.flatMap((group) =>
    resources.map((resource) => (group ? resource.replace(/(?=\/)|$/, () => `.${group}`) : resource)),
  );
  const named = resourceNames?.length ? ` named ${resourceNames.join(", ")}` : "";
  return `${operations.join(", ")} ${names.join(", ")}${named}`;
}

function describeLimits(resources: MatchResources, included: readonly ResourceRule[] | undefined): string[] {
  const { excludeResourceRules = [], namespaceSelector, objectSelector } = resources;
  // Every admission policy excludes the kinds that the API server never gives it, which seldom says anything.
  const groups = included?.length ? included.flatMap(({ apiGroups }) => apiGroups) : ["*"];
  const excluded = excludeResourceRules.filter(({ apiGroups }) =>
    apiGroups.some((group) => group === "*" || groups.includes(group) || groups.includes("*")),
  );
  return [
    ...listed("except", excluded.map(describeRule)),
    ...listed("namespace labels", requirementsOf(namespaceSelector).map(describeRequirement)),
    ...listed("labels", requirementsOf(objectSelector).map(describeRequirement)),
  ];
}

function describeFilters(filters: ObjectFilters): string[] {
  const { namespaces = [], namespacePatterns = [], excludedNamespaces = [], name, namePattern } = filters;
  const pairs = (map: Readonly<Record<string, string>> = {}): string[] =>
    Object.entries(map).map(([key, value]) => (value === "" ? key : `${key}=${value}`));
  return [
    ...listed("in", namespaces),
    ...listed("in", namespacePatterns.map(String)),
    ...listed("not in", excludedNamespaces),
    ...listed("named", [name ?? [], namePattern?.toString() ?? []].flat()),
    ...listed("labels", pairs(filters.labels)),
    ...listed("annotations", pairs(filters.annotations)),
    ...(filters.terminating ? ["being deleted"] : []),
  ];
}

function listed(label: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${label} ${items.join(", ")}`] : [];
}

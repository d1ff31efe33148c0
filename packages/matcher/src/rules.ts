import {
  type AdmissionRequest,
  type ClusterView,
  type GroupVersionResource,
  guessPlural,
  type KindRule,
  type MatchResources,
  type ResourceRule,
} from "@pratique/core";
import { type Route, routeOf } from "./route.js";

/** The names that some rule covers on this route: all of them, or a set that may be empty. */
export function namesCovered(
  rules: readonly ResourceRule[],
  matchPolicy: MatchResources["matchPolicy"],
  route: Route,
): "all" | Set<string> {
  const resources = matchPolicy === "Exact" ? [route.requested] : equivalentResources(route);
  const covering = rules.filter((rule) => resources.some((resource) => covers(rule, resource, route)));
  if (covering.some((rule) => !rule.resourceNames?.length)) return "all";
  return new Set(covering.flatMap((rule) => rule.resourceNames ?? []));
}

/**
 * The version of the resource in which the API server would show a request to a policy that matches it: the one that
 * the client asked for if a rule covers that, or else the first that a rule covers.
 */
export function matchedResource(
  { resourceRules = [] }: MatchResources,
  request: AdmissionRequest,
  cluster: ClusterView,
): GroupVersionResource {
  const route = routeOf(request, cluster);
  const rules = resourceRules.filter(
    ({ resourceNames: names }) => !names?.length || names.includes(request.name ?? ""),
  );
  if (rules.some((rule) => covers(rule, route.requested, route))) return route.requested;
  const equivalents = equivalentResources(route);
  return rules.flatMap((rule) => equivalents.filter((one) => covers(rule, one, route)))[0] ?? route.requested;
}

function equivalentResources({ requested, resource, equivalents, subresource }: Route): GroupVersionResource[] {
  const serving = equivalents.filter(({ subresources }) => subresource === "" || subresources.includes(subresource));
  return [requested, resource, ...serving];
}

function covers(rule: ResourceRule, { group, version, resource }: GroupVersionResource, route: Route): boolean {
  return (
    lists(rule.operations, route.operation) &&
    lists(rule.apiGroups, group) &&
    lists(rule.apiVersions, version) &&
    rule.scope !== (route.namespaced ? "Cluster" : "Namespaced") &&
    rule.resources.some((pattern) => {
      const [name = "", ...rest] = pattern.split("/");
      return lists([name], resource) && lists([rest.join("/")], route.subresource);
    })
  );
}

function lists(patterns: readonly string[], value: string): boolean {
  return patterns.includes(value) || patterns.includes("*");
}

/** Why a kind rule does not cover this route; undefined if it does. */
export function kindRuleMismatch(rule: KindRule, route: Route): string | undefined {
  const { group, version } = route.resource;
  const sameName = route.subresource === "" ? fits(rule.kind, route.kind.kind) : namesParent(rule, route);
  if (!sameName || !fits(rule.group, group) || !fits(rule.version, version)) {
    const apiVersion = [rule.group ?? "*", rule.version ?? "*"].filter(Boolean).join("/");
    return `the kind is not ${apiVersion} ${rule.kind ?? "*"}`;
  }
  if (!rule.operations.includes(route.operation)) return `the operation is not ${rule.operations.join(" or ")}`;
  if (lists(rule.subresources ?? [""], route.subresource)) return undefined;
  return route.subresource === ""
    ? "the request is not for a subresource"
    : `the subresource ${route.subresource} is not bound`;
}

/** A subresource's object is often of another kind. The plural is guessed only where the cluster does not know it. */
function namesParent({ kind, resource: plural }: KindRule, route: Route): boolean {
  const { resource } = route.resource;
  if (plural !== undefined) return plural === resource;
  if (kind === undefined || kind === route.kind.kind) return true;
  if (route.equivalents.length > 0) return route.equivalents.some((known) => known.kind === kind);
  return resource === guessPlural(kind) || resource === `${kind.toLowerCase()}s`;
}

function fits(wanted: string | undefined, actual: string): boolean {
  return wanted === undefined || wanted === actual;
}

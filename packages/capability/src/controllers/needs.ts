import {
  builtInResources,
  type ClusterNeed,
  type GroupVersionKind,
  NAMESPACE_KIND,
  type ObjectFilters,
} from "@pratique/core";
import { scopesOf, type WatchScope } from "@pratique/watch-queue";
import { type BoundAction, isSameKind } from "./bindings.js";

/** As narrow as RBAC can make it: by the chain's namespaces and its name. */
export function needOf({ kind, plural, filters }: BoundAction, verbs: string[]): ClusterNeed {
  return { kind, resource: plural, verbs, ...limitsOf(kind, filters) };
}

/** Labels are filtered here and not by the API server, which reports the loss of a selected label as a deletion. */
export function watchedBy(binding: BoundAction, ignoredNamespaces: readonly string[]): WatchScope[] {
  return scopesOf(needOf(binding, [])).filter(({ namespace = "" }) => !ignoredNamespaces.includes(namespace));
}

function limitsOf(
  kind: GroupVersionKind,
  { namespaces, excludedNamespaces = [], name }: ObjectFilters,
): Pick<ClusterNeed, "namespaces" | "resourceNames"> {
  const listed = namespaces && [...new Set(namespaces)].filter((one) => !excludedNamespaces.includes(one));
  const named = name === undefined ? {} : { resourceNames: [name] };
  // To the filters a Namespace is in itself, and any other cluster-scoped object is in "".
  if (listed && isSameKind(kind, NAMESPACE_KIND))
    return { resourceNames: listed.filter((one) => one === (name ?? one)) };
  if (!listed || listed.includes("")) return named;
  const isClusterScoped = builtInResources.some((resource) => isSameKind(resource, kind) && !resource.namespaced);
  return isClusterScoped ? { resourceNames: [] } : { ...named, namespaces: listed };
}

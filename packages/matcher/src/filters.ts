import { getOwn, type KubeObject, type ObjectFilters } from "@pratique/core";
import type { Identity } from "./subject.js";

interface Filter {
  holds(identity: Identity): boolean;
  otherwise: string;
}

/** Whether an object passes the filters of a `When` chain. Watches use it, so that they filter as admission does. */
export function compileFilters(filters: ObjectFilters): (object: KubeObject) => boolean {
  const mismatch = compileFilterMismatch(filters);
  return ({ apiVersion, kind, metadata }) => {
    const name = metadata?.name ?? "";
    const namespace = kind === "Namespace" && apiVersion === "v1" ? name : (metadata?.namespace ?? "");
    return mismatch({ namespace, name, metadata }) === undefined;
  };
}

/** Gives the reason of the first filter that fails. */
export function compileFilterMismatch(filters: ObjectFilters): (identity: Identity) => string | undefined {
  const all = [...filtersOf(filters)];
  return (identity) => {
    for (const filter of all) if (!filter.holds(identity)) return filter.otherwise;
    return undefined;
  };
}

function* filtersOf(filters: ObjectFilters): Generator<Filter> {
  const { namespaces, excludedNamespaces, namespacePatterns, name, namePattern } = filters;
  if (namespaces) {
    const listed = new Set(namespaces);
    yield {
      holds: ({ namespace }) => listed.has(namespace),
      otherwise: `the namespace is not one of [${namespaces.join(", ")}]`,
    };
  }
  if (excludedNamespaces?.length) {
    const excluded = new Set(excludedNamespaces);
    yield { holds: ({ namespace }) => !excluded.has(namespace), otherwise: "the namespace is ignored" };
  }
  if (namespacePatterns?.length) {
    yield {
      holds: ({ namespace }) => namespacePatterns.some((pattern) => finds(pattern, namespace)),
      otherwise: `the namespace does not match ${namespacePatterns.join(" or ")}`,
    };
  }
  if (name !== undefined) yield { holds: (identity) => identity.name === name, otherwise: `the name is not ${name}` };
  if (namePattern) {
    yield {
      holds: (identity) => finds(namePattern, identity.name),
      otherwise: `the name does not match ${String(namePattern)}`,
    };
  }
  yield* entryFilters("label", "labels", filters);
  yield* entryFilters("annotation", "annotations", filters);
  if (filters.terminating) {
    yield { holds: ({ metadata }) => Boolean(metadata?.deletionTimestamp), otherwise: "it has no deletionTimestamp" };
  }
}

function entryFilters(noun: string, map: "labels" | "annotations", filters: ObjectFilters): Filter[] {
  return Object.entries(filters[map] ?? {}).map(([key, wanted]) => ({
    holds: ({ metadata }) => {
      const value = getOwn(metadata?.[map], key);
      return wanted === "" ? value !== undefined : value === wanted;
    },
    otherwise: wanted === "" ? `it has no ${noun} ${key}` : `the ${noun} ${key} is not ${wanted}`,
  }));
}

/** Unlike `test`, `search` keeps no state between calls under the `g` and `y` flags. */
function finds(pattern: RegExp, text: string): boolean {
  return text.search(pattern) !== -1;
}

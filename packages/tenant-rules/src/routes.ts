import type { k8s, KubeObject } from "@pratique/core";
import { hostnamesOf, isGatewayRoute, pathMatchesOf } from "./gateway-routes.js";

/** A host and a path of an Ingress or a Gateway API route. Two collide if they have the same host and share a spelling. */
export interface Route {
  /** In lower case, with no trailing dot. */
  host: string;
  /** As written. */
  path: string;
  /** The path with and without a trailing slash, unless it is `Exact`. */
  spellings: string[];
  field: string;
}

const normalized = (host: string): string => host.toLowerCase().replace(/\.$/, "");

export function routesOf(object: KubeObject | null | undefined): Route[] {
  if (!object || !isGatewayRoute(object)) return ingressRoutesOf(object);
  const paths = pathMatchesOf(object).map(({ path, pathType }) => ({ path, spellings: spellingsOf(path, pathType) }));
  // With no hostname it has those of its listeners, which are not known here.
  return hostnamesOf(object).flatMap((hostname, i) =>
    paths.map((path) => ({ ...path, host: normalized(hostname), field: `spec.hostnames[${i}]` })),
  );
}

function ingressRoutesOf(ingress: k8s.Ingress | null | undefined): Route[] {
  const spec = ingress?.spec ?? {};
  // `backend` is the name that it had before v1.
  const hasDefault = Boolean(spec.defaultBackend ?? (spec as { backend?: unknown }).backend);
  return (spec.rules ?? []).flatMap((rule, i) => {
    const host = normalized(rule.host ?? "");
    const paths = rule.http?.paths ?? [];
    if (paths.length === 0 && hasDefault) return [{ host, path: "/", spellings: ["/"], field: `spec.rules[${i}]` }];
    return paths.map(({ path, pathType }, j) => ({
      host,
      path: path ?? "",
      spellings: spellingsOf(path ?? "", pathType),
      field: `spec.rules[${i}].http.paths[${j}]`,
    }));
  });
}

export function routeKeysOf({ host, spellings }: Route): string[] {
  return spellings.map((path) => `${host} ${path}`);
}

/** Controllers commonly take an `ImplementationSpecific` path as a prefix, and an empty one as the root. */
export function spellingsOf(path: string, pathType: string | undefined): string[] {
  if (pathType === "Exact") return [path || "/"];
  let end = path.length;
  while (path[end - 1] === "/") end--;
  return end === 0 ? ["/"] : [path.slice(0, end), `${path.slice(0, end)}/`];
}

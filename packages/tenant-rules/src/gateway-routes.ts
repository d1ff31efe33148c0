import { type KubeObject, listOf, recordOf } from "@pratique/core";

export const GATEWAY_GROUP = "gateway.networking.k8s.io";
export const ROUTE_KINDS: readonly string[] = ["HTTPRoute", "GRPCRoute", "TLSRoute"];

export interface PathMatch {
  path: string;
  pathType: "Exact" | "Prefix";
}

const EVERYTHING: PathMatch = { path: "/", pathType: "Prefix" };

// These kinds are custom, so offline nothing may have checked their shape.
const textOf = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? String(value) : "";

export function isGatewayRoute(object: KubeObject | null | undefined): boolean {
  return ROUTE_KINDS.includes(object?.kind ?? "");
}

export function hostnamesOf({ spec }: KubeObject): string[] {
  return listOf(recordOf(spec).hostnames).map(textOf);
}

/** A route or a rule with no matches takes every request, as a TLSRoute always does. */
export function pathMatchesOf({ kind, spec }: KubeObject): PathMatch[] {
  const orEmpty = (list: unknown): unknown[] => (listOf(list).length > 0 ? listOf(list) : [{}]);
  const matches = orEmpty(recordOf(spec).rules)
    .flatMap((rule) => orEmpty(recordOf(rule).matches))
    .map((match) => (kind === "GRPCRoute" ? grpcPath(recordOf(match).method) : httpPath(recordOf(match).path)));
  return [...new Map(matches.map((match) => [`${match.pathType} ${match.path}`, match])).values()];
}

/** A regular expression is compared as text. */
function httpPath(match: unknown): PathMatch {
  const { type, value } = recordOf(match);
  return { path: textOf(value) || "/", pathType: (type ?? "PathPrefix") === "PathPrefix" ? "Prefix" : "Exact" };
}

/** A call goes to the path `/SERVICE/METHOD`. */
function grpcPath(match: unknown): PathMatch {
  const [service, method] = [textOf(recordOf(match).service), textOf(recordOf(match).method)];
  if (method) return { path: `/${service || "*"}/${method}`, pathType: "Exact" };
  return service ? { path: `/${service}`, pathType: "Prefix" } : EVERYTHING;
}

/** The listeners that a route attaches to, each as `NAMESPACE/NAME SECTION PORT`, in which the last two may be empty. */
export function parentsOf({ spec }: KubeObject, ownNamespace: string): string[] {
  return listOf(recordOf(spec).parentRefs)
    .map(recordOf)
    .map(({ namespace, name, sectionName, port }) =>
      [`${textOf(namespace) || ownNamespace}/${textOf(name)}`, textOf(sectionName), textOf(port)].join(" "),
    );
}

/** Whether both have parents, and no listener can be among those of both. */
export function areOnOtherListeners(left: readonly string[] = [], right: readonly string[] = []): boolean {
  const mayBeSame = (one: string, other: string): boolean => {
    const parts = other.split(" ");
    return one.split(" ").every((part, i) => part === "" || parts[i] === "" || part === parts[i]);
  };
  return left.length > 0 && right.length > 0 && !left.some((one) => right.some((other) => mayBeSame(one, other)));
}

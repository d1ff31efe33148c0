import { createHash } from "node:crypto";
import {
  builtInResources,
  InputError,
  type k8s,
  type KindRule,
  type Match,
  type ObjectFilters,
  type Operation,
} from "@pratique/core";
import type { KindDefinition } from "./kinds.js";

/** What a `When` chain has said so far. */
export interface Binding {
  kind: KindDefinition;
  operations: readonly Operation[];
  subresources?: readonly string[];
  filters: ObjectFilters;
  alias?: string;
}

/** The subresources whose requests carry an object of another kind. */
export interface SubresourceObjects {
  scale: k8s.Scale;
  eviction: k8s.Eviction;
  exec: k8s.PodExecOptions;
  attach: k8s.PodAttachOptions;
  portforward: k8s.PodPortForwardOptions;
}

const OF_PODS = { group: "", version: "v1", kind: "Pod", resource: "pods" };

/** Kinds that exist only as a subresource's object. */
const SUBRESOURCE_KINDS = new Map<string, Omit<KindRule, "operations">>([
  ["autoscaling/Scale", { subresources: ["scale"] }],
  ["policy/Eviction", { ...OF_PODS, subresources: ["eviction"] }],
  ["/PodExecOptions", { ...OF_PODS, subresources: ["exec"] }],
  ["/PodAttachOptions", { ...OF_PODS, subresources: ["attach"] }],
  ["/PodPortForwardOptions", { ...OF_PODS, subresources: ["portforward"] }],
]);

/** The subresources whose requests lack their parent's labels and annotations, and the operation of each. */
const DETACHED = new Map<string, Operation>([
  ["scale", "UPDATE"],
  ["eviction", "CREATE"],
  ["binding", "CREATE"],
  ["token", "CREATE"],
  ...["exec", "attach", "portforward", "proxy"].map((name): [string, Operation] => [name, "CONNECT"]),
]);

/** The requests that a binding's actions get. Throws for a binding that no request could ever match. */
export function matchOf(binding: Binding, capabilityNamespaces: readonly string[]): Match {
  const kindRule = kindRuleOf(binding);
  refuseUnreachable(kindRule, binding.filters);
  return { kindRule, filters: confine(binding.filters, capabilityNamespaces) };
}

/** Keeps filters within a capability's namespaces. A binding that names any other matches nothing. */
export function confine(filters: ObjectFilters, allowed: readonly string[]): ObjectFilters {
  if (allowed.length === 0) return filters;
  const { namespaces = allowed } = filters;
  return { ...filters, namespaces: namespaces.every((name) => allowed.includes(name)) ? namespaces : [] };
}

/** Why no namespace passes the filters, if that is so. `allowed` are the capability's. */
export function whyNoNamespace(filters: ObjectFilters | undefined, allowed: readonly string[]): string | undefined {
  const { namespaces, namespacePatterns: patterns = [], excludedNamespaces = [] } = filters ?? {};
  if (!namespaces) return undefined;
  if (namespaces.length === 0)
    return `InNamespace names a namespace that its capability lacks; it has ${allowed.join(", ")}`;
  const matching = namespaces.filter((name) => patterns.length === 0 || patterns.some((one) => name.search(one) >= 0));
  if (matching.length === 0) return `InNamespaceRegex(${patterns.join(", ")}) matches none of ${namespaces.join(", ")}`;
  if (matching.some((name) => !excludedNamespaces.includes(name))) return undefined;
  return `it is only for ${matching.join(", ")}, which the module's settings ignore`;
}

/** Keeps filters out of some more namespaces. */
export function ignoring<T extends { filters?: ObjectFilters }>(filtered: T, names: readonly string[] = []): T {
  if (names.length === 0) return filtered;
  const excludedNamespaces = [...new Set([...(filtered.filters?.excludedNamespaces ?? []), ...names])];
  return { ...filtered, filters: { ...filtered.filters, excludedNamespaces } };
}

function kindRuleOf({ kind: definition, operations, subresources }: Binding): KindRule {
  const ofSubresource = SUBRESOURCE_KINDS.get(`${definition.group ?? ""}/${definition.kind}`);
  if (ofSubresource) return { ...ofSubresource, operations };

  const group = definition.group === "*" ? undefined : (definition.group ?? "");
  const [version, kind] = [definition.version, definition.kind].map((part) =>
    part && part !== "*" ? part : undefined,
  );
  const builtIn = builtInResources.find((resource) => resource.group === group && resource.kind === kind);
  const resource = definition.plural ?? builtIn?.resource;

  const absent = builtIn && subresources?.find((name) => name !== "*" && !builtIn.subresources.includes(name));
  if (absent) {
    throw new InputError(`${builtIn.kind} has no subresource "${absent}", only [${builtIn.subresources.join(", ")}]`);
  }
  return {
    group,
    version,
    kind,
    resource,
    operations,
    subresources:
      subresources ?? defaultSubresources(resource === "pods" || (group === undefined && kind === "Pod"), operations),
    ...(!subresources && operations.includes("UPDATE") && { relabeling: true }),
  };
}

function defaultSubresources(isPod: boolean, operations: readonly Operation[]): string[] {
  if (operations.includes("CONNECT")) return ["*"];
  // Through these a Pod gets another container, or other resources, past any rule for Pods alone.
  return isPod && operations.includes("UPDATE") ? ["", "ephemeralcontainers", "resize"] : [""];
}

function refuseUnreachable({ subresources = [], operations }: KindRule, filters: ObjectFilters): void {
  const detached = subresources.filter((name) => DETACHED.has(name));
  for (const name of detached) {
    const operation = DETACHED.get(name) as Operation;
    if (!operations.includes(operation))
      throw new InputError(`the subresource ${name} is only reached by ${operation}`);
  }
  const bare = detached[0] ?? (operations.includes("CONNECT") ? "CONNECT" : undefined);
  if (bare && (filters.labels ?? filters.annotations ?? filters.terminating)) {
    throw new InputError(
      `a request for ${bare} lacks the object's labels, annotations and deletionTimestamp, so this filter would never match`,
    );
  }
}

/** Stands for a chain with no alias. Unlike its place in the file, it stays the same when other chains are added. */
export function fingerprintOf({ kind, operations, subresources, filters }: Binding): string {
  const chain = [kind.group, kind.version, kind.kind, operations, subresources, filters];
  const text = JSON.stringify(chain, (_, value: unknown) => (value instanceof RegExp ? String(value) : value));
  return `${kind.kind}-${createHash("sha256").update(text).digest("hex").slice(0, 8)}`;
}

import { type GroupKind, type GroupVersionKind, isRecord, type KubeObject } from "@pratique/core";
import { GATEWAY_GROUP } from "../gateway-routes.js";
import type { Report } from "../report.js";
import type { IngressType } from "../schema/network.js";
import type { Enforce } from "../schema/tenant.js";
import { type Clause, type ClauseMaker, denyUnlessAudited, judge, matcherItem, rulesOf } from "./clauses.js";

export interface HostnameClause extends Clause<string> {
  types: readonly IngressType[];
}

/** A place for a hostname. It is `""` where one is missing. */
export interface Occurrence {
  field: string;
  hostname: string;
}

const GATEWAY_API = [GATEWAY_GROUP];
const GROUPS = new Map<string, readonly string[]>([
  ["Ingress", ["networking.k8s.io", "extensions"]],
  ["Route", ["route.openshift.io"]],
  ...["Gateway", "ListenerSet", "HTTPRoute", "GRPCRoute", "TLSRoute"].map((kind) => [kind, GATEWAY_API] as const),
]);

export function ingressTypeOf({ group, kind }: GroupVersionKind): IngressType | undefined {
  return GROUPS.get(kind)?.includes(group) ? (kind as IngressType) : undefined;
}

export function hostnameKindsOf(type: IngressType): GroupKind[] {
  return (GROUPS.get(type) ?? []).map((group) => ({ group, kind: type }));
}

export function compileHostnames(
  { types = [], hostnames }: Enforce["ingress"] = {},
  clause: ClauseMaker,
): HostnameClause[] {
  return clause(hostnames?.map(matcherItem)).map((one) => ({ ...one, types }));
}

export function validateHostnames(
  all: readonly HostnameClause[],
  type: IngressType,
  object: KubeObject,
  report: Report,
): void {
  const clauses = all.filter(({ types }) => types.includes(type));
  if (clauses.length === 0) return;
  const auditing = clauses.filter(({ action }) => action === "audit");
  const occurrences = occurrencesIn(type, object);
  for (const { field, hostname } of occurrences.length > 0 ? occurrences : [{ field: "spec", hostname: "" }]) {
    if (hostname !== "") {
      judge(clauses, hostname, report, () => ({ field, noun: "hostname", value: hostname }));
      continue;
    }
    if (auditing.length > 0) report.audit(field, "a hostname is missing", rulesOf(auditing));
    denyUnlessAudited(clauses, field, "a hostname is required", report);
  }
}

export function occurrencesIn(type: IngressType, { spec }: KubeObject): Occurrence[] {
  switch (type) {
    case "Ingress":
      return [
        ...itemsOf(spec, "rules").map((rule, i) => at(`spec.rules[${i}].host`, fieldOf(rule, "host"))),
        ...itemsOf(spec, "tls").flatMap((entry, i) => {
          const hosts = itemsOf(entry, "hosts").map((host, j) => at(`spec.tls[${i}].hosts[${j}]`, host));
          return hosts.length > 0 ? hosts : [at(`spec.tls[${i}].hosts`, "")];
        }),
      ];
    case "Route":
      return [at("spec.host", fieldOf(spec, "host"))];
    case "Gateway":
    case "ListenerSet":
      return itemsOf(spec, "listeners").map((one, i) => at(`spec.listeners[${i}].hostname`, fieldOf(one, "hostname")));
    default:
      return itemsOf(spec, "hostnames").map((hostname, i) => at(`spec.hostnames[${i}]`, hostname));
  }
}

function at(field: string, hostname: unknown): Occurrence {
  return { field, hostname: typeof hostname === "string" ? hostname : "" };
}

// Most of these kinds are custom, so offline nothing has checked their shape. What is malformed counts as missing.
function fieldOf(parent: unknown, name: string): unknown {
  return isRecord(parent) ? parent[name] : undefined;
}

function itemsOf(parent: unknown, name: string): unknown[] {
  const items = fieldOf(parent, name);
  return Array.isArray(items) ? items : [];
}

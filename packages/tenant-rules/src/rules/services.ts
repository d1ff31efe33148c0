import type { Cidr, k8s } from "@pratique/core";
import { parseRange } from "../addresses.js";
import type { Report } from "../report.js";
import type { Action, Enforce } from "../schema/tenant.js";
import type { Matcher } from "../schema/values.js";
import {
  anyOf,
  type Clause,
  type ClauseMaker,
  denyUnlessAudited,
  type Item,
  judge,
  literalItem,
  matcherItem,
} from "./clauses.js";

export type ServiceClauses = Record<"types" | "externalNames", Clause<string>[]> &
  Record<"loadBalancers" | "externalIPs", Clause<Cidr>[]> &
  Record<"nodePorts", Clause<number>[]>;

const EVERY_ADDRESS: Item<Cidr> = { matches: () => true, text: "any external IP" };

export function compileServices(
  services: Enforce["services"] = {},
  clause: ClauseMaker,
  action: Action,
): ServiceClauses {
  const { types, loadBalancers, externalIPs, externalNames, nodePorts } = services;
  const deniesAll = action === "deny" && externalIPs !== undefined && !externalIPs.cidrs?.length;
  return {
    types: clause(types?.map(literalItem)),
    loadBalancers: clause(rangeItems(loadBalancers?.cidrs)),
    externalIPs: clause(deniesAll ? [EVERY_ADDRESS] : rangeItems(externalIPs?.cidrs)),
    externalNames: clause(externalNames?.hostnames?.map(externalNameItem)),
    nodePorts: clause(
      nodePorts?.ports?.map(({ from, to }) => ({
        matches: (port: number) => port >= from && port <= to,
        text: from === to ? String(from) : `${from}-${to}`,
      })),
    ),
  };
}

function rangeItems(cidrs: readonly string[] = []): Item<Cidr>[] {
  return anyOf(
    cidrs.map((text) => {
      const range = parseRange(text);
      return { matches: (value: Cidr) => range?.containsCidr(value) ?? false, text };
    }),
  );
}

type ServiceCheck = (clauses: ServiceClauses, spec: k8s.ServiceSpec, report: Report) => void;

/** By their fields under `enforce.services`. */
export const SERVICE_CHECKS: Record<keyof ServiceClauses, ServiceCheck> = {
  types({ types }, spec, report) {
    const value = spec.type || "ClusterIP";
    judge(types, value, report, () => ({ field: "spec.type", noun: "Service type", value }));
  },
  externalIPs({ externalIPs }, spec, report) {
    spec.externalIPs?.forEach((ip, i) => judgeRange(externalIPs, ip, `spec.externalIPs[${i}]`, "external IP", report));
  },
  externalNames({ externalNames }, { type, externalName }, report) {
    if (type !== "ExternalName") return;
    const value = externalName ?? "";
    judge(externalNames, value, report, () => ({ field: "spec.externalName", noun: "external name", value }));
  },
  loadBalancers({ loadBalancers }, spec, report) {
    if (spec.type === "LoadBalancer") validateLoadBalancer(loadBalancers, spec, report);
  },
  nodePorts({ nodePorts }, spec, report) {
    if (spec.type === "LoadBalancer" || spec.type === "NodePort") validateNodePorts(nodePorts, spec, report);
  },
};

function validateLoadBalancer(clauses: readonly Clause<Cidr>[], spec: k8s.ServiceSpec, report: Report): void {
  const { loadBalancerIP: address } = spec;
  const ranges = spec.loadBalancerSourceRanges ?? [];
  if (address) judgeRange(clauses, address, "spec.loadBalancerIP", "load balancer address", report);
  ranges.forEach((range, i) =>
    judgeRange(clauses, range, `spec.loadBalancerSourceRanges[${i}]`, "source range", report),
  );
  if (address || ranges.length > 0) return;
  denyUnlessAudited(
    clauses,
    "spec.loadBalancerSourceRanges",
    "a loadBalancerIP or loadBalancerSourceRanges is required",
    report,
  );
}

function validateNodePorts(clauses: readonly Clause<number>[], spec: k8s.ServiceSpec, report: Report): void {
  const ports = spec.ports ?? [];
  ports.forEach(({ nodePort: value }, i) => {
    if (value) judge(clauses, value, report, () => ({ field: `spec.ports[${i}].nodePort`, noun: "node port", value }));
  });
  const allocates = spec.type === "NodePort" || spec.allocateLoadBalancerNodePorts !== false;
  if (allocates && !ports.some(({ nodePort }) => nodePort))
    denyUnlessAudited(clauses, "spec.ports", "a nodePort is required", report);
}

function judgeRange(
  clauses: readonly Clause<Cidr>[],
  value: string,
  field: string,
  noun: string,
  report: Report,
): void {
  if (clauses.length === 0) return;
  const range = parseRange(value);
  if (range) judge(clauses, range, report, () => ({ field, noun, value }));
  // The API server still takes some, such as 010.0.0.1, which programs read in different ways.
  else
    denyUnlessAudited(
      clauses,
      field,
      `the ${noun} "${value}" is not a plain IP address or CIDR, and is denied`,
      report,
    );
}

/** The API server accepts a trailing dot, and it is the same name. */
function externalNameItem(matcher: Matcher): Item<string> {
  const listed = matcherItem({ ...matcher, negate: false });
  const isListed = (name: string): boolean =>
    listed.matches(name) || (name.endsWith(".") && listed.matches(name.slice(0, -1)));
  return { text: matcherItem(matcher).text, matches: (name) => isListed(name) !== (matcher.negate ?? false) };
}

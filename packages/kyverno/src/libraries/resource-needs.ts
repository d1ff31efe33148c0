import { type Call, type Expr, walk } from "@pratique/cel";
import {
  builtInResources,
  type ClusterNeed,
  isDnsLabel,
  SUBJECT_ACCESS_REVIEW_KIND,
  toGroupVersionKind,
} from "@pratique/core";
import { confineNeed } from "../confinement.js";
import type { Policy } from "../policy.js";

const UNKNOWN =
  "the resource that it reads is known only at run time, so `pratique build` cannot grant the right; write its apiVersion and plural as plain strings, or grant the right yourself";

/** The least that a policy's `resource` calls must be allowed, as far as their arguments are written out. */
export function resourceNeeds(policy: Policy, warn: (path: string, message: string) => void): ClusterNeed[] {
  const needs = new Map<string, ClusterNeed>();
  for (const [path, { root }] of policy.compiler.programs) {
    walk(root, (expr) => {
      const verb = expr.kind === "call" ? /^resource\.(get|list|post)$/.exec(expr.name.toLowerCase())?.[1] : undefined;
      if (!verb) return;
      const need =
        verb === "post" ? { kind: SUBJECT_ACCESS_REVIEW_KIND, verbs: ["create"] } : needOf(expr as Call, verb, policy);
      if (need) needs.set(JSON.stringify(need), need);
      else warn(path, UNKNOWN);
    });
  }
  return [...needs.values()];
}

function needOf({ args }: Call, verb: string, policy: Policy): ClusterNeed | undefined {
  const [first, ...rest] = args.map((arg) => resolved(arg, policy));
  const target =
    first?.kind === "call" && first.name.toLowerCase() === "resource.togvr"
      ? byKind(...first.args.map((arg) => textOf(resolved(arg, policy))))
      : byPlural(textOf(first), textOf(rest.shift()));
  if (!target) return undefined;

  const namespace = policy.namespace ?? textOf(rest.shift());
  const name = verb === "get" ? textOf(rest[0]) : undefined;
  const builtIn = builtInResources.find(({ group, kind }) => group === target.kind.group && kind === target.kind.kind);
  // To list a whole cluster's objects in each request would cost far more than to watch them.
  if (builtIn && verb === "list" && namespace === "") return { ...target, cached: true };
  const need = { ...target, verbs: [verb], ...(name && { resourceNames: [name] }) };
  // A Role grants nothing for a kind that is cluster-scoped, and only a twin is sure not to read one.
  const isInOne = namespace !== undefined && isDnsLabel(namespace) && builtIn?.namespaced !== false;
  return confineNeed(policy.namespace, isInOne ? { ...need, namespaces: [namespace] } : need);
}

type Target = Pick<ClusterNeed, "kind" | "resource">;

function byKind(apiVersion?: string, kind?: string): Target | undefined {
  return apiVersion && kind && !(apiVersion + kind).includes("*")
    ? { kind: toGroupVersionKind(apiVersion, kind) }
    : undefined;
}

/** A subresource is read through its object. A wildcard would grant more than any call can read. */
function byPlural(apiVersion?: string, path?: string): Target | undefined {
  const resource = path?.replace(/\/.*/, "");
  if (!apiVersion || !resource || (apiVersion + resource).includes("*")) return undefined;
  const { group, version } = toGroupVersionKind(apiVersion, "");
  const kind = builtInResources.find((one) => one.group === group && one.resource === resource)?.kind ?? resource;
  return { kind: { group, version, kind }, resource };
}

/** What `variables.name` stands for. */
function resolved(given: Expr, { variables }: Policy): Expr {
  let expr = given;
  // A variable that is defined twice can lead back to itself.
  for (let left = variables.size; left > 0; left--) {
    if (expr.kind !== "select" || expr.operand.kind !== "identifier" || expr.operand.name !== "variables") break;
    expr = variables.get(expr.field)?.root ?? expr;
  }
  return expr;
}

function textOf(expr: Expr | undefined): string | undefined {
  return expr?.kind === "literal" && typeof expr.value === "string" ? expr.value : undefined;
}

import { walk } from "@pratique/cel";
import { type AccessAttributes, type ClusterNeed, type ClusterView, guessPlural } from "@pratique/core";
import { namedByPlural, namedByRules, needsOn, READ } from "../background/needs.js";
import { isAmong, ObjectKinds } from "../background/object-kinds.js";
import type { Policy } from "../policy.js";
import type { StoredPolicy } from "./stored-policy.js";

export type Right = NonNullable<AccessAttributes["resourceAttributes"]>;

const RBAC = "rbac.authorization.k8s.io";
const SECRETS = { group: "", kind: "Secret", resource: "secrets" };

/** The access reviews that tell whether someone may do all that the needs name. */
export async function questionsFor(
  needs: readonly ClusterNeed[],
  cluster: ClusterView,
  ownNamespace?: string,
): Promise<Right[]> {
  const questions = new Map<string, Right>();
  for (const {
    kind,
    subresource,
    cached,
    indexes,
    verbs = [],
    inOwnNamespace,
    namespaces = [inOwnNamespace ? ownNamespace : undefined],
    resourceNames = [undefined],
    ...need
  } of needs) {
    const resource = need.resource ?? (await cluster.resourceOf(kind))?.resource ?? guessPlural(kind.kind);
    for (const verb of [...(cached === true || indexes?.length ? READ : []), ...verbs])
      for (const namespace of namespaces)
        for (const name of resourceNames) {
          const question = { verb, group: kind.group, resource, subresource, namespace, name };
          questions.set(JSON.stringify(question), question);
        }
  }
  return [...questions.values()];
}

/** `get, create networkpolicies.networking.k8s.io in shop; list secrets`. */
export function describeRights(questions: readonly Right[]): string {
  const verbs = new Map<string, string[]>();
  for (const { verb, group, resource, subresource, name, namespace } of questions) {
    const what = [
      resource,
      group && `.${group}`,
      subresource && `/${subresource}`,
      name && ` named ${name}`,
      namespace && ` in ${namespace}`,
    ].join("");
    verbs.set(what, [...(verbs.get(what) ?? []), verb]);
  }
  return [...verbs].map(([what, those]) => `${those.join(", ")} ${what}`).join("; ");
}

/**
 * What the author of a namespaced policy must be allowed. The policy acts with Pratique's rights, and would otherwise
 * let them read a Secret, or change a Pod, that RBAC keeps from them.
 */
export function authorNeeds({ plugins, policies }: StoredPolicy, namespace: string): ClusterNeed[] {
  const own = plugins
    .flatMap(({ needs = [] }) => needs)
    .filter(({ namespaces, kind }) => namespaces && kind.group !== "authorization.k8s.io");
  const matched = policies.flatMap(({ constraints }) => namedByRules(constraints));
  const needs = [
    ...own,
    ...policies.flatMap(lookupsOf),
    ...(isAmong(matched, SECRETS) ? needsOn([namedByPlural("", "v1", "secrets")], ["get"]) : []),
    ...(plugins.some(({ mutators }) => mutators?.length) ? policies.flatMap(mutationNeeds) : []),
  ];
  // The API server checks the rights that a role gives against Pratique's, and not the author's.
  const written = needs.filter(({ verbs = [] }) => verbs.some((verb) => ["create", "update", "patch"].includes(verb)));
  const writes = (kind: string): boolean => isAmong(written, { group: RBAC, kind, resource: guessPlural(kind) });
  const roles = ["roles", "clusterroles"].map((resource) => namedByPlural(RBAC, "v1", resource));
  return [
    ...needs,
    ...(writes("Role") ? needsOn(roles.slice(0, 1), ["escalate"]) : []),
    ...(writes("RoleBinding") ? needsOn(roles, ["bind"]) : []),
  ].map((need) => ({ ...need, namespaces: [namespace] }));
}

/** To change a Pod that is being created, or its ephemeral containers, is more than `update` on Pods allows. */
function mutationNeeds({ constraints }: Policy): ClusterNeed[] {
  return (constraints.resourceRules ?? []).flatMap((rule) => {
    const creates = rule.operations.some((operation) => operation === "CREATE" || operation === "*");
    return rule.resources.flatMap((pattern) => {
      const [, subresource] = pattern.split("/");
      const verbs = creates && !subresource ? ["create", "update"] : ["update"];
      const named = namedByRules({ resourceRules: [{ ...rule, resources: [pattern] }] });
      return named.map((one) => ({ ...one, subresource, verbs }));
    });
  });
}

/** A lookup whose resource is not written out could be of any. */
function lookupsOf(policy: Policy): ClusterNeed[] {
  const kinds = new ObjectKinds(policy);
  const needs: ClusterNeed[] = [];
  for (const { root } of policy.compiler.programs.values()) {
    walk(root, (expr) => {
      const verb = expr.kind === "call" ? /^resource\.(get|list)$/.exec(expr.name.toLowerCase())?.[1] : undefined;
      if (verb && expr.kind === "call")
        needs.push(...needsOn([kinds.readBy(expr.args) ?? namedByPlural("*", "*", "*")], [verb]));
    });
  }
  return needs;
}

import {
  type AdmissionRequest,
  type ApiResource,
  chooseExceptions,
  type KubeObject,
  listOf,
  type MatchResources,
  type Operation,
  requestFor,
} from "@pratique/core";
import { explainMismatch, namespaceOf } from "@pratique/matcher";
import { fieldsOf, type Policy } from "../policy.js";
import type { Subject } from "../scope.js";
import type { Surroundings } from "./policy.js";
import { isProtectedNamespace } from "./protection.js";

/** A policy applies and has a `subject` to be evaluated on, or it is `skipped`. */
export type Selection = { subject: Subject; skipped?: undefined } | { skipped: string; isExcused: boolean };

/** A stored object as a request of no user's. */
export function storedRequest(resource: ApiResource, object: KubeObject, operation: Operation): AdmissionRequest {
  const request = requestFor({ uid: object.metadata?.uid ?? "", resource, object, oldObject: null, user: {} });
  return { ...request, operation, options: null };
}

/** For stored objects, which no operation is being done to. A subresource then only says how they are written. */
export function forStoredObjects(constraints: MatchResources): MatchResources {
  const { resourceRules = [], excludeResourceRules = [] } = constraints;
  const operations = ["*"] as const;
  return {
    ...constraints,
    resourceRules: resourceRules.map((rule) => ({
      ...rule,
      operations,
      // It may not have been checked yet.
      resources: [...new Set(listOf(rule.resources).map((one) => String(one).replace(/\/.*/, "")))],
    })),
    excludeResourceRules: excludeResourceRules.map((rule) => ({ ...rule, operations })),
  };
}

/** Applies the constraints and the exceptions. Throws if either cannot be evaluated, so that nothing is written on a guess. */
export async function select(
  policy: Policy,
  constraints: MatchResources,
  request: AdmissionRequest,
  surroundings: Surroundings,
): Promise<Selection> {
  const { cluster, log, clock, signal, definitions } = surroundings;
  if (isProtectedNamespace(namespaceOf(request), surroundings))
    return { skipped: `Pratique leaves the namespace ${namespaceOf(request)} alone`, isExcused: true };
  const { match, name } = fieldsOf(policy, constraints);
  const mismatch = await explainMismatch(match, request, cluster);
  if (mismatch instanceof Error) throw mismatch;
  if (mismatch !== undefined) return { skipped: mismatch, isExcused: false };

  const found = [];
  for (const source of surroundings.exceptionSources?.() ?? [])
    found.push(...(await source.lookupFor(request, { cluster, log, isStrict: true })(nameOf(policy, name))));
  const { overall, allowances } = chooseExceptions(found, request, clock.now());
  if (overall) return { skipped: `the exception ${overall.name} applies`, isExcused: true };
  const context: Subject["context"] = { cluster, signal, allowances };
  return { subject: { request, context, definitions, clock } };
}

const names = new WeakMap<Policy, { id: string; name: string }>();

/** Sources of exceptions remember their answers by this object. */
function nameOf(policy: Policy, name: string): { id: string; name: string } {
  const known = names.get(policy) ?? { id: policy.id, name };
  names.set(policy, known);
  return known;
}

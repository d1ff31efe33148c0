import { toJson } from "@pratique/cel";
import { asValue, CONDITIONS_UNMET, Definitions, failureOf } from "@pratique/cel-policy";
import {
  addressOf,
  type AdmissionRequest,
  type ApiResource,
  InputError,
  isRecord,
  jsonEqual,
  type KubeObject,
  NAMESPACE_KIND,
  type ObjectAddress,
} from "@pratique/core";
import { applyMutations } from "../../mutation.js";
import { withScope } from "../../scope.js";
import { isAmong } from "../object-kinds.js";
import type { Plan, Surroundings } from "../policy.js";
import { writeFault } from "../protection.js";
import { knownResources } from "../resources.js";
import { select, storedRequest } from "../selection.js";
import type { ExistingPolicy } from "./read.js";

/** Whether a request sets a policy off. `targets` are those of its expression, if it has one. */
export async function testTrigger(
  policy: ExistingPolicy,
  request: AdmissionRequest,
  surroundings: Surroundings,
): Promise<{ skipped?: string; targets?: ObjectAddress[] }> {
  const selection = await select(policy, policy.constraints, request, surroundings);
  if (selection.skipped !== undefined) return selection;
  return withScope(policy, selection.subject, (scope) => {
    const applies = scope.test(policy.conditions);
    if (typeof applies === "string") throw new InputError(applies);
    if (!applies) return { skipped: CONDITIONS_UNMET };
    const program = policy.targetExpression;
    if (!program) return {};
    // On DELETE too, the expression finds the trigger here.
    if (!request.object) {
      scope.set("object", asValue(request.oldObject));
      scope.forgetVariables();
    }
    const { value, error } = scope.evaluate(program);
    if (error !== undefined) throw new InputError(failureOf(program, error));
    const found = toJson(value, scope.lookups.meter);
    const objects: unknown[] = isRecord(found) && Array.isArray(found.items) ? found.items : [found].flat();
    if (!objects.every(isRecord))
      throw new InputError("spec.targetMatchConstraints.expression must give an object or a list of them");
    return { targets: objects.filter(({ metadata }) => metadata).map((object) => addressOf(object)) };
  });
}

/** The resource of a target that an expression gave. An expression can make up any address, so it is checked before it is read. */
export async function resourceOfTarget(
  policy: ExistingPolicy,
  address: ObjectAddress,
  surroundings: Surroundings,
): Promise<ApiResource> {
  const { kind, name, namespace } = address;
  const resource = await surroundings.cluster.resourceOf(kind);
  if (!resource) throw new InputError(`cannot change ${kind.kind} ${name}: the cluster does not serve that kind`);
  const isUnnamed = policy.namespace !== undefined && !isAmong(policy.targetKinds, resource);
  const fault =
    writeFault(policy.namespace, resource, { metadata: { namespace } }, surroundings) ??
    (isUnnamed ? "the policy does not name that kind" : undefined);
  if (fault) throw new InputError(`cannot change ${kind.kind} ${name}: ${fault}`);
  return resource;
}

/** A stored object as the policy would leave it. Undefined if that is as it is. */
export async function mutateTarget(
  policy: ExistingPolicy,
  [resource, target]: [ApiResource, KubeObject],
  trigger: AdmissionRequest | undefined,
  surroundings: Surroundings,
): Promise<KubeObject | undefined> {
  if (target.metadata?.deletionTimestamp || writeFault(policy.namespace, resource, target, surroundings))
    return undefined;
  const own = storedRequest(resource, target, "UPDATE");
  const selection = await select(policy, policy.targetConstraints, own, surroundings);
  if (selection.skipped !== undefined) return undefined;
  const subject = { ...selection.subject, request: trigger ?? own, definitions: undefined };
  const mutated = await withScope(policy, subject, (scope) => {
    const { namespace } = target.metadata ?? {};
    scope.set("object", asValue(target));
    if (trigger && policy.reads.has("namespaceObject"))
      scope.set("namespaceObject", asValue(namespace ? scope.lookups.get(NAMESPACE_KIND, namespace) : null));
    const applies = scope.test(policy.targetConditions);
    if (typeof applies === "string") throw new InputError(applies);
    return applies ? applyMutations(policy, target, scope, surroundings.definitions ?? new Definitions([])) : target;
  });
  if (!jsonEqual(addressOf(mutated), addressOf(target)))
    throw new InputError("a mutation cannot change an object's kind, name or namespace");
  return jsonEqual(mutated, target) ? undefined : mutated;
}

/** Whether the targets and their mutations are the same whichever request sets the policy off. */
export const ignoresTrigger = ({ targetExpression, reads }: ExistingPolicy): boolean =>
  !targetExpression && !reads.has("request") && !reads.has("oldObject");

/** What a request would have the policy change. `shown` holds the targets that an earlier plan has covered for good. */
export async function planMutations(
  policy: ExistingPolicy,
  request: AdmissionRequest,
  surroundings: Surroundings,
  shown: WeakSet<object>,
): Promise<Plan> {
  const { cluster } = surroundings;
  const { skipped, targets } = await testTrigger(policy, request, surroundings);
  if (skipped !== undefined) return { skipped, changes: [] };
  const found: [ApiResource, KubeObject][] = [];
  for (const address of targets ?? []) {
    const resource = await resourceOfTarget(policy, address, surroundings);
    const target = await cluster.get(resource, address.name, address.namespace);
    if (target) found.push([resource, target]);
  }
  for (const resource of targets ? [] : knownResources(cluster, policy.targetConstraints, policy.namespace))
    for (const target of await (cluster.admitted ?? cluster).list(resource, policy.namespace))
      if (!shown.has(target)) found.push([resource, target]);

  const changes: Plan["changes"] = [];
  for (const [resource, before] of found) {
    if (ignoresTrigger(policy)) shown.add(before);
    const object = await mutateTarget(policy, [resource, before], request, surroundings);
    if (object) changes.push({ object, before });
  }
  return { changes };
}

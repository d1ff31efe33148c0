import { toJson } from "@pratique/cel";
import { CONDITIONS_UNMET, failureOf } from "@pratique/cel-policy";
import {
  type AdmissionRequest,
  guessPlural,
  InputError,
  isRecord,
  type Json,
  type KubeObject,
  kindOf,
  placeIn,
} from "@pratique/core";
import { type Scope, withScope } from "../../scope.js";
import { isAmong } from "../object-kinds.js";
import type { Plan, Surroundings } from "../policy.js";
import { writeFault } from "../protection.js";
import { select } from "../selection.js";
import { applicationsIn } from "./generator.js";
import { generationLabels, isGenerationLabel, SOURCE_UID } from "./labels.js";
import type { GeneratingPolicy } from "./read.js";
import { render } from "./template.js";

const MAX_OUTPUTS = 1000;

export interface Generation extends Plan {
  /** It is skipped for a reason that says nothing about what it has generated before. */
  isExcused?: boolean;
}

/** The objects that a request makes a policy generate, as they are to be stored. */
export async function generate(
  policy: GeneratingPolicy,
  request: AdmissionRequest,
  surroundings: Surroundings,
): Promise<Generation> {
  const selection = await select(policy, policy.constraints, request, surroundings);
  if (selection.skipped !== undefined) return { ...selection, changes: [] };
  const given = await withScope(policy, selection.subject, (scope) => evaluate(policy, scope));
  if (!given) return { skipped: CONDITIONS_UNMET, changes: [] };
  if (given.length > MAX_OUTPUTS) throw new InputError(`one trigger may generate at most ${MAX_OUTPUTS} objects`);

  const labels = generationLabels(policy, request.object ?? request.oldObject ?? {});
  const changes = [];
  for (const [namespace, object] of given)
    changes.push({ object: await toOutput(policy, object, namespace, labels, surroundings) });
  return { changes };
}

/** Each object with the namespace that it is to go to. Undefined if the conditions do not hold. */
function evaluate(policy: GeneratingPolicy, scope: Scope): [string, KubeObject][] | undefined {
  const applies = scope.test(policy.conditions);
  if (typeof applies === "string") throw new InputError(applies);
  if (!applies) return undefined;
  const given: [string, KubeObject][] = [];
  for (const entry of policy.entries) {
    if ("documents" in entry) {
      for (const object of objectsIn(render(entry, scope)))
        given.push([object.metadata?.namespace || (policy.namespace ?? ""), object]);
      continue;
    }
    const { error } = scope.evaluate(entry);
    if (error !== undefined) throw new InputError(failureOf(entry, error));
  }
  for (const { namespace, objects } of applicationsIn(scope))
    for (const object of objectsIn(toJson(objects, scope.lookups.meter) as Json[])) given.push([namespace, object]);
  return given;
}

/** Lists are expanded. */
function objectsIn(values: readonly unknown[]): KubeObject[] {
  return values.flatMap((value): KubeObject[] => {
    if (isRecord(value) && Array.isArray(value.items)) return objectsIn(value.items);
    const { apiVersion, kind, metadata } = isRecord(value) ? value : {};
    if ([apiVersion, kind, isRecord(metadata) && metadata.name].every((one) => typeof one === "string" && one !== ""))
      return [value as KubeObject];
    throw new InputError("an object to generate must have an apiVersion, a kind and a metadata.name");
  });
}

async function toOutput(
  policy: GeneratingPolicy,
  given: KubeObject,
  namespace: string,
  ownLabels: Record<string, string>,
  surroundings: Surroundings,
): Promise<KubeObject> {
  const kind = kindOf(given);
  const assumed = { ...kind, resource: guessPlural(kind.kind), namespaced: namespace !== "", subresources: [] };
  const resource = (await surroundings.cluster.resourceOf(kind)) ?? assumed;
  const {
    uid,
    resourceVersion,
    creationTimestamp,
    deletionTimestamp,
    deletionGracePeriodSeconds,
    generation,
    managedFields,
    ownerReferences,
    namespace: from,
    ...kept
  } = given.metadata ?? {};
  // The garbage collector would take an object whose owner is not in its namespace.
  const keepsOwners = ownerReferences !== undefined && (!from || from === namespace);
  const labels = {
    ...Object.fromEntries(Object.entries(kept.labels ?? {}).filter(([key]) => !isGenerationLabel(key))),
    ...ownLabels,
    ...(uid && resourceVersion && { [SOURCE_UID]: uid }),
  };
  const output = placeIn(
    namespace,
    { ...given, metadata: { ...kept, labels, ...(keepsOwners && { ownerReferences }) } },
    resource,
  );

  // Its author's rights were checked for the kinds that its text names, and for no others.
  const isUnnamed = policy.namespace !== undefined && !isAmong(policy.outputKinds, resource);
  const fault =
    resource.namespaced && !namespace
      ? "it needs a namespace"
      : (writeFault(policy.namespace, resource, output, surroundings) ??
        (isUnnamed ? "the policy does not name that kind" : undefined));
  if (fault) throw new InputError(`cannot generate ${kind.kind} ${kept.name ?? ""}: ${fault}`);
  return output;
}

import type { Program } from "@pratique/cel";
import { checkMatchResources, readConditions } from "@pratique/cel-policy";
import type { ClusterNeed, MatchResources } from "@pratique/core";
import { violations } from "@pratique/schema/fields";
import { confineNeed } from "../../confinement.js";
import type { Compiled, Document } from "../../kind.js";
import type { MutatingPolicy, MutatingSpec } from "../../kinds/mutating.js";
import { namedByRules, type NamedKind, needsOn, READ } from "../needs.js";
import { ObjectKinds, type Origin } from "../object-kinds.js";
import { compileWork } from "../policy.js";
import { forStoredObjects } from "../selection.js";

/** A MutatingPolicy with `mutateExisting`. */
export interface ExistingPolicy extends MutatingPolicy {
  /** Gives the targets. Without it, they are all that fit `targetConstraints`. */
  targetExpression: Program | undefined;
  targetConstraints: MatchResources;
  targetConditions: readonly Program[];
  /** Those that its text names, each with the subresource through which it is written. */
  targetKinds: readonly NamedKind[];
  skipsOwnWrites: boolean;
}

const ANY_VALUE = {};
const EVERYTHING: MatchResources = {
  resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["*"] }],
};

export function readMutateExisting(
  { spec, object, readContext }: Document<MutatingSpec>,
  mutating: MutatingPolicy,
): Compiled {
  const { compiler, namespace } = mutating;
  const path = "spec.targetMatchConstraints";
  const { expression, ...given } = spec.targetMatchConstraints ?? {};
  const hasRules = Boolean(given.resourceRules?.length);
  checkMatchResources(forStoredObjects(given), path, readContext);
  const targetExpression = expression ? compiler.compile(ANY_VALUE, expression, `${path}.expression`) : undefined;
  const own = hasRules ? given : expression ? { ...given, ...EVERYTHING } : undefined;
  const conditions = readConditions(
    spec.targetMatchConditions ?? [],
    "spec.targetMatchConditions",
    compiler,
    readContext,
  );

  const origins: Origin[] =
    targetExpression && !hasRules
      ? new ObjectKinds(mutating).of(targetExpression.root)
      : namedByRules(own ?? mutating.constraints);
  if (origins.includes(undefined)) {
    const message = `the kind of its targets is not written out; name it in ${path}.resourceRules`;
    if (namespace === undefined) readContext.warnings.push({ path: `${path}.expression`, message });
    else readContext.report(violations.forbidden(`${path}.expression`, message));
  }
  const policy: ExistingPolicy = {
    ...mutating,
    targetExpression,
    targetConstraints: forStoredObjects(own ?? mutating.constraints),
    // What the conditions keep from a request must not be done to the stored object a moment later.
    targetConditions: own || conditions.length > 0 ? conditions : mutating.conditions,
    targetKinds: origins.filter((origin) => origin !== undefined),
    skipsOwnWrites: spec.evaluation?.skipBackgroundRequests !== false,
  };
  const shown = new WeakSet<object>();
  return compileWork(
    policy,
    object,
    {
      action: "mutate",
      hasTriggers: policy.evaluation.admission,
      needs: needsOf(policy),
      plan: async (request, surroundings) =>
        (await import("./evaluate.js")).planMutations(policy, request, surroundings, shown),
      run: async (setting) => (await import("./controller.js")).runMutating(policy, setting),
    },
    `${policy.id}/existing`,
  );
}

function needsOf({ constraints, targetKinds, targetExpression, namespace, evaluation }: ExistingPolicy): ClusterNeed[] {
  return [
    ...(evaluation.admission ? needsOn(namedByRules(constraints), READ, namespace) : []),
    ...(!evaluation.admission && targetExpression ? needsOn(namedByRules(constraints), ["list"], namespace) : []),
    ...needsOn(targetKinds, ["get", "list"], namespace),
    ...targetKinds.map(({ kind, resource, subresource }) =>
      confineNeed(namespace, { kind, resource, subresource, verbs: ["update"] }),
    ),
  ];
}

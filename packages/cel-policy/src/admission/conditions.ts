import type { Program } from "@pratique/cel";
import type { KubeObject } from "@pratique/core";
import { CONDITIONS_BUDGET, failureOf, OUT_OF_BUDGET, Scope } from "../expressions/scope.js";
import type { CelPolicy } from "../model.js";
import { inputsOf, type Subject } from "./inputs.js";
import type { Lookups } from "./lookups.js";

export const CONDITIONS_UNMET = "its matchConditions do not hold";

/** Whether all of a policy's `matchConditions` hold, or why that is not known. One that is false outweighs errors. */
export function testConditions(
  policy: CelPolicy,
  subject: Subject,
  params: KubeObject | null,
  lookups: Lookups,
): boolean | string {
  if (policy.conditions.length === 0) return true;
  return lookups.once(policy.conditions, () => evaluateAll(policy, subject, params, lookups));
}

function evaluateAll(
  policy: CelPolicy,
  subject: Subject,
  params: KubeObject | null,
  lookups: Lookups,
): boolean | string {
  // Conditions see the resource that the client asked for, and in Kubernetes' own policies no namespace.
  const resource = lookups.request.requestResource ?? lookups.request.resource;
  const inputs = inputsOf(
    policy,
    { ...subject, resource },
    params,
    lookups,
    policy.conditionsSeeNamespace ? undefined : null,
  );
  const scope = new Scope(inputs, policy, CONDITIONS_BUDGET, lookups);

  let holds = true;
  const failures: string[] = [];
  // All are evaluated, since those after a false one can still use up the budget.
  for (const program of policy.conditions) {
    const { value, error } = scope.evaluate(program);
    if (scope.isExhausted) return OUT_OF_BUDGET;
    if (lookups.trace && value !== true) noteUnmet(program, scope, lookups);
    if (value === false) holds = false;
    else if (error !== undefined) failures.push(failureOf(program, error));
  }
  if (!holds || failures.length === 0) return holds;
  const distinct = [...new Set(failures)];
  return distinct.length === 1 ? distinct.join() : `[${distinct.join(", ")}]`;
}

function noteUnmet(program: Program, scope: Scope, lookups: Lookups): void {
  lookups.once(program, ({ trace }) => trace?.note(`condition not met: ${scope.explain(program)}`));
}

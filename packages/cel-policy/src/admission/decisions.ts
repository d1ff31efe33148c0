import { COST_LIMIT, type Evaluation, type Variables } from "@pratique/cel";
import type { KubeObject } from "@pratique/core";
import { BUDGET, failureOf, OUT_OF_BUDGET, Scope } from "../expressions/scope.js";
import type { Validation, Validations } from "../model.js";
import { testConditions } from "./conditions.js";
import { inputsOf, type Subject, withoutAuthorizer } from "./inputs.js";
import type { Lookups } from "./lookups.js";

const MAX_MESSAGE_BYTES = 5 * 1024;
const MAX_ANNOTATION_LENGTH = 10 * 1024;

/**
 * What evaluation found, before a binding's actions and the `failurePolicy` say what is done about it.
 * - `violation`: a validation is false.
 * - `failure`: it is not known whether one is.
 * - `fault`: a failure that denies whatever the binding's actions are.
 * - `annotation`: something for the audit log.
 */
export interface Decision {
  type: "violation" | "failure" | "fault" | "annotation";
  message: string;
  code?: number;
}

const failure = (message: string): Decision => ({ type: "failure", message });

/** Evaluates a validating policy with one of its params. Undefined if its conditions do not hold. */
export function decide(
  policy: Validations,
  subject: Subject,
  params: KubeObject | null,
  lookups: Lookups,
): Decision[] | undefined {
  const applies = testConditions(policy, subject, params, lookups);
  if (applies !== true) return applies === false ? undefined : [failure(applies)];
  return validate(policy, inputsOf(policy, subject, params, lookups), lookups);
}

function validate(policy: Validations, inputs: Variables, lookups: Lookups): Decision[] {
  const scope = new Scope(inputs, policy, BUDGET, lookups);
  const results = policy.validations.map(({ program }) => scope.evaluate(program));
  if (scope.isExhausted) return [failure(OUT_OF_BUDGET)];

  const decisions = explain(policy, results, inputs, scope.remaining, lookups);
  if (lookups.trace) {
    const failed = policy.validations.filter((_, i) => results[i]?.value !== true);
    for (const { program } of failed) lookups.trace.note(`failed: ${scope.explain(program)}`);
  }
  if (policy.annotations.length === 0) return decisions;
  const annotations = annotate(policy, inputs, lookups);
  return annotations ? [...decisions, ...annotations] : [failure(OUT_OF_BUDGET)];
}

function explain(
  policy: Validations,
  results: Evaluation[],
  inputs: Variables,
  budget: number,
  lookups: Lookups,
): Decision[] {
  // The API server evaluates every message. Those of validations that hold matter only if they could use up the budget.
  let mostCost = policy.variableNames.length * COST_LIMIT;
  for (const { messageProgram } of policy.validations) if (messageProgram) mostCost += COST_LIMIT;

  if (mostCost <= budget && results.every(({ value }) => value === true)) return [];

  let scope: Scope | undefined;
  const messages = policy.validations.map(({ messageProgram }, i) => {
    if (!messageProgram || (results[i]?.value !== false && mostCost <= budget)) return undefined;
    return (scope ??= new Scope(withoutAuthorizer(inputs), policy, budget, lookups)).evaluate(messageProgram).value;
  });

  const decisions: Decision[] = [];
  results.forEach(({ value, error }, i) => {
    const { program, message, code } = policy.validations[i] as Validation;
    if (error !== undefined) decisions.push(failure(failureOf(program, error)));
    else if (scope?.isExhausted) decisions.push(failure(`failed messageExpression: ${OUT_OF_BUDGET}`));
    else if (value !== true) decisions.push({ type: "violation", message: usable(messages[i]) || message, code });
  });
  return decisions;
}

function usable(message: unknown): string {
  const text = typeof message === "string" ? message.trim() : "";
  const isTooLong = text.length * 3 > MAX_MESSAGE_BYTES && Buffer.byteLength(text) > MAX_MESSAGE_BYTES;
  return isTooLong || text.includes("\n") ? "" : text;
}

/** Undefined if the budget runs out. */
function annotate(policy: Validations, inputs: Variables, lookups: Lookups): Decision[] | undefined {
  const scope = new Scope(withoutAuthorizer(inputs), policy, BUDGET, lookups);
  const decisions = policy.annotations.flatMap(({ key, program }): Decision[] => {
    const { value, error } = scope.evaluate(program);
    if (error !== undefined) return [{ type: "fault", message: failureOf(program, error) }];
    const text = typeof value === "string" ? value.trim().slice(0, MAX_ANNOTATION_LENGTH) : "";
    return text ? [{ type: "annotation", message: `${key}: ${text}` }] : [];
  });
  return scope.isExhausted ? undefined : decisions;
}

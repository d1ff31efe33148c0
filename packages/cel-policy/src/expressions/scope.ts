import {
  COST_LIMIT,
  ErrorValue,
  type Evaluation,
  explainResult,
  LazyObject,
  objectType,
  type ValueOrError,
  type Program,
  type Variables,
} from "@pratique/cel";
import { isRecord } from "@pratique/core";
import type { Lookups, Progress } from "../admission/lookups.js";
import type { Expressions } from "../model.js";
import { VARIABLES_TYPE_NAME } from "./declarations.js";

/** For the validations of one binding and param, for their audit annotations, and for each mutation. */
export const BUDGET = 10_000_000;
export const CONDITIONS_BUDGET = 2_500_000;
export const OUT_OF_BUDGET =
  "validation failed due to running out of cost budget, no further validation rules will be run";

const VARIABLES = objectType(VARIABLES_TYPE_NAME, {});

/** Expressions that are evaluated together. They share a budget, and each of `variables` is computed once for all. */
export class Scope {
  readonly #values: Variables;
  /** Set if an evaluation may have to wait. */
  readonly #progress: Progress | undefined;
  #evaluations = 0;

  constructor(
    inputs: Variables,
    private readonly policy: Expressions,
    /** Once this is negative, no result of the scope counts. */
    public remaining: number,
    private readonly lookups: Lookups,
  ) {
    this.#progress = inputs.authorizer ? lookups.progress : undefined;
    this.#values = policy.reads.has("variables") ? this.#withVariables(inputs) : inputs;
  }

  /** Field by field, since a spread followed by a new key takes V8 longer than most expressions do. */
  #withVariables(inputs: Variables): Variables {
    const { object, oldObject, params, request, namespaceObject, authorizer } = inputs;
    const variables = new LazyObject(VARIABLES, this.policy.variableNames, (name) => this.#compute(name));
    const values = { object, oldObject, params, request, namespaceObject, variables };
    return authorizer ? { ...inputs, variables } : values;
  }

  get isExhausted(): boolean {
    return this.remaining < 0;
  }

  evaluate(program: Program): Evaluation {
    return this.#progress ? this.#evaluateOnce(this.#evaluations++, program) : this.#run(program);
  }

  #evaluateOnce(key: number | string, program: Program): Evaluation {
    const work = (): { evaluation: Evaluation; remaining: number } => ({
      evaluation: this.#run(program),
      remaining: this.remaining,
    });
    const { evaluation, remaining } = this.lookups.once(key, work, this.#progress);
    // A variable may have been paid for already, with the finished expression that first read it.
    this.remaining = Math.min(this.remaining, remaining);
    return evaluation;
  }

  #run(program: Program): Evaluation {
    if (this.isExhausted) return { error: OUT_OF_BUDGET, cancelled: true, cost: 0 };
    const evaluation = program.evaluate(this.#values, { meter: this.lookups.meter });
    // An evaluation that was cut short counts in full.
    this.remaining -= evaluation.cancelled ? Math.max(evaluation.cost, COST_LIMIT) : evaluation.cost;
    return evaluation;
  }

  explain(program: Program): string {
    return explainExpression(program, this.#values, this.policy);
  }

  #compute(name: string): ValueOrError {
    const program = this.policy.variables.get(name) as Program;
    const { value, error } = this.#progress ? this.#evaluateOnce(name, program) : this.#run(program);
    return error === undefined ? value : new ErrorValue(`composited variable "${name}" fails to evaluate: ${error}`);
  }
}

/** The values that decided an expression's result, and those behind each variable among them. */
export function explainExpression(program: Program, values: Variables, { variables }: Expressions): string {
  const lines = new Set(explainResult(program, values));
  // The set grows as it is walked, and so takes in the variables that variables read.
  for (const line of lines) {
    const variable = variables.get(/^variables\.(\w+) /.exec(line)?.[1] ?? "");
    if (variable) for (const more of explainResult(variable, values)) lines.add(more);
  }
  const hidesParams = isRecord(values.params) && values.params.kind === "Secret";
  const shown = hidesParams ? ["(the values are masked, since the params are a Secret)"] : lines;
  return [program.source.trim().replace(/\s+/g, " "), ...shown].join("\n  ");
}

export function failureOf({ source }: Program, error: string): string {
  return `expression '${source}' resulted in error: ${error}`;
}

import {
  COST_LIMIT,
  ErrorValue,
  type Evaluation,
  LazyObject,
  objectType,
  type Outcome,
  type Program,
  type Variables,
} from "@pratique/cel";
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

  constructor(
    inputs: Variables,
    private readonly policy: Expressions,
    /** Once this is negative, no result of the scope counts. */
    public remaining: number,
  ) {
    const names = policy.reads.has("variables") && [...policy.variables.keys()];
    this.#values = names ? { ...inputs, variables: new LazyObject(VARIABLES, names, this.#compute) } : inputs;
  }

  get isExhausted(): boolean {
    return this.remaining < 0;
  }

  evaluate(program: Program): Evaluation {
    if (this.isExhausted) return { error: OUT_OF_BUDGET, cancelled: true, cost: 0 };
    const evaluation = program.evaluate(this.#values);
    // Work that has no price was cut short. It counts in full, or a policy could do it any number of times.
    this.remaining -= evaluation.cancelled ? Math.max(evaluation.cost, COST_LIMIT) : evaluation.cost;
    return evaluation;
  }

  readonly #compute = (name: string): Outcome => {
    const { value, error } = this.evaluate(this.policy.variables.get(name) as Program);
    return error === undefined ? value : new ErrorValue(`composited variable "${name}" fails to evaluate: ${error}`);
  };
}

export function failureOf({ source }: Program, error: string): string {
  return `expression '${source}' resulted in error: ${error}`;
}

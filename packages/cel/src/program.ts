import type { Declarations } from "./check/checker.js";
import { estimateCost, type MaxSizeAt } from "./estimate/estimator.js";
import type { Range } from "./estimate/range.js";
import { Frame, type Observer, type Variables } from "./evaluate/frame.js";
import { planProgram, type ProgramPlan } from "./evaluate/planner.js";
import { LimitExceeded, metered, spend, type WorkMeter } from "./meter.js";
import type { Expr } from "./syntax/ast.js";
import { DYN, type Type } from "./values/types.js";
import { ErrorValue, type Value } from "./values/value.js";

/** What the API server allows one evaluation to cost. */
export const COST_LIMIT = 1_000_000;

const STEPS_TO_START = 20;

export interface EvaluateOptions {
  /** By default `COST_LIMIT`. */
  costLimit?: number;
  /** Lets several evaluations share one limit on work. By default each has its own. */
  meter?: WorkMeter;
  /** Slows the evaluation, but changes neither its result nor its cost. */
  observe?: Observer;
}

/** `cancelled` is set when a limit ended the evaluation. */
export type Evaluation =
  | { value: Value; error?: undefined; cancelled?: undefined; cost: number }
  | { value?: undefined; error: string; cancelled: boolean; cost: number };

/** A compiled expression. It holds no state, so any number of evaluations may share it. */
export class Program {
  readonly resultType: Type;
  readonly #declarations: Declarations;
  readonly #plan: ProgramPlan;
  #observedPlan: ProgramPlan | undefined;

  constructor(
    readonly source: string,
    /** The checked tree. */
    readonly root: Expr,
    declarations: Declarations,
  ) {
    this.resultType = root.type ?? DYN;
    this.#declarations = declarations;
    this.#plan = planProgram(root, declarations, false);
  }

  /** CEL's errors are returned. Whatever the host's own code throws passes through. */
  evaluate(variables: Variables = {}, options?: EvaluateOptions): Evaluation {
    const observe = options?.observe;
    const { root, places, steps } = observe
      ? (this.#observedPlan ??= planProgram(this.root, this.#declarations, true))
      : this.#plan;
    const frame = new Frame(variables, places, options?.costLimit ?? COST_LIMIT, observe);
    try {
      const value = metered(() => {
        spend(STEPS_TO_START + steps);
        return root.run(frame);
      }, options?.meter);
      frame.charge(0);
      const { cost } = frame;
      return value instanceof ErrorValue ? { error: value.message, cancelled: false, cost } : { value, cost };
    } catch (error) {
      if (!(error instanceof LimitExceeded)) throw error;
      return { error: error.message, cancelled: true, cost: frame.cost };
    }
  }

  /** The least and the most that an evaluation can cost, as the API server estimates it. */
  estimateCost(maxSizeAt: MaxSizeAt = () => undefined): Range {
    return estimateCost(this.root, maxSizeAt);
  }
}

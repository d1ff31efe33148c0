import type { Declarations } from "./check/checker.js";
import { estimateCost, type MaxSizeAt } from "./estimate/estimator.js";
import type { Range } from "./estimate/range.js";
import { Frame, type Observer, type Run, type Variables } from "./evaluate/frame.js";
import { planProgram } from "./evaluate/planner.js";
import { LimitExceeded, metered } from "./meter.js";
import type { Expr } from "./syntax/ast.js";
import { DYN, type Type } from "./values/types.js";
import { ErrorValue, type Outcome, type Value } from "./values/value.js";

/** What the API server allows one evaluation to cost. */
export const COST_LIMIT = 1_000_000;

export interface EvaluateOptions {
  /** By default `COST_LIMIT`. */
  costLimit?: number;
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
  readonly #run: Run;
  #observedRun: Run | undefined;

  constructor(
    readonly source: string,
    /** The checked tree. */
    readonly root: Expr,
    declarations: Declarations,
  ) {
    this.resultType = root.type ?? DYN;
    this.#declarations = declarations;
    this.#run = this.#plan(false);
  }

  #plan(observed: boolean): Run {
    const run = planProgram(this.root, this.#declarations, observed);
    return (frame): Outcome => {
      const outcome = run(frame);
      frame.charge(0);
      return outcome;
    };
  }

  /** CEL's errors are returned. Whatever the host's own code throws passes through. */
  evaluate(variables: Variables = {}, options?: EvaluateOptions): Evaluation {
    const frame = new Frame(variables, options?.costLimit ?? COST_LIMIT, options?.observe);
    try {
      const value = metered(frame.observe ? (this.#observedRun ??= this.#plan(true)) : this.#run, frame);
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

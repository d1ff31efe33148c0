import { LimitExceeded } from "../meter.js";
import type { Expr } from "../syntax/ast.js";
import type { Outcome, Value } from "../values/value.js";

/** The values of an expression's variables, by name. One that is left out is an error where it is read. */
export type Variables = Readonly<Record<string, Outcome | undefined>>;

/** Is told the outcome of each part of an expression, every time that the part is evaluated. */
export type Observer = (expr: Expr, outcome: Outcome) => void;

/** The state of one evaluation. */
export class Frame {
  cost = 0;
  /** Loop variables and bindings, each at the place that the planner gave it. */
  readonly locals: (Outcome | undefined)[] = [];

  constructor(
    readonly variables: Variables,
    readonly limit: number,
    readonly observe: Observer | undefined,
  ) {}

  /** Small fixed costs are added to `cost` directly, and are noticed at the next charge. */
  charge(cost: number): void {
    if ((this.cost += cost) > this.limit) throw new LimitExceeded("operation cancelled: actual cost limit exceeded");
  }
}

export type Run = (frame: Frame) => Outcome;

/** A compiled node. */
export interface Plan {
  run: Run;
  /** Its value, if that is known already. */
  constant?: Value;
  /**
   * Set for a variable, a selection and a conditional: the same, less the unit that starting to resolve one costs.
   * The API server waives that unit in a conditional's branch and in an index.
   */
  resolve?: Run;
}

/** What the parts of the planner ask of it. */
export interface Planner {
  plan(expr: Expr): Plan;
  /** Plans with local variables in scope. They are at the place given and the ones after it. */
  withLocals<T>(names: readonly string[], inside: (place: number) => T): T;
  /** Refuses the whole program. */
  refuse(message: string): never;
}

export const constantPlan = (constant: Value): Plan => ({ run: () => constant, constant });

/** Computes now what needs no variable. */
export const runOnce = (run: Run): Outcome => run(new Frame({}, Infinity, undefined));

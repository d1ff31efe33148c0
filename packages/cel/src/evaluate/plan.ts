import type { Expr } from "../syntax/ast.js";
import type { ValueOrError, Value } from "../values/value.js";
import { Frame } from "./frame.js";

/**
 * A compiled node. It is one small object, where a closure would be two or three: between requests a program leaves
 * the processor's cache, so a server's time goes by how much memory an evaluation touches.
 */
export interface Plan {
  run(frame: Frame): ValueOrError;
  /** Its value, if that is known already. */
  readonly constant?: Value | undefined;
  /**
   * For a variable and a selection: the same, less the unit that starting to resolve one costs. The API server waives
   * that unit in a conditional's branch and in an index.
   */
  waived?(): Plan;
}

export const waived = (plan: Plan): Plan => plan.waived?.() ?? plan;

export class Constant implements Plan {
  constructor(readonly constant: Value) {}

  run(): Value {
    return this.constant;
  }
}

/** What the parts of the planner ask of it. */
export interface Planner {
  plan(expr: Expr): Plan;
  /** Plans with local variables in scope. They are at the place given and the ones after it. */
  withLocals<T>(names: readonly string[], inside: (place: number) => T): T;
  /** Also gives the steps of running once each node that was planned inside, but for those that an inner call weighed. */
  weighing<T>(inside: () => T): [T, number];
  /** Refuses the whole program. */
  refuse(message: string): never;
}

/** More than constants can cost. `Infinity` would make V8 box the limit of every frame. */
const NO_LIMIT = 2 ** 30 - 1;

/** Computes now what needs no variable. */
export const runOnce = (plan: Plan): ValueOrError => plan.run(new Frame({}, 0, NO_LIMIT, undefined));

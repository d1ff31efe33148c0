import { LimitExceeded } from "../meter.js";
import type { Expr } from "../syntax/ast.js";
import type { ValueOrError } from "../values/value.js";

/** The values of an expression's variables, by name. One that is left out is an error where it is read. */
export type Variables = Readonly<Record<string, ValueOrError | undefined>>;

/** Is told the result of each part of an expression, every time that the part is evaluated. */
export type Observer = (expr: Expr, result: ValueOrError) => void;

const NO_LOCALS: never[] = [];

/** The state of one evaluation. */
export class Frame {
  cost = 0;
  /** Loop variables and bindings, each at the place that the planner gave it. */
  readonly locals: (ValueOrError | undefined)[];

  constructor(
    readonly variables: Variables,
    places: number,
    readonly limit: number,
    readonly observe: Observer | undefined,
  ) {
    this.locals = places === 0 ? NO_LOCALS : new Array<ValueOrError | undefined>(places);
  }

  /** Small fixed costs are added to `cost` directly, and are noticed at the next charge. */
  charge(cost: number): void {
    if ((this.cost += cost) > this.limit) throw new LimitExceeded("operation cancelled: actual cost limit exceeded");
  }
}

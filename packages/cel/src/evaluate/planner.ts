import type { Declarations } from "../check/checker.js";
import { CompileError } from "../compile-error.js";
import type { Binding, Expr } from "../syntax/ast.js";
import { isOptionalType } from "../values/types.js";
import type { ValueOrError, Value } from "../values/value.js";
import { planCall } from "./calls.js";
import { planInitializer, planList, planMap } from "./constructors.js";
import type { Frame } from "./frame.js";
import { planLoop } from "./loops.js";
import { BoundName, GLOBAL, Let, Name, OptionalName } from "./names.js";
import { Logic } from "./operators.js";
import { Constant, type Plan, type Planner, waived } from "./plan.js";
import { planSelection } from "./selection.js";

const STEPS_PER_CALL = 4;

interface Local {
  name: string;
  place: number;
  /** A binding's value. */
  compute?: Plan;
}

export interface ProgramPlan {
  root: Plan;
  /** How many locals a frame must hold. */
  places: number;
  /** What the nodes outside the bodies of loops take from the meter. */
  steps: number;
}

/** Turns a checked tree into one that can be run. When `observed`, its nodes report to the frame's observer. */
export function planProgram(expr: Expr, declarations: Declarations, observed: boolean): ProgramPlan {
  const planner = new ProgramPlanner(declarations, observed);
  const [root, steps] = planner.weighing(() => planner.plan(expr));
  return { root, places: planner.places, steps };
}

class Observed implements Plan {
  constructor(
    private readonly expr: Expr,
    private readonly plan: Plan,
  ) {}

  get constant(): Value | undefined {
    return this.plan.constant;
  }

  run(frame: Frame): ValueOrError {
    const result = this.plan.run(frame);
    frame.observe?.(this.expr, result);
    return result;
  }

  waived(): Plan {
    return new Observed(this.expr, waived(this.plan));
  }
}

class ProgramPlanner implements Planner {
  places = 0;
  readonly #scope: Local[] = [];
  #steps = 0;

  constructor(
    private readonly declarations: Declarations,
    private readonly observed: boolean,
  ) {}

  plan(expr: Expr): Plan {
    const before = this.#steps;
    const plan = this.#planNode(expr);
    if (plan.constant !== undefined) this.#steps = before + 1;
    else this.#steps += expr.kind === "call" && !(plan instanceof Logic) ? STEPS_PER_CALL : 1;
    return this.observed ? new Observed(expr, plan) : plan;
  }

  withLocals<T>(names: readonly string[], inside: (place: number) => T, compute?: Plan): T {
    const first = this.places;
    for (const name of names) this.#scope.push({ name, place: this.places++, compute });
    const result = inside(first);
    this.#scope.length -= names.length;
    return result;
  }

  weighing<T>(inside: () => T): [T, number] {
    const before = this.#steps;
    const result = inside();
    const steps = this.#steps - before;
    this.#steps = before;
    return [result, steps];
  }

  refuse(message: string): never {
    throw new CompileError("program", [{ message }], "");
  }

  #planNode(expr: Expr): Plan {
    switch (expr.kind) {
      case "literal":
        return new Constant(expr.value);
      case "identifier":
        return this.#planName(expr.name, expr);
      case "select":
        return expr.resolvedName === undefined ? planSelection(expr, this) : this.#planName(expr.resolvedName, expr);
      case "call":
        return planCall(expr, this);
      case "list":
        return planList(expr, this);
      case "map":
        return planMap(expr, this);
      case "initializer":
        return planInitializer(expr, this);
      case "loop":
        return planLoop(expr, this);
      case "binding":
        return this.#planBinding(expr);
    }
  }

  #planName(name: string, { type }: Expr): Plan {
    if (type?.kind === "type") {
      const named = this.declarations.findType(name);
      return named && !named.traits.construct
        ? new Constant(named)
        : this.refuse(`reference to undefined type: ${name}`);
    }
    const { place = GLOBAL, compute } = this.#scope.findLast((candidate) => candidate.name === name) ?? {};
    const plan = compute ? new BoundName(place, compute) : new Name(name, place);
    return type && isOptionalType(type) ? new OptionalName(plan) : plan;
  }

  #planBinding({ name, value, body }: Binding): Plan {
    return this.withLocals([name], (place) => new Let(place, this.plan(body)), this.plan(value));
  }
}

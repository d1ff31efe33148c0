import type { Declarations } from "../check/checker.js";
import { CompileError } from "../compile-error.js";
import type { Binding, Expr } from "../syntax/ast.js";
import { isOptionalType } from "../values/types.js";
import { fail, type Outcome } from "../values/value.js";
import { planCall } from "./calls.js";
import { planInitializer, planList, planMap } from "./constructors.js";
import { constantPlan, type Plan, type Planner, type Run } from "./frame.js";
import { planLoop } from "./loops.js";
import { planSelection, readVariable } from "./selection.js";

interface Local {
  name: string;
  place: number;
  /** A binding's value, which is computed when it is first read. */
  compute?: Run;
}

/** Turns a checked tree into closures. When `observed`, they report to the frame's observer. */
export function planProgram(root: Expr, declarations: Declarations, observed: boolean): Run {
  return new ProgramPlanner(declarations, observed).plan(root).run;
}

class ProgramPlanner implements Planner {
  readonly #scope: Local[] = [];
  #places = 0;

  constructor(
    private readonly declarations: Declarations,
    private readonly observed: boolean,
  ) {}

  plan(expr: Expr): Plan {
    const plan = this.#planNode(expr);
    if (!this.observed) return plan;
    const observing =
      (run: Run): Run =>
      (frame) => {
        const outcome = run(frame);
        frame.observe?.(expr, outcome);
        return outcome;
      };
    return { ...plan, run: observing(plan.run), resolve: plan.resolve && observing(plan.resolve) };
  }

  withLocals<T>(names: readonly string[], inside: (place: number) => T, compute?: Run): T {
    const first = this.#places;
    for (const name of names) this.#scope.push({ name, place: this.#places++, compute });
    const result = inside(first);
    this.#scope.length -= names.length;
    return result;
  }

  refuse(message: string): never {
    throw new CompileError("program", [{ message }], "");
  }

  #planNode(expr: Expr): Plan {
    switch (expr.kind) {
      case "literal":
        return constantPlan(expr.value);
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
        return { run: planLoop(expr, this) };
      case "binding":
        return this.#planBinding(expr);
    }
  }

  #planName(name: string, { type }: Expr): Plan {
    if (type?.kind === "type") {
      const named = this.declarations.findType(name);
      return named && !named.traits.construct
        ? constantPlan(named)
        : this.refuse(`reference to undefined type: ${name}`);
    }
    const read = this.#reader(name);
    const resolve: Run = type && isOptionalType(type) ? (frame) => readVariable(read(frame)) : read;
    return {
      resolve,
      run: (frame) => {
        frame.cost++;
        return resolve(frame);
      },
    };
  }

  #reader(name: string): Run {
    const local = this.#scope.findLast((candidate) => candidate.name === name);
    if (!local) {
      const missing = fail(`no such attribute(s): ${name}`);
      return (frame) => {
        const value = frame.variables[name];
        return value === undefined ? missing : value;
      };
    }
    const { place, compute } = local;
    if (!compute) return (frame) => frame.locals[place] as Outcome;
    return (frame) => {
      const value = frame.locals[place];
      return value === undefined ? (frame.locals[place] = compute(frame)) : value;
    };
  }

  #planBinding({ name, value, body }: Binding): Plan {
    const inside = (place: number): Plan => {
      const { run } = this.plan(body);
      return {
        run: (frame) => {
          frame.locals[place] = undefined;
          return run(frame);
        },
      };
    };
    return this.withLocals([name], inside, this.plan(value).run);
  }
}

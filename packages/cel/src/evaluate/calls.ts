import type { Overload } from "../library.js";
import { operandsOf, type Call, type Expr } from "../syntax/ast.js";
import { hasType, typeOf } from "../values/inspect.js";
import { ErrorValue, fail, isList, type Outcome, type Value } from "../values/value.js";
import { constantPlan, runOnce, type Plan, type Planner, type Run } from "./frame.js";
import { planConditional, planEquality, planFallback, planLogic, planMembership, planNot } from "./operators.js";
import { planSelection } from "./selection.js";

type Invoke = (...operands: Value[]) => Outcome;

/** These are computed when the program is made, if their operand is constant. */
const CONVERSIONS = new Set([
  "bool",
  "bytes",
  "double",
  "duration",
  "dyn",
  "int",
  "string",
  "timestamp",
  "type",
  "uint",
]);

function termsOf(expr: Expr, operator: string): Expr[] {
  return expr.kind === "call" && expr.name === operator ? expr.args.flatMap((arg) => termsOf(arg, operator)) : [expr];
}

export function planCall(call: Call, planner: Planner): Plan {
  const { name, overloads = [] } = call;
  if (name === "_[_]" || name === "_[?_]") return planSelection(call, planner);
  if (name === "_&&_" || name === "_||_") {
    return {
      run: planLogic(
        name === "_||_",
        termsOf(call, name).map((term) => planner.plan(term).run),
      ),
    };
  }
  const operands = operandsOf(call).map((operand) => planner.plan(operand));
  const [first, second, third] = operands as [Plan, Plan, Plan];
  switch (name) {
    case "!_":
      return { run: planNot(first.run) };
    case "_?_:_":
      return planConditional(first.run, second, third);
    case "_==_":
    case "_!=_":
      return { run: planEquality(name === "_!=_", first.run, second.run) };
    case "or":
    case "orValue":
      return { run: planFallback(name === "orValue", first.run, second.run) };
    case "@in": {
      const membership =
        overloads.length === 1 && isList(second.constant) && planMembership(first.run, second.constant);
      if (membership) return membership;
    }
  }
  const run = planFunction(overloads as [Overload], operands, planner);
  if (!CONVERSIONS.has(name) || first.constant === undefined) return { run };
  const value = runOnce(run);
  return value instanceof ErrorValue ? planner.refuse(value.message) : constantPlan(value);
}

function planFunction(overloads: readonly [Overload, ...Overload[]], operands: Plan[], planner: Planner): Run {
  const [overload] = overloads;
  const ambiguous = overloads.length > 1;
  const cost = ambiguous ? overload.dynamicCost : overload.cost;
  const special = overload.specialize?.(operands.map(({ constant }) => constant));
  if (special instanceof ErrorValue) return planner.refuse(special.message);
  const invoke = (special ?? (overload.unguarded ? overload.run : dispatcher(overloads))) as Invoke;
  const runs = operands.map(({ run }) => run);
  const [first, second] = runs as [Run, Run];

  // The API server evaluates both operands of most binary calls, but stops at the first error in any other.
  if (runs.length === 2 && !special && (overload.unguarded || !ambiguous)) {
    return (frame) => {
      const a = first(frame);
      const b = second(frame);
      const result = a instanceof ErrorValue ? a : b instanceof ErrorValue ? b : invoke(a, b);
      frame.charge(cost ? cost([a, b], result) : 1);
      return result;
    };
  }
  if (runs.length === 1) {
    return (frame) => {
      const a = first(frame);
      const result = a instanceof ErrorValue ? a : invoke(a);
      frame.charge(cost ? cost([a], result) : 1);
      return result;
    };
  }
  return (frame) => {
    const values: Outcome[] = [];
    let last: Outcome = null;
    for (const run of runs) {
      if (last instanceof ErrorValue) return last;
      values.push((last = run(frame)));
    }
    const result = last instanceof ErrorValue ? last : invoke(...(values as Value[]));
    frame.charge(cost ? cost(values, result) : 1);
    return result;
  };
}

/** Calls the first overload that the operands fit. Even a single one is guarded, since data may belie its declared type. */
function dispatcher(overloads: readonly [Overload, ...Overload[]]): Invoke {
  return (...operands) => {
    for (const { parameters, run } of overloads) {
      if (parameters.every((type, i) => hasType(operands[i] ?? null, type))) return (run as Invoke)(...operands);
    }
    return fail(
      `no such overload: ${overloads[0].name}(${operands.map((operand) => typeOf(operand).name).join(", ")})`,
    );
  };
}

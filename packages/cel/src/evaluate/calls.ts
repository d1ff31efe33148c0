import type { Costs, Overload } from "../library.js";
import { operandsOf, type Call } from "../syntax/ast.js";
import { hasType, typeOf } from "../values/inspect.js";
import type { Type } from "../values/types.js";
import { ErrorValue, fail, isList, type ValueOrError, type Value } from "../values/value.js";
import type { Frame } from "./frame.js";
import { Conditional, Equality, Fallback, Logic, Not, planMembership } from "./operators.js";
import { Constant, type Plan, type Planner, runOnce, waived } from "./plan.js";
import { planSelection } from "./selection.js";

type Invoke = (...operands: Value[]) => ValueOrError;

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

export function planCall(call: Call, planner: Planner): Plan {
  const { name, overloads = [] } = call;
  if (name === "_[_]" || name === "_[?_]") return planSelection(call, planner);
  const operands = operandsOf(call).map((operand) => planner.plan(operand));
  const [first, second, third] = operands as [Plan, Plan, Plan];
  switch (name) {
    case "_&&_":
    case "_||_":
      return new Logic(name === "_||_", first, second);
    case "!_":
      return new Not(first);
    case "_?_:_":
      return new Conditional(first, waived(second), waived(third));
    case "_==_":
    case "_!=_":
      return new Equality(name === "_!=_", first, second);
    case "or":
    case "orValue":
      return new Fallback(name === "orValue", first, second);
    case "@in": {
      const membership = overloads.length === 1 && isList(second.constant) && planMembership(first, second.constant);
      if (membership) return membership;
    }
  }
  const plan = planFunction(overloads as [Overload], operands, planner);
  if (!CONVERSIONS.has(name) || first.constant === undefined) return plan;
  const value = runOnce(plan);
  return value instanceof ErrorValue ? planner.refuse(value.message) : new Constant(value);
}

function planFunction(overloads: readonly [Overload, ...Overload[]], operands: Plan[], planner: Planner): Plan {
  const [overload] = overloads;
  const ambiguous = overloads.length > 1;
  const cost = ambiguous ? overload.dynamicCost : overload.cost;
  const special = overload.specialize?.(operands.map(({ constant }) => constant));
  if (special instanceof ErrorValue) return planner.refuse(special.message);
  const invoke = (special ?? (overload.unguarded ? overload.run : dispatcher(overloads))) as Invoke;
  const [first, second] = operands as [Plan, Plan];

  // The API server evaluates both operands of most binary calls, but stops at the first error in any other.
  if (operands.length === 2 && !special && (overload.unguarded || !ambiguous)) {
    return new BinaryCall(invoke, cost, first, second);
  }
  return operands.length === 1 ? new UnaryCall(invoke, cost, first) : new GeneralCall(invoke, cost, operands);
}

class UnaryCall implements Plan {
  constructor(
    private readonly invoke: Invoke,
    private readonly cost: Costs["cost"],
    private readonly operand: Plan,
  ) {}

  run(frame: Frame): ValueOrError {
    const a = this.operand.run(frame);
    const result = a instanceof ErrorValue ? a : this.invoke(a);
    frame.charge(this.cost ? this.cost([a], result) : 1);
    return result;
  }
}

class BinaryCall implements Plan {
  constructor(
    private readonly invoke: Invoke,
    private readonly cost: Costs["cost"],
    private readonly left: Plan,
    private readonly right: Plan,
  ) {}

  run(frame: Frame): ValueOrError {
    const a = this.left.run(frame);
    const b = this.right.run(frame);
    const result = a instanceof ErrorValue ? a : b instanceof ErrorValue ? b : this.invoke(a, b);
    frame.charge(this.cost ? this.cost([a, b], result) : 1);
    return result;
  }
}

class GeneralCall implements Plan {
  constructor(
    private readonly invoke: Invoke,
    private readonly cost: Costs["cost"],
    private readonly operands: readonly Plan[],
  ) {}

  run(frame: Frame): ValueOrError {
    const values: ValueOrError[] = [];
    let last: ValueOrError = null;
    for (const operand of this.operands) {
      if (last instanceof ErrorValue) return last;
      values.push((last = operand.run(frame)));
    }
    const result = last instanceof ErrorValue ? last : this.invoke(...(values as Value[]));
    frame.charge(this.cost ? this.cost(values, result) : 1);
    return result;
  }
}

function fit(operands: readonly Value[], parameters: readonly Type[]): boolean {
  for (let i = 0; i < parameters.length; i++) if (!hasType(operands[i] ?? null, parameters[i] as Type)) return false;
  return true;
}

/** Calls the first overload that the operands fit. Even a single one is guarded, since data may belie its declared type. */
function dispatcher(overloads: readonly [Overload, ...Overload[]]): Invoke {
  return (...operands) => {
    for (const { parameters, run } of overloads) if (fit(operands, parameters)) return (run as Invoke)(...operands);
    return fail(
      `no such overload: ${overloads[0].name}(${operands.map((operand) => typeOf(operand).name).join(", ")})`,
    );
  };
}

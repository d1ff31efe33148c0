import { equals } from "../values/equality.js";
import { lesserSize } from "../values/inspect.js";
import { identityOf, UNHASHABLE } from "../values/maps.js";
import { magnitudeOf } from "../values/numbers.js";
import { Optional } from "../values/optional.js";
import { Bytes } from "../values/text.js";
import { CelObject, ErrorValue, NO_SUCH_OVERLOAD, type List, type ValueOrError, type Value } from "../values/value.js";
import type { Frame } from "./frame.js";
import { Constant, type Plan } from "./plan.js";

export const asError = (notBool: ValueOrError): ErrorValue =>
  notBool instanceof ErrorValue ? notBool : NO_SUCH_OVERLOAD;

export class Logic implements Plan {
  constructor(
    /** The value that settles it, whatever error the other side gives: true for `||`, false for `&&`. */
    private readonly decisive: boolean,
    private readonly left: Plan,
    private readonly right: Plan,
  ) {}

  run(frame: Frame): ValueOrError {
    const { decisive } = this;
    const a = this.left.run(frame);
    if (a === decisive) return a;
    const b = this.right.run(frame);
    if (b === decisive) return b;
    return typeof a !== "boolean" ? asError(a) : typeof b !== "boolean" ? asError(b) : b;
  }
}

export class Not implements Plan {
  constructor(private readonly operand: Plan) {}

  run(frame: Frame): ValueOrError {
    const value = this.operand.run(frame);
    frame.cost++;
    return typeof value === "boolean" ? !value : asError(value);
  }
}

export class Conditional implements Plan {
  constructor(
    private readonly condition: Plan,
    private readonly ifTrue: Plan,
    private readonly ifFalse: Plan,
  ) {}

  run(frame: Frame): ValueOrError {
    const choice = this.condition.run(frame);
    return typeof choice === "boolean" ? (choice ? this.ifTrue : this.ifFalse).run(frame) : asError(choice);
  }
}

export class Equality implements Plan {
  /** Most comparisons are with a literal, which is then one object fewer to visit. */
  private readonly literal: Value | undefined;

  constructor(
    private readonly negated: boolean,
    private readonly left: Plan,
    private readonly right: Plan,
  ) {
    this.literal = right instanceof Constant ? right.constant : undefined;
  }

  run(frame: Frame): ValueOrError {
    const { negated, literal } = this;
    const a = this.left.run(frame);
    const b = literal === undefined ? this.right.run(frame) : literal;
    if (typeof a === "string" && typeof b === "string" && (a.length <= 10 || b.length <= 10)) {
      if (a.length > 0 && b.length > 0) frame.cost++;
      return (a === b) !== negated;
    }
    if ((typeof a === "boolean" && typeof b === "boolean") || (typeof a === "number" && typeof b === "number")) {
      frame.charge(1);
      return (a === b) !== negated;
    }
    const flatRate = !negated && a instanceof CelObject && a.type.traits.estimateEquality !== undefined;
    frame.charge(flatRate ? 1 : Math.ceil(lesserSize(a, b) * 0.1));
    if (a instanceof ErrorValue) return a;
    if (b instanceof ErrorValue) return b;
    return negated ? equals(a, b) !== true : equals(a, b);
  }
}

class Membership implements Plan {
  constructor(
    private readonly operand: Plan,
    private readonly members: ReadonlySet<unknown>,
  ) {}

  run(frame: Frame): ValueOrError {
    const value = this.operand.run(frame);
    if (typeof value === "string") return this.members.has(value);
    if (value instanceof ErrorValue) return value;
    return value instanceof Bytes ? UNHASHABLE : this.members.has(identityOf(value));
  }
}

/** `in` a constant list of scalars is free, and an empty one never evaluates its operand. Undefined for other lists. */
export function planMembership(operand: Plan, list: List): Plan | undefined {
  if (list.length === 0) return new Constant(false);
  if (!list.every((item) => typeof item === "string" || typeof item === "boolean" || magnitudeOf(item) !== undefined)) {
    return undefined;
  }
  const members = new Set(list.map(identityOf));
  members.delete(NaN);
  return new Membership(operand, members);
}

/** `or` and `orValue` are free, and evaluate their argument only if they need it. */
export class Fallback implements Plan {
  constructor(
    private readonly unwrap: boolean,
    private readonly first: Plan,
    private readonly fallback: Plan,
  ) {}

  run(frame: Frame): ValueOrError {
    const value = this.first.run(frame);
    if (!(value instanceof Optional)) return value;
    return value.value === undefined ? this.fallback.run(frame) : this.unwrap ? value.value : value;
  }
}

import { equals } from "../values/equality.js";
import { lesserSize } from "../values/inspect.js";
import { identityOf, UNHASHABLE } from "../values/maps.js";
import { magnitudeOf } from "../values/numbers.js";
import { Optional } from "../values/optional.js";
import { Bytes } from "../values/text.js";
import { CelObject, ErrorValue, NO_SUCH_OVERLOAD, type List, type Outcome } from "../values/value.js";
import { constantPlan, type Plan, type Run } from "./frame.js";

export const asError = (notBool: Outcome): ErrorValue => (notBool instanceof ErrorValue ? notBool : NO_SUCH_OVERLOAD);

/** `decisive` is the value that settles it, whatever errors the other terms give: true for `||`, false for `&&`. */
export function planLogic(decisive: boolean, terms: readonly Run[]): Run {
  return (frame) => {
    let result: Outcome = !decisive;
    for (let i = 0; i < terms.length; i++) {
      const value = (terms[i] as Run)(frame);
      if (value === decisive) return decisive;
      if (value !== !decisive && result === !decisive) result = asError(value);
    }
    return result;
  };
}

export function planNot(operand: Run): Run {
  return (frame) => {
    const value = operand(frame);
    frame.cost++;
    return typeof value === "boolean" ? !value : asError(value);
  };
}

export function planConditional(condition: Run, ifTrue: Plan, ifFalse: Plan): Plan {
  const yes = ifTrue.resolve ?? ifTrue.run;
  const no = ifFalse.resolve ?? ifFalse.run;
  const run: Run = (frame) => {
    const choice = condition(frame);
    return choice === true ? yes(frame) : choice === false ? no(frame) : asError(choice);
  };
  return { run, resolve: run };
}

export function planEquality(negated: boolean, left: Run, right: Run): Run {
  return (frame) => {
    const a = left(frame);
    const b = right(frame);
    if (typeof a === "string" && typeof b === "string" && (a.length <= 10 || b.length <= 10)) {
      if (a !== "" && b !== "") frame.cost++;
      return (a === b) !== negated;
    }
    const flatRate = !negated && a instanceof CelObject && a.type.traits.estimateEquality !== undefined;
    frame.charge(flatRate ? 1 : Math.ceil(lesserSize(a, b) * 0.1));
    if (a instanceof ErrorValue) return a;
    if (b instanceof ErrorValue) return b;
    return negated ? equals(a, b) !== true : equals(a, b);
  };
}

/** `in` a constant list of scalars is free, and an empty one never evaluates its operand. Undefined for other lists. */
export function planMembership(operand: Run, list: List): Plan | undefined {
  if (list.length === 0) return constantPlan(false);
  if (!list.every((item) => typeof item === "string" || typeof item === "boolean" || magnitudeOf(item) !== undefined)) {
    return undefined;
  }
  const members = new Set(list.map(identityOf));
  members.delete(NaN);
  return {
    run: (frame) => {
      const value = operand(frame);
      if (typeof value === "string") return members.has(value);
      return value instanceof ErrorValue ? value : value instanceof Bytes ? UNHASHABLE : members.has(identityOf(value));
    },
  };
}

/** `or` and `orValue` are free, and evaluate their argument only if they need it. */
export function planFallback(unwrap: boolean, first: Run, fallback: Run): Run {
  return (frame) => {
    const value = first(frame);
    if (!(value instanceof Optional)) return value;
    return value.value === undefined ? fallback(frame) : unwrap ? value.value : value;
  };
}

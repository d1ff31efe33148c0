import { Range, type Estimate, type Operand } from "../estimate/range.js";
import { func, type Library, type Overload } from "../library.js";
import { compare, equals } from "../values/equality.js";
import { lesserSize } from "../values/inspect.js";
import {
  BOOL,
  BYTES,
  DOUBLE,
  DURATION,
  INT,
  STRING,
  TIMESTAMP,
  typeParameter,
  UINT,
  type Type,
} from "../values/types.js";
import type { ValueOrError, Value } from "../values/value.js";
import { misapplied } from "./arithmetic.js";
import { PER_CHARACTER } from "./costs.js";

export const ORDERED_TYPES = [INT, UINT, DOUBLE, BOOL, DURATION, TIMESTAMP, STRING, BYTES];

const RELATIONS: [string, (order: number) => boolean][] = [
  ["_<_", (order) => order < 0],
  ["_<=_", (order) => order <= 0],
  ["_>_", (order) => order > 0],
  ["_>=_", (order) => order >= 0],
];

function estimateBySize(left: Operand, right: Operand): Estimate {
  const max = left.size.max < right.size.max ? left.size.max : right.size.max;
  return { cost: new Range(max > 0n ? 1n : 0n, max).scaled(PER_CHARACTER) };
}

function estimateEquals(left: Operand, right: Operand): Estimate {
  const cost = left.type.equals(right.type) ? left.type.traits.estimateEquality?.(left, right) : undefined;
  return cost ? { cost } : estimateBySize(left, right);
}

const costBySize = ([left = null, right = null]: readonly ValueOrError[]): number =>
  Math.ceil(lesserSize(left, right) * PER_CHARACTER);

function orderings(pairs: [Type, Type][]): Overload[] {
  return RELATIONS.flatMap(([name, holds]) => {
    const run = (left: Value, right: Value): ValueOrError => {
      const order =
        Number.isSafeInteger(left) && Number.isSafeInteger(right) ? Number(left) - Number(right) : compare(left, right);
      return typeof order === "number" ? holds(order) : (order ?? misapplied(name, left));
    };
    return pairs.map((pair) => {
      const costs = pair[0] === STRING || pair[0] === BYTES ? { cost: costBySize, estimate: estimateBySize } : {};
      return func(name, pair, BOOL, run, { unguarded: true, ...costs });
    });
  });
}

const A = typeParameter("A");

export const comparisonLibrary: Library = {
  overloads: [
    // The planner has its own nodes for these two, which also charge for them.
    func("_==_", [A, A], BOOL, equals, { estimate: estimateEquals }),
    func("_!=_", [A, A], BOOL, (left: Value, right: Value) => equals(left, right) !== true, {
      estimate: estimateBySize,
    }),
    ...orderings(ORDERED_TYPES.map((type) => [type, type])),
  ],
};

const NUMBERS = [INT, UINT, DOUBLE];

/** `1 < 2.0`. */
export const mixedOrderingLibrary: Library = {
  overloads: orderings(
    NUMBERS.flatMap((left) => NUMBERS.filter((right) => right !== left).map((right): [Type, Type] => [left, right])),
  ),
};

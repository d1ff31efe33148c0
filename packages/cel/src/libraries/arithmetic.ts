import { Range, type Estimate, type Operand } from "../estimate/range.js";
import { func, type Library, type Overload, type OverloadOptions } from "../library.js";
import { spendOnItems, spendOnText } from "../meter.js";
import { SpecialList } from "../values/equality.js";
import { sizeOf, typeOf } from "../values/inspect.js";
import { checkedInt, checkedUint, double, floatOf, isDouble, isInt, Uint } from "../values/numbers.js";
import { Bytes } from "../values/text.js";
import { checkedTimestamp, Duration, Timestamp } from "../values/time.js";
import {
  BYTES,
  DOUBLE,
  DURATION,
  INT,
  listOf,
  STRING,
  TIMESTAMP,
  typeParameter,
  UINT,
  type Type,
} from "../values/types.js";
import { ErrorValue, fail, isList, NO_SUCH_OVERLOAD, type ValueOrError, type Value } from "../values/value.js";
import { PER_CHARACTER } from "./costs.js";

type Binary = (left: Value, right: Value) => ValueOrError;

/**
 * The complaint about operands that do not fit. The API server names the function only if the first operand's type
 * has nothing to do with it, and is not one of the three that take methods of their own.
 */
export function misapplied(name: string, first: Value, related: readonly string[] = []): ErrorValue {
  const { kind } = typeOf(first);
  const known = kind === "string" || kind === "duration" || kind === "timestamp" || related.includes(kind);
  return known ? NO_SUCH_OVERLOAD : fail(`no such overload: ${name}`);
}

const NUMBERS = ["int", "uint", "double"];

function checkedDuration(nanos: bigint): ValueOrError {
  const checked = checkedInt(nanos);
  return checked instanceof ErrorValue ? checked : new Duration(nanos);
}

/** One operation on two numbers of the same type. Undefined for other operands. */
function numeric(
  onFloats: (a: number, b: number) => number,
  onIntegers: (a: bigint, b: bigint) => bigint,
): (left: Value, right: Value) => ValueOrError | undefined {
  return (left, right) => {
    if (isInt(left) && isInt(right)) {
      // Adding zero turns -0 into 0.
      const quick = typeof left === "number" && typeof right === "number" ? Math.trunc(onFloats(left, right)) + 0 : NaN;
      return Number.isSafeInteger(quick) ? quick : checkedInt(onIntegers(BigInt(left), BigInt(right)));
    }
    if (left instanceof Uint && right instanceof Uint) return checkedUint(onIntegers(left.value, right.value));
    return isDouble(left) && isDouble(right) ? double(onFloats(floatOf(left), floatOf(right))) : undefined;
  };
}

const sum = numeric(
  (a, b) => a + b,
  (a, b) => a + b,
);
const difference = numeric(
  (a, b) => a - b,
  (a, b) => a - b,
);
const product = numeric(
  (a, b) => a * b,
  (a, b) => a * b,
);
const quotient = numeric(
  (a, b) => a / b,
  (a, b) => a / b,
);
const remainder = numeric(
  (a, b) => a % b,
  (a, b) => a % b,
);

export const add: Binary = (left, right) => {
  if (typeof left === "string" && typeof right === "string") {
    spendOnText(left.length + right.length);
    return left + right;
  }
  if (isList(left) && isList(right)) {
    if (left instanceof SpecialList) return left.plus(right);
    if (left.length === 0) return right;
    if (right.length === 0) return left;
    spendOnItems(left.length + right.length);
    return [...left, ...right];
  }
  if (left instanceof Bytes && right instanceof Bytes) {
    spendOnText(left.size() + right.size());
    return new Bytes(Buffer.concat([left.bytes, right.bytes]));
  }
  if (left instanceof Duration && right instanceof Duration) return checkedDuration(left.nanos + right.nanos);
  if (left instanceof Duration && right instanceof Timestamp) return add(right, left);
  if (left instanceof Timestamp && right instanceof Duration)
    return checkedTimestamp(left.nanos + right.nanos, left.offsetMinutes);
  return sum(left, right) ?? misapplied("_+_", left, [...NUMBERS, "list", "bytes"]);
};

const subtract: Binary = (left, right) => {
  if (left instanceof Timestamp && right instanceof Duration)
    return checkedTimestamp(left.nanos - right.nanos, left.offsetMinutes);
  if (
    (left instanceof Timestamp && right instanceof Timestamp) ||
    (left instanceof Duration && right instanceof Duration)
  ) {
    return checkedDuration(left.nanos - right.nanos);
  }
  return difference(left, right) ?? misapplied("_-_", left, NUMBERS);
};

const multiply: Binary = (left, right) => product(left, right) ?? misapplied("_*_", left, NUMBERS);

const isByZero = (left: Value, right: Value): boolean =>
  right === 0 ? isInt(left) : right instanceof Uint && right.value === 0n && left instanceof Uint;

const divide: Binary = (left, right) =>
  isByZero(left, right) ? fail("division by zero") : (quotient(left, right) ?? misapplied("_/_", left, NUMBERS));

const modulo: Binary = (left, right) => {
  if (isByZero(left, right)) return fail("modulus by zero");
  if (left === -(2n ** 63n) && right === -1) return divide(left, right);
  return (isDouble(left) ? undefined : remainder(left, right)) ?? misapplied("_%_", left, ["int", "uint"]);
};

function negate(value: Value): ValueOrError {
  if (isInt(value)) return subtract(0, value);
  if (value instanceof Duration) return checkedDuration(-value.nanos);
  return isDouble(value) ? double(-floatOf(value)) : misapplied("-_", value, ["bool"]);
}

const JOINING_TEXT: OverloadOptions = {
  cost: ([left, right]) => Math.ceil((sizeOf(left) + sizeOf(right)) * PER_CHARACTER),
  estimate: (left, right) => ({
    cost: left.size.plus(right.size).scaled(PER_CHARACTER),
    size: left.size.plus(right.size),
  }),
};
const joiningLists = (left: Operand, right: Operand): Estimate => ({
  cost: Range.ONE,
  size: left.size.plus(right.size),
});

/** `T op T` gives `T`. */
function closed(name: string, run: Binary, types: Type[], options?: OverloadOptions): Overload[] {
  return types.map((type) => func(name, [type, type], type, run, { unguarded: true, ...options }));
}

const UNGUARDED = { unguarded: true };

export const arithmeticLibrary: Library = {
  overloads: [
    ...closed("_+_", add, [BYTES], JOINING_TEXT),
    ...closed("_+_", add, [DOUBLE, DURATION]),
    func("_+_", [DURATION, TIMESTAMP], TIMESTAMP, add, UNGUARDED),
    func("_+_", [TIMESTAMP, DURATION], TIMESTAMP, add, UNGUARDED),
    ...closed("_+_", add, [INT]),
    ...closed("_+_", add, [listOf(typeParameter("A"))], { estimate: joiningLists }),
    ...closed("_+_", add, [STRING], JOINING_TEXT),
    ...closed("_+_", add, [UINT]),
    ...closed("_-_", subtract, [DOUBLE, DURATION, INT, UINT]),
    func("_-_", [TIMESTAMP, DURATION], TIMESTAMP, subtract, UNGUARDED),
    func("_-_", [TIMESTAMP, TIMESTAMP], DURATION, subtract, UNGUARDED),
    ...closed("_*_", multiply, [DOUBLE, INT, UINT]),
    ...closed("_/_", divide, [DOUBLE, INT, UINT]),
    ...closed("_%_", modulo, [INT, UINT]),
    ...[DOUBLE, INT].map((type) => func("-_", [type], type, negate, UNGUARDED)),
  ],
};

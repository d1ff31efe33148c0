import { Range } from "../estimate/range.js";
import { method, type Costs, type Library } from "../library.js";
import { spend } from "../meter.js";
import { compare, equals } from "../values/equality.js";
import { isMap, keysOf, lookUp } from "../values/maps.js";
import { double, Uint } from "../values/numbers.js";
import { Bytes } from "../values/text.js";
import { Duration } from "../values/time.js";
import { BOOL, DOUBLE, DURATION, INT, listOf, typeParameter, UINT, type Type } from "../values/types.js";
import {
  ErrorValue,
  fail,
  isList,
  NO_SUCH_OVERLOAD,
  type List,
  type ValueOrError,
  type Value,
} from "../values/value.js";
import { add } from "./arithmetic.js";
import { ORDERED_TYPES } from "./comparison.js";
import { PER_CHARACTER } from "./costs.js";

/** Text goes by its bytes, and is rounded down. */
function traversalCost(value: ValueOrError | undefined = null): number {
  spend(typeof value === "string" ? 8 + (value.length >> 4) : typeof value === "object" ? 24 : 8);
  if (typeof value === "string") return Math.floor(Buffer.byteLength(value) * PER_CHARACTER);
  if (value instanceof Bytes) return Math.floor(value.size() * PER_CHARACTER);
  if (isList(value)) return value.reduce<number>((cost, item) => cost + traversalCost(item), 0);
  if (!isMap(value)) return 1;
  return keysOf(value).reduce<number>((cost, key) => cost + traversalCost(key) + traversalCost(lookUp(value, key)), 0);
}

/** For a method that looks once at all of a list or a string. */
export const TRAVERSING: Costs = {
  cost: ([target]) => traversalCost(target),
  dynamicCost: ([target]) => traversalCost(target),
  estimate(target) {
    const itemSize = target.itemSize();
    if (!itemSize) return { cost: target.size.scaled(PER_CHARACTER) };
    const { kind } = target.type.parameter(0);
    const perItem = kind === "string" || kind === "bytes" ? itemSize.scaled(PER_CHARACTER) : Range.ZERO;
    return { cost: target.size.times(perItem.plus(Range.ONE)) };
  },
};

export const isOrdered = (value: Value): boolean => compare(value, value) !== undefined;

/** Items that cannot be compared with each other count as level. */
export function orderOf(left: Value, right: Value): number {
  const order = compare(left, right);
  return typeof order === "number" ? order : 0;
}

function isSorted(list: List): ValueOrError {
  for (const [i, item] of list.entries()) {
    if (!isOrdered(item)) return NO_SUCH_OVERLOAD;
    if (orderOf(list[i - 1] ?? item, item) > 0) return false;
  }
  return true;
}

function extreme(name: string, direction: 1 | -1): (list: List) => ValueOrError {
  return (list) => {
    if (list.length === 0) return fail(`${name} called on empty list`);
    return list.every(isOrdered)
      ? list.reduce((best, item) => (orderOf(item, best) * direction > 0 ? item : best))
      : NO_SUCH_OVERLOAD;
  };
}

const sumFrom =
  (zero: Value) =>
  (list: List): ValueOrError =>
    list.reduce<ValueOrError>((total, item) => (total instanceof ErrorValue ? total : add(total, item)), zero);

const ZEROS: [Type, Value][] = [
  [INT, 0],
  [UINT, new Uint(0n)],
  [DOUBLE, double(0)],
  [DURATION, new Duration(0n)],
];
const A = typeParameter("A");

/** Kubernetes' own methods on lists. */
export const listsLibrary: Library = {
  overloads: [
    ...ORDERED_TYPES.flatMap((type) => [
      method("isSorted", [listOf(type)], BOOL, isSorted, TRAVERSING),
      method("min", [listOf(type)], type, extreme("min", -1), TRAVERSING),
      method("max", [listOf(type)], type, extreme("max", 1), TRAVERSING),
    ]),
    ...ZEROS.map(([type, zero]) => method("sum", [listOf(type)], type, sumFrom(zero), TRAVERSING)),
    method(
      "indexOf",
      [listOf(A), A],
      INT,
      (list: List, wanted: Value) => list.findIndex((item) => equals(item, wanted) === true),
      TRAVERSING,
    ),
    method(
      "lastIndexOf",
      [listOf(A), A],
      INT,
      (list: List, wanted: Value) => list.findLastIndex((item) => equals(item, wanted) === true),
      TRAVERSING,
    ),
  ],
};

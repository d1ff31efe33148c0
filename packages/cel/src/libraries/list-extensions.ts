import { MAX_UINT64, Range, type Estimate, type Operand } from "../estimate/range.js";
import { func, method, type Costs, type Library } from "../library.js";
import { spend, spendOnItems } from "../meter.js";
import { methodMacro } from "../syntax/macros.js";
import { includes } from "../values/equality.js";
import { sizeOf, typeOf } from "../values/inspect.js";
import { floatOf, isInt, type Int } from "../values/numbers.js";
import { DYN, INT, LIST, listOf, typeParameter, type Type } from "../values/types.js";
import { fail, isList, type List, type ValueOrError, type Value } from "../values/value.js";
import { misapplied } from "./arithmetic.js";
import { ORDERED_TYPES } from "./comparison.js";
import { PER_CHARACTER } from "./costs.js";
import { isOrdered, orderOf } from "./lists.js";

function slice(list: List, start: Int, end: Int): ValueOrError {
  const refuse = (reason: string): ValueOrError => fail(`cannot slice(${start}, ${end}), ${reason}`);
  if (start < 0 || end < 0) return refuse("negative indexes not supported");
  if (start > end) return refuse("start index must be less than or equal to end index");
  return end > list.length ? refuse(`list is length ${list.length}`) : list.slice(Number(start), Number(end));
}

function flattenInto(flat: Value[], list: List, depth: number): List {
  spendOnItems(list.length);
  for (const item of list) {
    if (depth > 0 && isList(item)) flattenInto(flat, item, depth - 1);
    else flat.push(item);
  }
  return flat;
}

function flatten(list: Value, depth: Value = 1): ValueOrError {
  if (!isList(list) || !isInt(depth)) return fail(`no such overload: ${typeOf(list).name}.flatten()`);
  return depth < 0 ? fail("level must be non-negative") : flattenInto([], list, Number(depth));
}

function range(count: Int): List {
  const length = Math.max(0, Number(count));
  spendOnItems(length);
  return Array.from({ length }, (_, i) => i);
}

function distinct(list: List): List {
  const unique: Value[] = [];
  for (const item of list) if (!includes(unique, item)) unique.push(item);
  return unique;
}

function sortByKeys(list: Value, keys: Value = list): ValueOrError {
  if (!isList(list) || !isList(keys)) return misapplied(keys === list ? "sort" : "@sortByAssociatedKeys", list);
  const [first = 0] = keys;
  if (!isOrdered(first)) return fail("list elements must be comparable");
  spend(keys.length * (8 + 4 * Math.log2(keys.length + 1)));
  if (keys.some((key) => typeOf(key) !== typeOf(first))) return fail("list elements must have the same type");
  return list
    .map((item, i) => ({ item, key: keys[i] ?? null }))
    .sort((a, b) => orderOf(a.key, b.key))
    .map(({ item }) => item);
}

/** One for the call and ten for the new list. */
const BASE_COST = 11;

const making = (size: Range, factor = 1): Estimate => ({
  cost: size.scaled(factor).plus(Range.exactly(BASE_COST)),
  size,
});
const costOfResult: Costs["cost"] = (_operands, result) => BASE_COST + sizeOf(result);

function literalOr({ literal }: Operand, otherwise: bigint): bigint {
  return literal !== undefined && isInt(literal) ? BigInt(literal < 0 ? 0 : literal) : otherwise;
}

const pairFactor = ({ kind }: Type): number => (kind === "string" || kind === "bytes" ? 2 + PER_CHARACTER : 2);

/** Priced as if each item of that operand were compared with every other. */
function comparingAll(itemType: Type, operand: number): Costs {
  return {
    cost(operands) {
      const list = operands[operand];
      return BASE_COST + (isList(list) ? Math.floor(list.length ** 2 * pairFactor(typeOf(list[0] ?? null))) : 0);
    },
    estimate(...operands) {
      const size = operands[operand]?.size ?? Range.UNKNOWN;
      return making(size.times(size), pairFactor(itemType));
    },
  };
}

const FLATTENING = {
  unguarded: true,
  cost: ([list, depth = 1]: readonly ValueOrError[]) =>
    BASE_COST + sizeOf(list) * (isInt(depth) ? Math.max(0, floatOf(depth)) : 1),
  estimate: (list: Operand, depth?: Operand) => making(list.size, depth ? Number(literalOr(depth, MAX_UINT64)) : 1),
};

const ITEMS = listOf(typeParameter("T"));
const UNSORTED = "@__sortBy_input__";

/** `slice`, `flatten`, `sort`, `sortBy`, `reverse`, `distinct` and `lists.range`. */
export const listExtensionsLibrary: Library = {
  macros: [
    methodMacro("sortBy", 2, (nodes, list, item, key) => {
      if (list.kind === "literal" || list.kind === "map" || list.kind === "initializer") {
        return {
          message: "sortBy can only be applied to a list, identifier, comprehension, call or select expression",
          at: list.at,
        };
      }
      const keys = nodes.loop(
        "list",
        nodes.identifier(UNSORTED),
        [item],
        undefined,
        key,
        "argument is not an identifier",
      );
      return "message" in keys
        ? keys
        : nodes.binding(UNSORTED, list, nodes.method(nodes.identifier(UNSORTED), "@sortByAssociatedKeys", keys));
    }),
  ],
  overloads: [
    method("slice", [ITEMS, INT, INT], ITEMS, slice, {
      cost: costOfResult,
      estimate: (list, start, end) =>
        making(Range.exactly(BigInt.asUintN(64, literalOr(end, list.size.max) - literalOr(start, 0n)))),
    }),
    method("flatten", [listOf(ITEMS)], ITEMS, flatten, FLATTENING),
    method("flatten", [LIST, INT], LIST, flatten, FLATTENING),
    ...ORDERED_TYPES.flatMap((type) => [
      method("sort", [listOf(type)], listOf(type), sortByKeys, { unguarded: true, ...comparingAll(type, 0) }),
      method("@sortByAssociatedKeys", [ITEMS, listOf(type)], ITEMS, sortByKeys, {
        unguarded: true,
        ...comparingAll(type, 1),
      }),
    ]),
    func("lists.range", [INT], listOf(INT), range, {
      cost: costOfResult,
      estimate: (count) => making(Range.exactly(literalOr(count, MAX_UINT64))),
    }),
    method("reverse", [ITEMS], ITEMS, (list: List) => list.toReversed(), {
      cost: costOfResult,
      estimate: ({ size }) => making(size),
    }),
    method("distinct", [ITEMS], ITEMS, distinct, comparingAll(DYN, 0)),
  ],
};

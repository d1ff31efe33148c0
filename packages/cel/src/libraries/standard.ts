import { func, method, type Library, type Overload, type OverloadOptions } from "../library.js";
import { spend } from "../meter.js";
import { loopMacro, type Macro } from "../syntax/macros.js";
import { includes } from "../values/equality.js";
import { sizeOf } from "../values/inspect.js";
import { isMap, lookUp } from "../values/maps.js";
import { Bytes } from "../values/text.js";
import { BOOL, BYTES, INT, listOf, mapOf, STRING, typeParameter, type Type } from "../values/types.js";
import { ErrorValue, isList, NO_SUCH_OVERLOAD, type ValueOrError, type Value } from "../values/value.js";
import { misapplied } from "./arithmetic.js";
import { PER_CHARACTER, scanCost } from "./costs.js";

const A = typeParameter("A");
const B = typeParameter("B");

/** Declares an operator that the planner evaluates itself, since it decides which operands are needed. */
export const planned = (name: string, parameters: Type[], result: Type): Overload =>
  func(name, parameters, result, () => NO_SUCH_OVERLOAD);

function size(value: Value): ValueOrError {
  return typeof value === "string" || isList(value) || isMap(value) || value instanceof Bytes
    ? sizeOf(value)
    : misapplied("size", value);
}

function isIn(item: Value, collection: Value): ValueOrError {
  if (isList(collection)) return includes(collection, item);
  const found = isMap(collection) ? lookUp(collection, item) : NO_SUCH_OVERLOAD;
  return found instanceof ErrorValue ? found : found !== undefined;
}

function textTest(name: string, test: (text: string, part: string) => boolean, costs: OverloadOptions): Overload {
  const run = (text: Value, part: Value): ValueOrError =>
    typeof text === "string" && typeof part === "string" ? test(text, part) : NO_SUCH_OVERLOAD;
  return method(name, [STRING, STRING], BOOL, run, { unguarded: true, ...costs });
}

/** The estimate goes by the affix, but the charge by the whole string. */
const AFFIX_COSTS: OverloadOptions = {
  cost: ([text]) => scanCost(text),
  estimate: (_text, affix) => ({ cost: affix.size.scaled(PER_CHARACTER) }),
};

const has: Macro = {
  name: "has",
  isMethod: false,
  arity: 1,
  expand: ({ span }, field) =>
    field.kind === "select" && field.mode !== "optional"
      ? { ...field, mode: "has", ...span }
      : { message: "invalid argument to has() macro", at: field.at },
};

const NOT_AN_IDENTIFIER = "argument is not an identifier";

/** Logic, indexing, sizes, the tests on strings, and the macros. */
export const standardLibrary: Library = {
  macros: [
    has,
    loopMacro("all", "all", 1),
    loopMacro("exists", "exists", 1),
    loopMacro("exists_one", "existsOne", 1),
    loopMacro("map", "list", 1, false, NOT_AN_IDENTIFIER),
    loopMacro("map", "list", 1, true, NOT_AN_IDENTIFIER),
    {
      name: "filter",
      isMethod: true,
      arity: 2,
      expand: (nodes, range, item, test) => nodes.loop("list", range, [item], test, item, NOT_AN_IDENTIFIER),
    },
  ],
  overloads: [
    planned("_?_:_", [BOOL, A, A], A),
    planned("_&&_", [BOOL, BOOL], BOOL),
    planned("_||_", [BOOL, BOOL], BOOL),
    planned("!_", [BOOL], BOOL),
    planned("@not_strictly_false", [BOOL], BOOL),
    planned("_[_]", [listOf(A), INT], A),
    planned("_[_]", [mapOf(A, B), A], B),
    func("@in", [A, listOf(A)], BOOL, isIn, {
      unguarded: true,
      cost: ([, list]) => sizeOf(list),
      estimate: (_item, list) => ({ cost: list.size.scaled(1) }),
    }),
    func("@in", [A, mapOf(A, B)], BOOL, isIn, { unguarded: true }),
    ...[BYTES, listOf(A), mapOf(A, B), STRING].flatMap((type) =>
      [func, method].map((declare) => declare("size", [type], INT, size, { unguarded: true })),
    ),
    textTest("startsWith", (text, prefix) => text.startsWith(prefix), AFFIX_COSTS),
    textTest("endsWith", (text, suffix) => text.endsWith(suffix), AFFIX_COSTS),
    textTest("contains", (text, part) => findText(text, part, 0) !== -1, {
      cost: ([text, part]) => scanCost(text) * scanCost(part),
      estimate: (text, part) => ({ cost: text.size.scaled(PER_CHARACTER).times(part.size.scaled(PER_CHARACTER)) }),
    }),
  ],
};

/** To be called before a search, which at worst compares all of `part` at each place. */
export function spendOnSearch(text: string, part: string): void {
  spend((Math.max(0, text.length - part.length) * part.length) / 32 + text.length / 16);
}

function findText(text: string, part: string, from: number): number {
  spendOnSearch(text, part);
  return text.indexOf(part, from);
}

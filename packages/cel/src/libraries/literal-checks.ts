import type { Library } from "../library.js";
import { walk, type Expr, type Item } from "../syntax/ast.js";
import type { Int } from "../values/numbers.js";
import { DYN, INT, shortName, type Type } from "../values/types.js";
import { ErrorValue, type Value } from "../values/value.js";
import { timestampAt, toDuration, toTimestamp } from "./conversions.js";
import { compileRegex } from "./regex-compiler.js";

const typeOfItem = ({ value: { type = DYN }, optional }: Item): Type => (optional ? type.parameter(0) : type);

function faultsAmong(items: Item[], howMany: number): [Expr, string][] {
  // The API server's own check crashes on such an item, and so the request to store it fails.
  const untyped = items.find(({ optional, value }) => optional && value.type?.kind === "dyn");
  if (untyped) return [[untyped.value, "expected type 'optional_type(dyn)' but found 'dyn'"]];
  const wanted = items[0] ? typeOfItem(items[0]) : DYN;
  return items
    .filter((item) => !typeOfItem(item).is(wanted))
    .slice(0, howMany)
    .map((stray) => [stray.value, `expected type '${shortName(wanted)}' but found '${shortName(typeOfItem(stray))}'`]);
}

function faultsIn(expr: Expr): [Expr, string][] {
  if (expr.kind === "list") return faultsAmong(expr.items, 1);
  if (expr.kind !== "map") return [];
  const keys = expr.entries.map(({ key }) => ({ value: key, optional: false }));
  return [...faultsAmong(keys, Infinity), ...faultsAmong(expr.entries, Infinity)];
}

/** The items of a list, and the keys and values of a map, must each be of one type, except within a call of `format`. */
export const uniformLiteralsLibrary: Library = {
  validate(nodes, report) {
    if (!nodes.some((expr) => faultsIn(expr).length > 0)) return;
    walk(nodes[0] as Expr, (expr) => {
      for (const fault of faultsIn(expr)) report(...fault);
      return expr.kind !== "call" || expr.name !== "format";
    });
  },
};

function isValid(name: string, { type }: Expr, value: Value): boolean {
  if (name === "timestamp" && type === INT) return !(timestampAt(value as Int) instanceof ErrorValue);
  if (typeof value !== "string") return !(name === "duration" && type === INT);
  const read = name === "duration" ? toDuration : name === "timestamp" ? toTimestamp : compileRegex;
  return !(read(value) instanceof ErrorValue);
}

/** Literal durations, timestamps and patterns must parse. In `matches(text, pattern)` the API server tests the text. */
export const literalFormatsLibrary: Library = {
  validate(nodes, report) {
    for (const expr of nodes) {
      if (expr.kind !== "call" || !["duration", "timestamp", "matches"].includes(expr.name)) continue;
      const [first] = expr.args;
      if (first?.kind === "literal" && !isValid(expr.name, first, first.value))
        report(first, `invalid ${expr.name} argument`);
    }
  },
};

import type { Library } from "../library.js";
import { walk, type Expr, type Item } from "../syntax/ast.js";
import { DYN, INT, shortName, type Type } from "../values/types.js";
import { ErrorValue, type Value } from "../values/value.js";
import { toDuration, toTimestamp } from "./conversions.js";
import { compileRegex } from "./regex.js";

const typeOfItem = ({ value: { type = DYN }, optional }: Item): Type => (optional ? type.parameter(0) : type);

/** The items of a list, and the keys and values of a map, must each be of one type, except within a call of `format`. */
export const uniformLiteralsLibrary: Library = {
  validate(root, report) {
    const reportStrays = (items: Item[], howMany: number): void => {
      const wanted = items[0] ? typeOfItem(items[0]) : DYN;
      for (const stray of items.filter((item) => !typeOfItem(item).is(wanted)).slice(0, howMany)) {
        report(stray.value, `expected type '${shortName(wanted)}' but found '${shortName(typeOfItem(stray))}'`);
      }
    };
    walk(root, (expr) => {
      if (expr.kind === "list") reportStrays(expr.items, 1);
      if (expr.kind === "map") {
        reportStrays(
          expr.entries.map(({ key }) => ({ value: key, optional: false })),
          Infinity,
        );
        reportStrays(expr.entries, Infinity);
      }
      return expr.kind !== "call" || expr.name !== "format";
    });
  },
};

function isValid(name: string, { type }: Expr, value: Value): boolean {
  if (typeof value !== "string") return !(name === "duration" && type === INT);
  const read = name === "duration" ? toDuration : name === "timestamp" ? toTimestamp : compileRegex;
  return !(read(value) instanceof ErrorValue);
}

/** Literal durations, timestamps and patterns must parse. In `matches(text, pattern)` the API server tests the text. */
export const literalFormatsLibrary: Library = {
  validate(root, report) {
    walk(root, (expr) => {
      if (expr.kind !== "call" || !["duration", "timestamp", "matches"].includes(expr.name)) return;
      const [first] = expr.args;
      if (first?.kind === "literal" && !isValid(expr.name, first, first.value))
        report(first, `invalid ${expr.name} argument`);
    });
  },
};

import { Range } from "../estimate/range.js";
import { func, method, type Library } from "../library.js";
import { spend, spendOnText } from "../meter.js";
import { childrenOf, type Expr } from "../syntax/ast.js";
import { typeOf } from "../values/inspect.js";
import { shortEscape } from "../values/text.js";
import { DYN, LIST, STRING, type Type } from "../values/types.js";
import { ErrorValue, fail, type List, type ValueOrError } from "../values/value.js";
import { scanning } from "./costs.js";
import { CLAUSES, type Clause } from "./format-clauses.js";

interface Slot {
  clause: Clause;
  precision: number;
  /** Which argument it takes. */
  index: number;
}

/** The template's text and slots in order. An error is the last. */
function* piecesOf(template: string, argumentCount: number): Generator<string | Slot | ErrorValue> {
  let index = 0;
  for (const [text, digits, verb] of template.matchAll(/%%|[^%]+|%(?:\.(\d*))?([^]?)/g)) {
    spend(50);
    if (verb === undefined) yield text === "%%" ? "%" : text;
    else yield index < argumentCount ? slotOf(digits, verb, index++) : fail(`index ${index} out of range`);
  }
}

function slotOf(digits: string | undefined, verb: string, index: number): Slot | ErrorValue {
  const malformed = (reason: string): ErrorValue => fail(`could not parse formatting clause: ${reason}`);
  if (verb === "") {
    return digits === undefined
      ? fail("unexpected end of string")
      : malformed("error while parsing precision: could not find end of precision specifier");
  }
  if (digits === "") {
    return malformed(
      'error while parsing precision: error while converting precision to integer: strconv.Atoi: parsing "": invalid syntax',
    );
  }
  const clause = CLAUSES[verb];
  return clause
    ? { clause, precision: Number(digits ?? 6), index }
    : malformed(`unrecognized formatting clause "${verb}"`);
}

const misfit = ({ complaint }: Clause, { name }: Type): string =>
  `error during formatting: ${complaint}, was given ${name}`;

function format(template: string, values: List): ValueOrError {
  let result = "";
  for (const piece of piecesOf(template, values.length)) {
    if (piece instanceof ErrorValue) return piece;
    if (typeof piece === "string") {
      result += piece;
      continue;
    }
    const { clause, precision, index } = piece;
    const value = values[index] ?? null;
    const text = clause.kinds.includes(typeOf(value).kind) ? clause.write(value, precision) : undefined;
    if (text === undefined) return fail(misfit(clause, typeOf(value)));
    if (text instanceof ErrorValue) return fail(`error during formatting: ${text.message}`);
    result += text;
  }
  return result;
}

/** The argument, or the part of a literal one, whose type the clause does not take. */
function findMisfit(clause: Clause, argument: Expr): Expr | undefined {
  const { kind } = argument.type ?? DYN;
  if (kind !== "dyn" && !clause.kinds.includes(kind)) return argument;
  if (argument.kind !== "list" && argument.kind !== "map") return undefined;
  return childrenOf(argument)
    .map((part) => findMisfit(clause, part))
    .find(Boolean);
}

function findFault(call: Expr, template: string, args: Expr[]): [Expr, string] | undefined {
  let used = 0;
  for (const piece of piecesOf(template, args.length)) {
    if (piece instanceof ErrorValue) return [call, piece.message];
    if (typeof piece === "string") continue;
    const stray = findMisfit(piece.clause, args[used++] ?? call);
    if (stray) return [stray, misfit(piece.clause, stray.type ?? DYN)];
  }
  return used < args.length
    ? [call, `too many arguments supplied to string.format (expected ${used}, got ${args.length})`]
    : undefined;
}

function quoteForCel(text: string): string {
  spendOnText(text.length);
  const escaped = text.replace(/["\\]|[^ -\uffff]/g, (char) => {
    spend(20);
    return shortEscape(char) ?? char;
  });
  return `"${escaped}"`;
}

/** `format` and `strings.quote`. A literal template is checked against literal arguments when it is compiled. */
export const stringFormatLibrary: Library = {
  overloads: [
    method("format", [STRING, LIST], STRING, format, scanning()),
    // The API server lets this size wrap around.
    func(
      "strings.quote",
      [STRING],
      STRING,
      quoteForCel,
      scanning(1, ({ min, max }) => new Range(min + 2n, BigInt.asUintN(64, max * 2n + 2n))),
    ),
  ],
  validate(nodes, report) {
    for (const expr of nodes) {
      if (expr.kind !== "call" || expr.name !== "format") continue;
      const {
        target,
        args: [list],
      } = expr;
      if (target?.kind !== "literal" || typeof target.value !== "string" || list?.kind !== "list") continue;
      const fault = findFault(expr, target.value, childrenOf(list));
      if (fault) report(...fault);
    }
  },
};

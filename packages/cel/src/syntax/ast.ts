import type { Overload } from "../library.js";
import type { Type } from "../values/types.js";
import type { Value } from "../values/value.js";

/** Offsets into the source, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
  /** Where a caret points: at an operator, at a call's parenthesis, or else at the start. */
  at: number;
}

interface Node extends Span {
  /** Set by the checker. */
  type?: Type;
}

export interface Literal extends Node {
  kind: "literal";
  value: Value;
}

export interface Identifier extends Node {
  kind: "identifier";
  name: string;
}

/** `operand.field`, `operand.?field`, or `has(operand.field)`. */
export interface Select extends Node {
  kind: "select";
  operand: Expr;
  field: string;
  mode: "plain" | "optional" | "has";
  /** Set by the checker if the whole is one dotted name, such as `authorizer.requestResource`. */
  resolvedName?: string;
}

/** A function, a method, or an operator under its CEL name: `_+_`, `!_`, `@in`, `_[_]`, `_?_:_`. */
export interface Call extends Node {
  kind: "call";
  /** The checker turns `sets.contains(…)` from a method of `sets` into a function of that name, with no target. */
  name: string;
  target: Expr | undefined;
  args: Expr[];
  /** Set by the checker: those that the arguments' types allow. */
  overloads?: readonly Overload[];
}

/** `optional` is the `?` in `[?x]`, `{?k: v}` and `T{?f: v}`. */
export interface Item {
  value: Expr;
  optional: boolean;
}

export interface ListLiteral extends Node {
  kind: "list";
  items: Item[];
}

export interface MapLiteral extends Node {
  kind: "map";
  entries: (Item & { key: Expr })[];
}

/** `Name{field: value}`. */
export interface Initializer extends Node {
  kind: "initializer";
  name: string;
  fields: (Item & { name: string; at: number })[];
}

/** A macro that iterates. `filter` and `map` are both of the form `list`. */
export interface Loop extends Node {
  kind: "loop";
  form: "all" | "exists" | "existsOne" | "list" | "map" | "entries";
  range: Expr;
  variables: [string] | [string, string];
  filter: Expr | undefined;
  body: Expr;
  /** The same loop as a fold over the variable `@result`, by which types and static costs are defined. */
  fold: { initial: Expr; condition: Expr; step: Expr; result: Expr };
}

/** A name for a value, as `optMap` and `sortBy` make. */
export interface Binding extends Node {
  kind: "binding";
  name: string;
  value: Expr;
  body: Expr;
}

export type Expr = Literal | Identifier | Select | Call | ListLiteral | MapLiteral | Initializer | Loop | Binding;

export const ACCUMULATOR = "@result";

export const RESERVED_WORDS: ReadonlySet<string> = new Set(
  "as break const continue else false for function if import in let loop namespace null package return true var void while".split(
    " ",
  ),
);

/** A call's target, if it has one, and its arguments. */
export const operandsOf = (call: Call): Expr[] => (call.target ? [call.target, ...call.args] : call.args);

export function childrenOf(expr: Expr): Expr[] {
  switch (expr.kind) {
    case "literal":
    case "identifier":
      return [];
    case "select":
      return expr.resolvedName === undefined ? [expr.operand] : [];
    case "call":
      return operandsOf(expr);
    case "list":
      return expr.items.map(({ value }) => value);
    case "map":
      return expr.entries.flatMap(({ key, value }) => [key, value]);
    case "initializer":
      return expr.fields.map(({ value }) => value);
    case "loop":
      return expr.filter ? [expr.range, expr.filter, expr.body] : [expr.range, expr.body];
    case "binding":
      return [expr.value, expr.body];
  }
}

/** Visits each node once, parents first. Returning false from `visit` skips what is below that node. */
export function walk(root: Expr, visit: (expr: Expr) => unknown): void {
  // `optMap` uses its target twice.
  const seen = new Set<Expr>();
  const pending = [root];
  for (let expr = pending.pop(); expr; expr = pending.pop()) {
    if (seen.has(expr)) continue;
    seen.add(expr);
    if (visit(expr) !== false) for (const child of childrenOf(expr).toReversed()) pending.push(child);
  }
}

/** `a.b.c` as text, if the expression is nothing more. */
export function dottedName(expr: Expr): string | undefined {
  if (expr.kind === "identifier") return expr.name;
  if (expr.kind !== "select" || expr.mode !== "plain") return undefined;
  const prefix = dottedName(expr.operand);
  return prefix === undefined ? undefined : `${prefix}.${expr.field}`;
}

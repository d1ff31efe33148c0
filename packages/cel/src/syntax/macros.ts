import type { Issue } from "../compile-error.js";
import type { Value } from "../values/value.js";
import { ACCUMULATOR, type Call, type Expr, type Loop, type Span } from "./ast.js";

/** Rewrites a call as it is parsed. */
export interface Macro {
  name: string;
  isMethod: boolean;
  /** Not counting a method's target. */
  arity: number;
  /** `operands` begin with a method's target. */
  expand(nodes: NodeMaker, ...operands: Expr[]): Expr | Issue;
}

/** Makes nodes that stand where a macro was called. */
export class NodeMaker {
  readonly span: Span;

  constructor({ start, end, at }: Span) {
    this.span = { start, end, at };
  }

  literal(value: Value): Expr {
    return { kind: "literal", value, ...this.span };
  }

  identifier(name: string): Expr {
    return { kind: "identifier", name, ...this.span };
  }

  call(name: string, ...args: Expr[]): Call {
    return { kind: "call", name, target: undefined, args, ...this.span };
  }

  method(target: Expr, name: string, ...args: Expr[]): Call {
    return { kind: "call", name, target, args, ...this.span };
  }

  list(...values: Expr[]): Expr {
    return { kind: "list", items: values.map((value) => ({ value, optional: false })), ...this.span };
  }

  binding(name: string, value: Expr, body: Expr): Expr {
    return { kind: "binding", name, value, body, ...this.span };
  }

  /** `complaint` is for a variable that is not a plain name. */
  loop(
    form: Loop["form"],
    range: Expr,
    names: Expr[],
    filter: Expr | undefined,
    body: Expr,
    complaint = "argument must be a simple name",
  ): Expr | Issue {
    const variables: string[] = [];
    for (const variable of names) {
      const { at } = variable;
      if (variable.kind !== "identifier") return { message: complaint, at };
      if (variables.includes(variable.name)) return { message: `duplicate variable name: ${variable.name}`, at };
      if (variable.name === "__result__") return { message: "iteration variable overwrites accumulator variable", at };
      variables.push(variable.name);
    }
    const fold = this.#fold(form, variables[0] ?? "", body);
    if (filter) fold.step = this.call("_?_:_", filter, fold.step, this.identifier(ACCUMULATOR));
    return { kind: "loop", form, range, variables: variables as Loop["variables"], filter, body, fold, ...this.span };
  }

  #fold(form: Loop["form"], key: string, body: Expr): Loop["fold"] {
    const sofar = (): Expr => this.identifier(ACCUMULATOR);
    const fold = (initial: Expr, step: Expr, condition = this.literal(true), result = sofar()): Loop["fold"] => ({
      initial,
      condition,
      step,
      result,
    });
    const emptyMap: Expr = { kind: "map", entries: [], ...this.span };
    switch (form) {
      case "all":
        return fold(this.literal(true), this.call("_&&_", sofar(), body), this.call("@not_strictly_false", sofar()));
      case "exists":
        return fold(
          this.literal(false),
          this.call("_||_", sofar(), body),
          this.call("@not_strictly_false", this.call("!_", sofar())),
        );
      case "existsOne": {
        const step = this.call("_?_:_", body, this.call("_+_", sofar(), this.literal(1)), sofar());
        return fold(this.literal(0), step, undefined, this.call("_==_", sofar(), this.literal(1)));
      }
      case "list":
        return fold(this.list(), this.call("_+_", sofar(), this.list(body)));
      case "map":
        return fold(emptyMap, this.call("cel.@mapInsert", sofar(), this.identifier(key), body));
      case "entries":
        return fold(emptyMap, this.call("cel.@mapInsert", sofar(), body));
    }
  }
}

export const methodMacro = (name: string, arity: number, expand: Macro["expand"]): Macro => ({
  name,
  isMethod: true,
  arity,
  expand,
});

/** `range.name(variables…, [filter,] body)`. */
export function loopMacro(
  name: string,
  form: Loop["form"],
  variables: 1 | 2,
  filtered = false,
  complaint?: string,
): Macro {
  return methodMacro(name, variables + (filtered ? 2 : 1), (nodes, range, ...args) =>
    nodes.loop(
      form,
      range,
      args.slice(0, variables),
      filtered ? args[variables] : undefined,
      args.at(-1) ?? range,
      complaint,
    ),
  );
}

export const macroKey = (name: string, isMethod: boolean, arity: number): string =>
  `${isMethod ? "." : ""}${name}/${arity}`;

import { CompileError, type Issue } from "../compile-error.js";
import { codePointCount } from "../values/text.js";
import { ErrorValue } from "../values/value.js";
import { childrenOf, RESERVED_WORDS, type Call, type Expr, type Item, type Span } from "./ast.js";
import { showToken, tokenize, type Token } from "./lexer.js";
import { literalValue } from "./literals.js";
import { macroKey, NodeMaker, type Macro } from "./macros.js";
import { SyntaxFault, TokenStream } from "./token-stream.js";

const MAX_CODE_POINTS = 100_000;
const MAX_DEPTH = 250;

/** Operators by how tightly they bind, loosest first. */
const PRECEDENCE = new Map(
  [
    ["<", "<=", ">=", ">", "==", "!=", "in"],
    ["+", "-"],
    ["*", "/", "%"],
  ].flatMap((kinds, level) => kinds.map((kind) => [kind, level])),
);
const LITERALS = ["true", "false", "null", "NUM_FLOAT", "NUM_INT", "NUM_UINT", "STRING", "BYTES", "IDENTIFIER"];
const STARTS_OPERAND = ["[", "{", "(", ".", "-", "!", ...LITERALS];
const STARTS_MEMBER = STARTS_OPERAND.filter((kind) => kind !== "!");
const STARTS_ITEM = ["[", "{", "(", ".", "-", "!", "?", ...LITERALS];
const STARTS_ARGUMENTS = ["[", "{", "(", ")", ".", "-", "!", ...LITERALS];
const STARTS_LIST = ["[", "]", "{", "(", ".", ",", "-", "!", "?", ...LITERALS];
const STARTS_MAP = ["[", "{", "}", "(", ".", ",", "-", "!", "?", ...LITERALS];
const FIELD_NAMES = ["IDENTIFIER", "ESC_IDENTIFIER"];

export interface Dialect {
  /** By `macroKey`. */
  macros: ReadonlyMap<string, Macro>;
  optionalSyntax: boolean;
}

/** Throws a `CompileError`. */
export function parse(source: string, dialect: Dialect): Expr {
  const issues: Issue[] = [];
  const size = source.length > MAX_CODE_POINTS ? codePointCount(source) : source.length;
  if (size > MAX_CODE_POINTS) {
    issues.push({ message: `expression code point size exceeds limit: size: ${size}, limit ${MAX_CODE_POINTS}` });
  } else {
    try {
      const root = new Parser(new TokenStream(tokenize(source, issues)), dialect, issues).whole();
      if (issues.length === 0) return root;
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      issues.push(error.issue);
    }
  }
  throw new CompileError("syntax", issues, source);
}

class Parser {
  /** The API server limits the nesting of each rule of its grammar, and that of the tree. */
  readonly #nesting = { expression: 0, relation: 0, arithmetic: 0 };
  readonly #heights = new Map<Expr, number>();

  constructor(
    private readonly tokens: TokenStream,
    private readonly dialect: Dialect,
    private readonly issues: Issue[],
  ) {}

  whole(): Expr {
    const root = this.#expression();
    this.tokens.expect("<EOF>", []);
    return root;
  }

  #nested(rule: "expression" | "relation" | "arithmetic", read: () => Expr): Expr {
    if (++this.#nesting[rule] > MAX_DEPTH)
      throw new SyntaxFault({ message: `expression recursion limit exceeded: ${MAX_DEPTH}` });
    const expr = read();
    this.#nesting[rule]--;
    return expr;
  }

  /** Records a node's height. Only operators, selections and methods add to it. */
  #measured(expr: Expr, rise: 0 | 1, children = childrenOf(expr)): Expr {
    let height = 0;
    for (const child of children) height = Math.max(height, this.#heights.get(child) ?? 0);
    if (height + rise > MAX_DEPTH) throw new SyntaxFault({ message: "max recursion depth exceeded" });
    this.#heights.set(expr, height + rise);
    return expr;
  }

  #span(start: number, mark: Token): Span {
    return { start, end: this.tokens.end, at: mark.start };
  }

  #call(name: string, target: Expr | undefined, args: Expr[], span: Span, rise: 0 | 1): Expr {
    const call: Call = { kind: "call", name, target, args, ...span };
    const operands = childrenOf(call);
    const macro = this.dialect.macros.get(macroKey(name, target !== undefined, args.length));
    const expansion = macro?.expand(new NodeMaker(span), ...operands) ?? call;
    if ("message" in expansion) this.issues.push(expansion);
    return this.#measured("message" in expansion ? call : expansion, rise, operands);
  }

  #expression(): Expr {
    return this.#nested("expression", () => {
      const { start } = this.tokens.peek();
      const condition = this.#logic("||");
      const mark = this.tokens.take("?");
      if (!mark) return condition;
      const ifTrue = this.#within([":"], () => this.#logic("||"));
      this.tokens.expect(":", STARTS_OPERAND);
      const args = [condition, ifTrue, this.#expression()];
      return this.#call("_?_:_", undefined, args, this.#span(start, mark), 1);
    });
  }

  /** A run of one logical operator, as a balanced tree so that its length is not limited. */
  #logic(operator: "||" | "&&"): Expr {
    const terms: { expr: Expr; start: number; end: number }[] = [];
    const marks: Token[] = [];
    for (;;) {
      const { start } = this.tokens.peek();
      const expr = operator === "||" ? this.#logic("&&") : this.#nested("relation", () => this.#binary(0));
      terms.push({ expr, start, end: this.tokens.end });
      const mark = this.tokens.take(operator);
      if (!mark) break;
      marks.push(mark);
    }
    const join = (first: number, last: number): Expr => {
      const [from, to] = [terms[first], terms[last]] as [(typeof terms)[0], (typeof terms)[0]];
      if (first === last) return from.expr;
      const middle = (first + last) >> 1;
      const span = { start: from.start, end: to.end, at: marks[middle]?.start ?? 0 };
      return this.#call(`_${operator}_`, undefined, [join(first, middle), join(middle + 1, last)], span, 0);
    };
    return join(0, marks.length);
  }

  #binary(loosest: number): Expr {
    const { start } = this.tokens.peek();
    let left = loosest === 0 ? this.#arithmetic(1) : this.#unary();
    for (;;) {
      const level = PRECEDENCE.get(this.tokens.peek().kind) ?? -1;
      if (level < loosest) return left;
      const mark = this.tokens.next();
      const right = level === 0 ? this.#nested("relation", () => this.#arithmetic(1)) : this.#arithmetic(level + 1);
      left = this.#call(
        mark.kind === "in" ? "@in" : `_${mark.kind}_`,
        undefined,
        [left, right],
        this.#span(start, mark),
        1,
      );
    }
  }

  #arithmetic(loosest: number): Expr {
    return this.#nested("arithmetic", () => this.#binary(loosest));
  }

  #atSignedNumber(): boolean {
    return this.tokens.peek().kind === "-" && /^NUM_(INT|FLOAT)/.test(this.tokens.peek(1).kind);
  }

  #unary(): Expr {
    this.tokens.require(STARTS_OPERAND);
    const mark = this.tokens.peek();
    if ((mark.kind !== "!" && mark.kind !== "-") || this.#atSignedNumber()) return this.#member();
    let count = 0;
    while (this.tokens.take(mark.kind)) count++;
    if (mark.kind === "!") this.tokens.require(STARTS_OPERAND, "extraneous");
    else if (!STARTS_MEMBER.includes(this.tokens.peek().kind)) throw this.#noAlternative("-");
    const operand = this.#member();
    return count % 2 === 0
      ? operand
      : this.#call(`${mark.kind}_`, undefined, [operand], this.#span(mark.start, mark), 0);
  }

  #noAlternative(before: string): SyntaxFault {
    const { kind, text } = this.tokens.peek();
    if (before === "." && /^(true|false|null)$/.test(kind))
      return this.tokens.fault(`mismatched input '${text}' expecting IDENTIFIER`);
    return this.tokens.fault(`no viable alternative at input '${before}${kind === "<EOF>" ? "" : showToken(text)}'`);
  }

  #member(): Expr {
    const { start } = this.tokens.peek();
    let expr = this.#primary();
    for (let mark; (mark = this.tokens.take(".") ?? this.tokens.take("["));) {
      const optional = this.#optionalMark(mark);
      if (mark.kind === "[") {
        const index = this.#within(["]"], () => this.#expression());
        this.tokens.expect("]");
        expr = this.#call(optional ? "_[?_]" : "_[_]", undefined, [expr, index], this.#span(start, mark), 1);
      } else if (!optional && this.tokens.peek().kind === "IDENTIFIER" && this.tokens.peek(1).kind === "(") {
        const [name, open] = [this.tokens.next(), this.tokens.next()];
        expr = this.#call(name.text, expr, this.#arguments(), this.#span(start, open), 1);
      } else {
        if (!optional && !FIELD_NAMES.includes(this.tokens.peek().kind)) throw this.#noAlternative(".");
        const field = this.#fieldName();
        const mode = optional ? "optional" : "plain";
        expr = this.#measured({ kind: "select", operand: expr, field, mode, ...this.#span(start, mark) }, 1);
      }
    }
    return expr;
  }

  #optionalMark(after?: Token): boolean {
    const mark = this.tokens.take("?");
    if (mark && !this.dialect.optionalSyntax) {
      this.issues.push({ message: `unsupported syntax '${after?.text ?? ""}?'`, at: (after ?? mark).start });
    }
    return mark !== undefined;
  }

  #fieldName(): string {
    this.tokens.require(FIELD_NAMES);
    const { kind, text, start } = this.tokens.next();
    if (kind === "ESC_IDENTIFIER") this.issues.push({ message: "unsupported syntax: '`'", at: start });
    return text;
  }

  #within<T>(closers: string[], read: () => T): T {
    this.tokens.closers.push(closers);
    const result = read();
    this.tokens.closers.pop();
    return result;
  }

  #arguments(): Expr[] {
    this.tokens.require(STARTS_ARGUMENTS);
    const args: Expr[] = [];
    if (this.tokens.peek().kind !== ")") {
      do args.push(this.#within([")", ","], () => this.#expression()));
      while (this.tokens.take(","));
    }
    this.tokens.expect(")");
    return args;
  }

  /** What stands between brackets, where a last comma is allowed. */
  #items<T>(closer: string, opening: string[], starts: string[], read: () => T): T[] {
    this.tokens.require(opening);
    const items: T[] = [];
    while (starts.includes(this.tokens.peek().kind)) {
      items.push(this.#within([closer, ","], read));
      this.tokens.require([closer, ","]);
      this.tokens.take(",");
    }
    if (items.length === 0) this.tokens.take(",");
    this.tokens.expect(closer);
    return items;
  }

  #primary(): Expr {
    const first = this.tokens.peek();
    if (first.kind === "IDENTIFIER" || first.kind === ".") return this.#named();
    if (this.tokens.take("(")) {
      const inner = this.#within([")"], () => this.#expression());
      this.tokens.expect(")");
      return inner;
    }
    if (this.tokens.take("[")) {
      const items = this.#items("]", STARTS_LIST, STARTS_ITEM, (): Item => ({
        optional: this.#optionalMark(),
        value: this.#expression(),
      }));
      return this.#measured({ kind: "list", items, ...this.#span(first.start, first) }, 0);
    }
    if (this.tokens.take("{")) {
      const entries = this.#items("}", STARTS_MAP, STARTS_ITEM, () => {
        const optional = this.#optionalMark();
        const key = this.#within([":"], () => this.#expression());
        this.tokens.expect(":", STARTS_OPERAND);
        return { optional, key, value: this.#expression() };
      });
      return this.#measured({ kind: "map", entries, ...this.#span(first.start, first) }, 0);
    }
    const negative = this.tokens.take("-") !== undefined;
    if (negative && !/^NUM_(INT|FLOAT)/.test(this.tokens.peek().kind)) throw this.#noAlternative("-");
    const value = literalValue(this.tokens.peek(), negative);
    if (value === undefined) throw this.tokens.unexpected(STARTS_MEMBER);
    this.tokens.next();
    if (value instanceof ErrorValue) this.issues.push({ message: value.message, at: first.start });
    return { kind: "literal", value: value instanceof ErrorValue ? null : value, ...this.#span(first.start, first) };
  }

  /** A variable, a function's call or an initialiser. A leading dot changes nothing, as there are no namespaces. */
  #named(): Expr {
    const { start } = this.tokens.peek();
    if (this.tokens.take(".") && this.tokens.peek().kind !== "IDENTIFIER") throw this.#noAlternative(".");
    const first = this.tokens.next();
    let ahead = 0;
    while (this.tokens.peek(ahead).kind === "." && this.tokens.peek(ahead + 1).kind === "IDENTIFIER") ahead += 2;
    if (this.tokens.peek(ahead).kind === "{") {
      let name = first.text;
      for (; ahead > 0; ahead--) name += this.tokens.next().text;
      return this.#initializer(name, start);
    }
    if (RESERVED_WORDS.has(first.text)) this.issues.push({ message: `reserved identifier: ${first.text}`, at: start });
    const open = this.tokens.take("(");
    if (open) return this.#call(first.text, undefined, this.#arguments(), this.#span(start, open), 0);
    return { kind: "identifier", name: first.text, ...this.#span(start, first) };
  }

  #initializer(name: string, start: number): Expr {
    const open = this.tokens.next();
    const fields = this.#items("}", ["}", ",", "?", ...FIELD_NAMES], ["?", ...FIELD_NAMES], () => ({
      optional: this.#optionalMark(),
      name: this.#fieldName(),
      at: this.tokens.expect(":", STARTS_OPERAND).start,
      value: this.#expression(),
    }));
    return this.#measured({ kind: "initializer", name, fields, ...this.#span(start, open) }, 0);
  }
}

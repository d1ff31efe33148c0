import type { Issue } from "../compile-error.js";
import { showToken, type Token } from "./lexer.js";

/** Ends parsing. The API server's parser goes on and may report more, but its first syntax error is this one. */
export class SyntaxFault extends Error {
  constructor(readonly issue: Issue) {
    super(issue.message);
  }
}

const OPERATORS = ["<EOF>", "==", "!=", "in", "<", "<=", ">=", ">", "&&", "||", "[", ".", "-", "?", "+", "*", "/", "%"];

const showKind = (kind: string): string => (/^<?[A-Z]/.test(kind) ? kind : `'${kind}'`);

/** A cursor over tokens, which words its complaints as the API server's parser does. */
export class TokenStream {
  #index = 0;
  /** The tokens that would end each construct that is open. */
  readonly closers: string[][] = [];

  constructor(private readonly tokens: readonly Token[]) {}

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.#index + ahead, this.tokens.length - 1)] as Token;
  }

  /** Where the last token taken ends. */
  get end(): number {
    return this.tokens[this.#index - 1]?.end ?? 0;
  }

  next(): Token {
    const token = this.peek();
    this.#index++;
    return token;
  }

  take(kind: string): Token | undefined {
    return this.peek().kind === kind ? this.next() : undefined;
  }

  /** `following` are the tokens that could come after it, by which one that is merely missing is recognised. */
  expect(kind: string, following?: readonly string[]): Token {
    const token = this.take(kind);
    if (token) return token;
    const outer = this.closers.at(-1);
    following ??= outer ? [...OPERATORS.slice(1), ...outer] : OPERATORS;
    if (this.peek(1).kind === kind || !following.includes(this.peek().kind)) throw this.unexpected([kind]);
    throw this.fault(`missing ${showKind(kind)} at '${showToken(this.peek().text)}'`);
  }

  /** Complains unless one of these comes next. */
  require(kinds: readonly string[], adjective?: string): void {
    if (!kinds.includes(this.peek().kind)) throw this.unexpected(kinds, adjective);
  }

  unexpected(kinds: readonly string[], adjective?: string): SyntaxFault {
    const wanted = kinds.map(showKind).join(", ");
    adjective ??= kinds.includes(this.peek(1).kind) ? "extraneous" : "mismatched";
    return this.fault(
      `${adjective} input '${showToken(this.peek().text)}' expecting ${kinds.length > 1 ? `{${wanted}}` : wanted}`,
    );
  }

  fault(message: string): SyntaxFault {
    return new SyntaxFault({ message: `Syntax error: ${message}`, at: this.peek().start });
  }
}

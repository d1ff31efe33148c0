import {
  Composer,
  type CST,
  type Document,
  type DocumentOptions,
  Lexer,
  type ParseOptions,
  Parser,
  type SchemaOptions,
} from "yaml";

type Scan = (this: Scanner) => Generator<string, unknown>;

/** The library has no option for this, so it takes three private members. Should they go, it stays strict. */
interface Scanner {
  indentNext: number;
  parseFlowCollection: Scan;
  parseQuotedScalar: Scan;
}

/** Parses as kubectl does where YAML 1.2 is stricter: within quotes and brackets, a line may have any indentation. */
export function parseWithFreeIndentation(
  text: string,
  options: ParseOptions & DocumentOptions & SchemaOptions,
): Document.Parsed[] {
  const lexer = new Lexer();
  const scanner = lexer as unknown as Scanner;
  for (const name of ["parseFlowCollection", "parseQuotedScalar"] as const) {
    const scan = scanner[name];
    scanner[name] = function* () {
      const { indentNext } = this;
      this.indentNext = 0;
      const next = yield* scan.call(this);
      this.indentNext = indentNext;
      return next;
    };
  }
  function* tokens(): Generator<CST.Token> {
    const parser = new Parser();
    for (const lexeme of lexer.lex(text)) yield* parser.next(lexeme);
    yield* parser.end();
  }
  return [...new Composer(options).compose(tokens())];
}

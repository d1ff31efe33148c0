import type { Issue } from "../compile-error.js";

export interface Token {
  /** A symbol or keyword is its own kind. The others are named as in syntax errors: `IDENTIFIER`, `NUM_INT`, `<EOF>`. */
  kind: string;
  text: string;
  start: number;
  end: number;
}

const ESCAPE = String.raw`\\(?:[abfnrtv"'\\?\x60]|[0-3][0-7]{2}|[xX][\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})`;
const openString = (mark: string): string => String.raw`${mark}(?:${ESCAPE}|[^\\${mark}\n\r])*`;
const stringIn = (mark: string): string =>
  String.raw`${mark}{3}(?:${ESCAPE}|[^\\])*?${mark}{3}|${openString(mark)}${mark}|[rR]${mark}{3}[^]*?${mark}{3}|[rR]${mark}[^${mark}\n\r]*${mark}`;

/** What each group of `TOKEN` matches. The first is white space and comments. */
const KINDS = ["", "STRING", "NUM_FLOAT", "NUM_INT", "IDENTIFIER", "ESC_IDENTIFIER", "symbol"];
const TOKEN = new RegExp(
  [
    String.raw`[\t \r\n\f]+|//[^\n]*`,
    `[bB]?(?:${stringIn('"')}|${stringIn("'")})`,
    String.raw`\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+`,
    String.raw`(?:0x[\da-fA-F]+|\d+)[uU]?`,
    String.raw`[A-Za-z_]\w*`,
    String.raw`\x60[\w./ -]+\x60`,
    String.raw`[=!<>]=|&&|\|\||[<>[\]{}().,!?:+*/%-]`,
  ]
    .map((pattern) => `(${pattern})`)
    .join("|"),
  "y",
);

/** The longest start of a token, and the character that spoils it. */
const BROKEN_TOKEN = String.raw`(?:(?:${openString('"')}|${openString("'")})(?:\\(?:[0-3][0-7]?|[xXuU][\da-fA-F]*)?)?|\x60[\w./ -]*|[=&|])?[^]?`;

const KEYWORDS = new Set(["true", "false", "null", "in"]);

export const showToken = (text: string): string =>
  text.replaceAll("\n", "\\n").replaceAll("\r", "\\r").replaceAll("\t", "\\t");

/** Text that is no token is reported and skipped. The last token is always `<EOF>`. */
export function tokenize(source: string, issues: Issue[]): Token[] {
  const tokens: Token[] = [];
  let broken: RegExp | undefined;
  for (let start = 0; start < source.length && issues.length <= 100;) {
    TOKEN.lastIndex = start;
    const match = TOKEN.exec(source);
    if (!match) {
      (broken ??= new RegExp(BROKEN_TOKEN, "uy")).lastIndex = start;
      const text = broken.exec(source)?.[0] ?? " ";
      issues.push({ message: `Syntax error: token recognition error at: '${text}'`, at: start });
      start += text.length;
      continue;
    }
    const [text] = match;
    const kind = KINDS[match.indexOf(text, 1) - 1];
    if (kind) tokens.push({ kind: refine(kind, text), text, start, end: start + text.length });
    start += text.length;
  }
  tokens.push({ kind: "<EOF>", text: "<EOF>", start: source.length, end: source.length });
  return tokens;
}

function refine(kind: string, text: string): string {
  if (kind === "symbol" || KEYWORDS.has(text)) return text;
  if (kind === "STRING" && /^b/i.test(text)) return "BYTES";
  return kind === "NUM_INT" && /u$/i.test(text) ? "NUM_UINT" : kind;
}

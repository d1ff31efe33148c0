import { checkedInt, checkedUint, double } from "../values/numbers.js";
import { Bytes } from "../values/text.js";
import { ErrorValue, fail, type ValueOrError } from "../values/value.js";
import type { Token } from "./lexer.js";

const CONTROLS: Record<string, number> = { a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11 };

/** The value of a literal's token. Undefined if the token is no literal. */
export function literalValue({ kind, text }: Token, negative: boolean): ValueOrError | undefined {
  switch (kind) {
    case "true":
    case "false":
      return kind === "true";
    case "null":
      return null;
    case "NUM_INT":
      return orInvalid("int", checkedInt(negative ? -BigInt(text) : BigInt(text)));
    case "NUM_UINT":
      return orInvalid("uint", checkedUint(BigInt(text.slice(0, -1))));
    case "NUM_FLOAT":
      return Number.isFinite(Number(text))
        ? double(negative ? -Number(text) : Number(text))
        : fail("invalid double literal");
    case "STRING":
      return stringOf(piecesOf(text));
    case "BYTES":
      return bytesOf(piecesOf(text.slice(1)));
    default:
      return undefined;
  }
}

function orInvalid(type: string, value: ValueOrError): ValueOrError {
  return value instanceof ErrorValue ? fail(`invalid ${type} literal`) : value;
}

/** Plain text at the even places, and at the odd ones what follows a backslash. */
function piecesOf(literal: string): string[] {
  const raw = /^r/i.test(literal);
  const quoted = (raw ? literal.slice(1) : literal).replace(/\r\n?/g, "\n");
  const marks = /^("""|''')/.test(quoted) ? 3 : 1;
  const body = quoted.slice(marks, -marks);
  return raw ? [body] : body.split(/\\([0-3]..|[xX]..|u.{4}|U.{8}|.)/);
}

function codeOf(escape: string): number {
  if (escape.length === 1) return CONTROLS[escape] ?? escape.charCodeAt(0);
  return /^\d/.test(escape) ? parseInt(escape, 8) : parseInt(escape.slice(1), 16);
}

function stringOf(pieces: string[]): ValueOrError {
  let text = "";
  for (const [i, piece] of pieces.entries()) {
    const code = i % 2 === 0 ? 0 : codeOf(piece);
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return fail("invalid unicode code point");
    text += i % 2 === 0 ? piece : String.fromCodePoint(code);
  }
  return text;
}

function bytesOf(pieces: string[]): ValueOrError {
  if (pieces.some((piece, i) => i % 2 === 1 && /^u/i.test(piece))) return fail("unable to unescape string");
  return new Bytes(
    Buffer.concat(pieces.map((piece, i) => (i % 2 === 0 ? Buffer.from(piece) : Buffer.of(codeOf(piece))))),
  );
}

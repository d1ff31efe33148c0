import { spend } from "../meter.js";
import { BYTES, type Type } from "./types.js";
import { CelObject, type Value } from "./value.js";

const SURROGATE = /[\ud800-\udfff]/;

/** Whether UTF-16 offsets into it differ from CEL's, which count code points. */
export function hasSurrogates(text: string): boolean {
  spend(4 + (text.length >> 3));
  return SURROGATE.test(text);
}

export function codePointCount(text: string): number {
  if (!hasSurrogates(text)) return text.length;
  spend(text.length);
  let count = 0;
  for (let i = 0; i < text.length; i += (text.codePointAt(i) ?? 0) > 0xffff ? 2 : 1) count++;
  return count;
}

/** By code point, which differs from JavaScript's order above U+D7FF. */
export function compareStrings(left: string, right: string): number {
  if (hasSurrogates(left) || hasSurrogates(right)) {
    spend(left.length + right.length);
    return Buffer.compare(Buffer.from(left), Buffer.from(right));
  }
  return left < right ? -1 : left > right ? 1 : 0;
}

const ESCAPES: Record<string, string> = {
  "\x07": "\\a",
  "\b": "\\b",
  "\f": "\\f",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "\v": "\\v",
  "\\": "\\\\",
  '"': '\\"',
};

/** The two-character escape that CEL and Go both have for a character. */
export const shortEscape = (char: string): string | undefined => ESCAPES[char];

/** Made when it is needed: as a literal, it would load Unicode's tables at import. */
let unprintable: RegExp | undefined;

/** As Go's `%q` does, which the API server's messages use. */
export function quote(text: string): string {
  spend(text.length * 4);
  const escaped = text.replace((unprintable ??= new RegExp(String.raw`["\\]|(?! )[\p{C}\p{Z}]`, "gu")), (char) => {
    spend(35);
    const code = char.codePointAt(0) ?? 0;
    const [mark, width] = code < 0x80 ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
    return shortEscape(char) ?? `\\${mark}${code.toString(16).padStart(width, "0")}`;
  });
  return `"${escaped}"`;
}

export class Bytes extends CelObject {
  constructor(readonly bytes: Buffer) {
    super();
  }

  get type(): Type {
    return BYTES;
  }

  equals(other: Value): boolean {
    spend(this.bytes.length >> 4);
    return other instanceof Bytes && this.bytes.equals(other.bytes);
  }

  override size(): number {
    return this.bytes.length;
  }

  override toJson(): string {
    spend(this.bytes.length * 2);
    return this.bytes.toString("base64");
  }
}

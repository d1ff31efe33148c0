import type { Json } from "@pratique/core";

const WORDS = new Map<string, Json>(
  Object.entries({ true: "y yes true on", false: "n no false off", null: "null" }).flatMap(([json, words]) =>
    words
      .split(" ")
      .flatMap((word) => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)])
      .map((spelling): [string, Json] => [spelling, JSON.parse(json) as Json]),
  ),
)
  .set("", null)
  .set("~", null);

const INTEGER = /^([-+]?)(0[xX][\da-fA-F]+|0[bB][01]+|0[oO]?[0-7]+|0|[1-9]\d*)$/;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;

/**
 * What kubectl makes of an unquoted scalar. That is YAML 1.1 without its dates and base-60 numbers: `yes` is true,
 * `0644` is 420, and `2024-01-31` and `1:30` stay text. Throws for a number that JSON cannot hold.
 */
export function resolvePlainScalar(text: string): Json {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  if (NOT_FINITE.test(text)) throw new RangeError(`${text} is not a JSON number; put it in quotes if it is text`);

  const digits = text.replaceAll("_", "");
  const [, sign, magnitude] = (digits.length <= 80 && INTEGER.exec(digits)) || [];
  if (magnitude !== undefined) {
    const integer = BigInt(magnitude.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  }
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}

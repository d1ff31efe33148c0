import { Bytes } from "./text.js";
import { Duration, parseDuration, parseTimestamp, type Timestamp } from "./time.js";
import { fail, type ErrorValue } from "./value.js";

/** Each unit's size in nanoseconds, its exact names, and the start of its long name. */
const DURATION_UNITS = [
  [1, ["ns"], "nano"],
  [1e3, ["us", "µs"], "micro"],
  [1e6, ["ms"], "milli"],
  [1e9, ["s"], "sec"],
  [6e10, ["m"], "min"],
  [3.6e12, ["h", "hr"], "hour"],
  [8.64e13, ["d"], "day"],
  [6.048e14, ["w", "wk"], "week"],
] as const;

/** Go's syntax, or the looser `3 days 2 hours`. */
export function readDuration(text: string): Duration | undefined {
  const exact = parseDuration(text);
  if (exact) return exact;
  let nanos: bigint | undefined;
  for (const [, digits = "", word = ""] of text.matchAll(/(?<!\d)(\d+)[\t\n\f\r ]*([A-Za-zµ]+)/g)) {
    if (Number(digits) >= 2 ** 63) return undefined;
    const name = word.toLowerCase();
    const unit = DURATION_UNITS.find(
      ([, names, stem]) => names.some((short) => short === name) || name.startsWith(stem),
    );
    if (unit) nanos = (nanos ?? 0n) + BigInt(digits) * BigInt(unit[0]);
  }
  return nanos === undefined ? undefined : new Duration(BigInt.asIntN(64, nanos));
}

export function readDate(text: string): Timestamp | undefined {
  return text.length === 10 ? parseTimestamp(`${text}T00:00:00Z`) : undefined;
}

/** RFC 3339, whose offset may be left out. The empty string is the start of 1970. */
export function readDateTime(text: string): Timestamp | undefined {
  return parseTimestamp(text || "1970-01-01T00:00:00Z") ?? parseTimestamp(`${text}Z`);
}

/** The API server validates `format: byte` as standard base64, but decodes it for CEL with the URL alphabet. */
export function readBytes(text: string): Bytes | ErrorValue {
  const joined = text.replace(/[\r\n]/g, "");
  const validLength = /^[\w-]*={0,2}/.exec(joined)?.[0].length ?? 0;
  if (validLength === joined.length && validLength % 4 === 0) return new Bytes(Buffer.from(joined, "base64url"));
  const at = validLength < joined.length ? validLength : validLength - (validLength % 4);
  return fail(`Invalid byte formatted string ${text}: illegal base64 data at input byte ${at}`);
}

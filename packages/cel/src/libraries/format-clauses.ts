import { spend, spendOnText } from "../meter.js";
import { describe, typeOf } from "../values/inspect.js";
import { isMap, keysOf, lookUp, type MapValue } from "../values/maps.js";
import { floatOf, formatDouble, magnitudeOf } from "../values/numbers.js";
import { Bytes, compareStrings, quote } from "../values/text.js";
import type { TypeKind } from "../values/types.js";
import { ErrorValue, fail, isList, type ValueOrError, type Value } from "../values/value.js";
import { decodeUtf8 } from "./conversions.js";

type Text = string | ErrorValue;

/** What a `%` verb of `format` takes, and how it writes it. */
export interface Clause {
  kinds: readonly TypeKind[];
  /** Followed by the type that was given. */
  complaint: string;
  /** Undefined if it cannot write this value after all. */
  write(value: Value, precision: number): Text | undefined;
}

const PRINTABLE: TypeKind[] = [
  "list",
  "map",
  "int",
  "uint",
  "double",
  "bool",
  "string",
  "timestamp",
  "bytes",
  "duration",
  "type",
  "null",
];

function plain(value: ValueOrError): Text {
  if (isList(value)) return enclose("[", value.map(member), "]");
  if (isMap(value)) return entries(value);
  if (!(value instanceof Bytes)) return value === null ? "null" : describe(value);
  const text = decodeUtf8(value);
  return text instanceof ErrorValue ? fail(`could not convert argument ${quote(text.message)} to string`) : text;
}

function enclose(open: string, parts: Text[], close: string): Text {
  const error = parts.find((part) => part instanceof ErrorValue);
  if (error) return error;
  const text = open + (parts as string[]).join(", ") + close;
  spendOnText(text.length);
  return text;
}

/** Within a list or map, a value is written much as CEL would spell it. */
function member(value: ValueOrError): Text {
  spend(40);
  const { kind, name } = typeOf(value);
  if (!PRINTABLE.includes(kind)) return fail(`no formatting function for ${name}`);
  if (kind === "double")
    return Number.isFinite(floatOf(value)) ? fixed(floatOf(value), 6) : quote(formatDouble(floatOf(value)));
  const text = plain(value);
  if (text instanceof ErrorValue) return text;
  if (kind === "timestamp" || kind === "duration") return `${kind}(${quote(text)})`;
  return kind === "string" ? quote(text) : kind === "bytes" ? `b${quote(text)}` : text;
}

function entries(map: MapValue): Text {
  const pairs: [string, Text][] = [];
  for (const key of keysOf(map)) {
    const { kind, name } = typeOf(key);
    if (!["string", "bool", "int", "uint"].includes(kind))
      return fail(`no formatting function for map key of type ${name}`);
    pairs.push([member(key) as string, member(lookUp(map, key) ?? null)]);
  }
  pairs.sort(([a], [b]) => compareStrings(a, b));
  return enclose(
    "{",
    pairs.map(([key, text]) => (text instanceof ErrorValue ? text : `${key}:${text}`)),
    "}",
  );
}

/** Exactly so many decimals, with ties to even. `toFixed` rounds ties up, and gives up at 1e21. */
function fixed(value: number, decimals: number): string {
  spend(200 + decimals * 100 + Math.abs(Math.log2(Math.abs(value) || 1)) * 16);
  let [mantissa, halvings] = [Math.abs(value), 0n];
  for (; !Number.isInteger(mantissa); halvings++) mantissa *= 2;
  const scaled = BigInt(mantissa) * 10n ** BigInt(decimals);
  let units = scaled >> halvings;
  const excess = 2n * (scaled - (units << halvings)) - (1n << halvings);
  if (excess > 0n || (excess === 0n && units % 2n === 1n)) units++;
  const digits = String(units).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  return `${value < 0 || Object.is(value, -0) ? "-" : ""}${digits.slice(0, point)}${decimals > 0 ? "." : ""}${digits.slice(point)}`;
}

/** `%f` and `%e` write for the American locale, and also take the names of the floats that are not finite. */
function localized(
  write: (value: number, precision: number) => string,
): (value: Value, precision: number) => string | undefined {
  return (value, precision) => {
    if (typeof value === "string" && !/^(NaN|-?Infinity)$/.test(value)) return undefined;
    const number = floatOf(value);
    if (Number.isFinite(number)) return write(number, precision);
    return Number.isNaN(number) ? "NaN" : number > 0 ? "∞" : "-∞";
  };
}

/** The API server keeps this precision in one byte. */
function grouped(value: number, precision: number): string {
  return fixed(value + 0, precision % 256 || 0).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** The API server takes this clause's precision for a width. */
function scientific(value: Value, width: number): Text | undefined {
  spend(500);
  spendOnText(width);
  return localized(withExponent)(value, 6)?.padStart(width);
}

function withExponent(value: number, precision: number): string {
  const [mantissa = "", exponent = ""] = value.toExponential(precision).split("e");
  const raised = exponent
    .slice(1)
    .padStart(2, "0")
    .replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(digit)));
  return `${mantissa}×10${exponent.startsWith("-") ? "⁻" : ""}${raised}`;
}

const inBase =
  (radix: number) =>
  (value: Value): string =>
    BigInt(magnitudeOf(value) ?? Number(value)).toString(radix);

function hex(value: Value): string {
  const bytes = typeof value === "string" ? Buffer.from(value) : value instanceof Bytes ? value.bytes : undefined;
  spendOnText((bytes?.length ?? 0) * 2);
  return bytes?.toString("hex") ?? inBase(16)(value);
}

const HEX = {
  kinds: ["int", "uint", "string", "bytes"],
  complaint: "only integers, byte buffers, and strings can be formatted as hex",
} as const;

export const CLAUSES: Record<string, Clause> = {
  s: {
    kinds: PRINTABLE,
    complaint:
      "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps",
    write: plain,
  },
  d: { kinds: ["int", "uint"], complaint: "decimal clause can only be used on integers", write: inBase(10) },
  f: {
    kinds: ["double", "string"],
    complaint: "fixed-point clause can only be used on doubles",
    write: localized(grouped),
  },
  e: {
    kinds: ["double", "string"],
    complaint: "scientific clause can only be used on doubles",
    write: scientific,
  },
  b: {
    kinds: ["int", "uint", "bool"],
    complaint: "only integers and bools can be formatted as binary",
    write: inBase(2),
  },
  o: { kinds: ["int", "uint"], complaint: "octal clause can only be used on integers", write: inBase(8) },
  x: { ...HEX, write: hex },
  X: { ...HEX, write: (value) => hex(value).toUpperCase() },
};

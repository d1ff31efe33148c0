import { isUtf8 } from "node:buffer";
import { Range } from "../estimate/range.js";
import { func, typesNamed, type Library } from "../library.js";
import { spend, spendOnText } from "../meter.js";
import { describe, typeOf } from "../values/inspect.js";
import {
  checkedInt,
  checkedUint,
  double,
  floatOf,
  INT_OVERFLOW,
  narrow,
  UINT_OVERFLOW,
  type Double,
  type Int,
  type Uint,
} from "../values/numbers.js";
import { Bytes } from "../values/text.js";
import {
  checkedTimestamp,
  parseDuration,
  parseTimestamp,
  SECOND,
  type Duration,
  type Timestamp,
} from "../values/time.js";
import {
  BOOL,
  BYTES,
  DOUBLE,
  DURATION,
  DYN,
  INT,
  LIST,
  MAP,
  NULL,
  STRING,
  TIMESTAMP,
  TYPE,
  typeOfType,
  typeParameter,
  UINT,
  type Type,
} from "../values/types.js";
import { ErrorValue, fail, type ValueOrError, type Value } from "../values/value.js";
import { scanning } from "./costs.js";

const cannotConvert = (from: Type, to: Type): ErrorValue =>
  fail(`type conversion error from '${from.name}' to '${to.name}'`);

/** A conversion from a string. `read` gives undefined for what it cannot read. */
function reading(to: Type, read: (text: string) => ValueOrError | undefined): (text: string) => ValueOrError {
  return (text) => {
    spend(text.length * 4);
    return read(text) ?? cannotConvert(STRING, to);
  };
}

function readInteger(text: string, syntax: RegExp, check: (value: bigint) => ValueOrError): ValueOrError | undefined {
  const value = syntax.test(text) && Math.abs(Number(text)) < 1e20 ? check(BigInt(text)) : undefined;
  return value instanceof ErrorValue ? undefined : value;
}

function readDouble(written: string): Double | undefined {
  const text = written.replace(/(?<=\d)_(?=\d)/g, "");
  if (/^nan$/i.test(text)) return NaN;
  const sign = text.startsWith("-") ? -1 : 1;
  if (/^[+-]?inf(inity)?$/i.test(text)) return sign * Infinity;
  const [, whole, fraction = "", power] =
    /^[+-]?0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i.exec(text) ?? [];
  let value = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
  if (whole !== undefined) value = sign * parseInt(whole + fraction, 16) * 2 ** (Number(power) - 4 * fraction.length);
  return Number.isFinite(value) ? double(value) : undefined;
}

function readBool(text: string): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

export const toDuration = reading(DURATION, parseDuration);

export const timestampAt = (seconds: Int): Timestamp | ErrorValue => checkedTimestamp(BigInt(seconds) * SECOND);

export const toTimestamp = reading(TIMESTAMP, (text) => {
  const time = parseTimestamp(text);
  return time && checkedTimestamp(time.nanos, time.offsetMinutes);
});

export function decodeUtf8({ bytes }: Bytes): string | ErrorValue {
  spendOnText(bytes.length);
  return isUtf8(bytes) ? bytes.toString() : fail("invalid UTF-8 in bytes, cannot convert to string");
}

function encodeUtf8(text: string): Bytes {
  spendOnText(text.length);
  return new Bytes(Buffer.from(text));
}

const truncated = (value: Double): bigint => BigInt(Math.trunc(floatOf(value)));
const same = (value: Value): Value => value;
const A = typeParameter("A");

export const conversionLibrary: Library = {
  findType: typesNamed(BOOL, BYTES, DOUBLE, DURATION, INT, LIST, MAP, NULL, STRING, TIMESTAMP, TYPE, UINT),
  overloads: [
    func("type", [A], typeOfType(A), typeOf),
    func("dyn", [A], DYN, same),
    ...[BOOL, BYTES, DOUBLE, DURATION, INT, STRING, TIMESTAMP, UINT].map((type) => func(type.kind, [type], type, same)),

    func("bool", [STRING], BOOL, reading(BOOL, readBool)),
    // The API server lets this size wrap around.
    func(
      "bytes",
      [STRING],
      BYTES,
      encodeUtf8,
      scanning(1, ({ min, max }) => new Range(min, BigInt.asUintN(64, max * 4n))),
    ),
    ...[INT, UINT].map((type) => func("double", [type], DOUBLE, (value: Value) => double(floatOf(value) + 0))),
    func("double", [STRING], DOUBLE, reading(DOUBLE, readDouble)),
    func("duration", [INT], DURATION, () => cannotConvert(INT, DURATION)),
    func("duration", [STRING], DURATION, toDuration),

    func("int", [DOUBLE], INT, (value: Double) =>
      Math.abs(floatOf(value)) < 2 ** 63 ? narrow(truncated(value)) : INT_OVERFLOW,
    ),
    func("int", [DURATION], INT, ({ nanos }: Duration) => narrow(nanos)),
    func(
      "int",
      [STRING],
      INT,
      reading(INT, (text) => readInteger(text, /^[+-]?\d+$/, checkedInt)),
    ),
    func("int", [TIMESTAMP], INT, (time: Timestamp) => time.seconds),
    func("int", [UINT], INT, ({ value }: Uint) => checkedInt(value)),

    ...[BOOL, DOUBLE, DURATION, INT, TIMESTAMP, UINT].map((type) => func("string", [type], STRING, describe)),
    func(
      "string",
      [BYTES],
      STRING,
      decodeUtf8,
      scanning(1, ({ min, max }) => new Range(min / 4n, max)),
    ),

    func("timestamp", [INT], TIMESTAMP, timestampAt),
    func("timestamp", [STRING], TIMESTAMP, toTimestamp),

    func("uint", [DOUBLE], UINT, (value: Double) =>
      floatOf(value) >= 0 && floatOf(value) < 2 ** 64 ? checkedUint(truncated(value)) : UINT_OVERFLOW,
    ),
    func("uint", [INT], UINT, (value: Int) => checkedUint(BigInt(value))),
    func(
      "uint",
      [STRING],
      UINT,
      reading(UINT, (text) => readInteger(text, /^\d+$/, checkedUint)),
    ),
  ],
};

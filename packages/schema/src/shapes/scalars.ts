import { Quantity } from "@pratique/core";
import type { ScalarShape } from "./shape.js";

const TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)$/;

/** The usual quantity: a whole number, of nothing finer than thousandths. It needs no parsing to be known as one. */
export const WHOLE_QUANTITY = /^\d{1,9}(?:m|[kMGT]|[KMGT]i)?$/;

const isNumber = (value: unknown): value is number | bigint => typeof value === "number" || typeof value === "bigint";
const quantityText = (value: unknown): string =>
  isNumber(value) || typeof value === "string" ? String(value).trim() : "";

/** What a value would have to be to fit a shape, such as `an integer`. Undefined if it fits. */
export function expectationOf(value: unknown, { type, format }: ScalarShape): string | undefined {
  switch (type) {
    case "boolean":
      return typeof value === "boolean" ? undefined : "true or false";
    case "number":
      return isNumber(value) ? undefined : "a number";
    case "quantity":
      if (WHOLE_QUANTITY.test(quantityText(value))) return undefined;
      return Quantity.tryParse(quantityText(value)) ? undefined : "a quantity, such as 500m or 2Gi";
    case "integer":
      return isInteger(value) ? rangeExpectation(value, format) : "an integer";
    case "int-or-string":
      if (typeof value === "string") return undefined;
      return isInteger(value) ? rangeExpectation(value, format) : "an integer or a string";
    case "string":
      if (typeof value !== "string") return "a string";
      if (format === "byte") return isBase64(value.replace(/[\r\n]/g, "")) ? undefined : "base64";
      if (format === undefined || (TIME.test(value) && !Number.isNaN(Date.parse(value)))) return undefined;
      return "a time, such as 2025-01-31T12:00:00Z";
  }
}

function isInteger(value: unknown): value is number | bigint {
  return typeof value === "bigint" || Number.isInteger(value);
}

function rangeExpectation(value: number | bigint, format: ScalarShape["format"]): string | undefined {
  const bits = format === "int32" ? 32 : 64;
  return value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1) ? undefined : `an integer that fits in ${bits} bits`;
}

function isBase64(text: string): boolean {
  return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
}

/** The API server keeps the spelling of a quantity that passes this quick test, so `1.500` stays while `1.5` does not. */
function looksCanonical(quantity: string): boolean {
  const [, whole, fraction = "", exponent = "0", unit = ""] =
    /^[+-]?0*([1-9]\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+)|(\D*))$/.exec(quantity) ?? [];
  if (whole === undefined) return false;
  if (unit.endsWith("i"))
    return fraction === "" && Number(whole) % 8 !== 0 && whole.length < 12 - 3 * "KMGTPE".indexOf(unit.charAt(0));
  const digits = whole + fraction;
  const scale = Number(exponent) - fraction.length - 3 * (["m", "u", "n"].indexOf(unit) + 1);
  return digits.length <= 18 && scale >= -9 && scale % 3 === 0 && !digits.endsWith("000");
}

/** A value that fits a shape, as the API server writes it. */
export function canonicalScalar(value: unknown, { type, format }: ScalarShape): unknown {
  if (type === "quantity") {
    const text = quantityText(value);
    return looksCanonical(text) ? text : Quantity.parse(text).toString();
  }
  if (typeof value !== "string") return value;
  if (format === "byte") return Buffer.from(value, "base64").toString("base64");
  if (format !== "time" && format !== "micro-time") return value;
  const [, seconds = "", fraction = "", zone = ""] = TIME.exec(value) ?? [];
  const micros = format === "time" ? "" : `.${fraction.padEnd(6, "0").slice(0, 6)}`;
  return new Date(seconds + zone).toISOString().replace(".000", micros);
}

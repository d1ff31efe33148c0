import type { Keywords } from "../structural/schema.js";
import { invalid, showFloat, type Violation } from "../violations.js";

export type JsonNumber = number | bigint;

/** Go reads such a number as an int64, and any other as a float64. */
export function isInt64(value: unknown): boolean {
  return typeof value === "bigint"
    ? BigInt.asIntN(64, value) === value
    : Number.isInteger(value) && Math.abs(value as number) < 2 ** 63;
}

/** The API server lets a positive float pass for the integer just below it. */
export function isNearlyInteger(value: number): boolean {
  const whole = Math.trunc(value);
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return false;
  return value === whole || (whole > 0 && (value - whole) / (value + whole) < 1e-9);
}

/** For an integer value, the API server cuts the fraction off the schema's numbers. */
export function* checkNumber(value: JsonNumber, keywords: Keywords, path: string): Generator<Violation> {
  const { multipleOf, minimum, maximum, exclusiveMinimum, exclusiveMaximum } = keywords;
  const isInteger = isInt64(value);
  const adapt = (number: JsonNumber): JsonNumber => (isInteger ? BigInt(Math.trunc(Number(number))) : Number(number));
  const show = (number: JsonNumber): string => (typeof number === "bigint" ? String(number) : showFloat(number));
  const should = (what: string, limit: JsonNumber): Violation =>
    invalid(path, value, `${path} in body should be ${what} ${show(limit)}`);

  if (multipleOf !== undefined) {
    const factor = adapt(multipleOf);
    if (factor <= 0)
      yield invalid(path, factor, `factor MultipleOf declared for ${path} must be positive: ${show(factor)}`);
    else if (!isMultiple(value, factor)) yield should("a multiple of", factor);
  }
  if (minimum !== undefined) {
    const limit = adapt(minimum);
    if (exclusiveMinimum ? value <= limit : value < limit) {
      yield should(exclusiveMinimum ? "greater than" : "greater than or equal to", limit);
    }
  }
  if (maximum !== undefined) {
    const limit = adapt(maximum);
    if (exclusiveMaximum ? value >= limit : value > limit) {
      yield should(exclusiveMaximum ? "less than" : "less than or equal to", limit);
    }
  }
}

function isMultiple(value: JsonNumber, factor: JsonNumber): boolean {
  if (typeof factor === "bigint") return BigInt(value) % factor === 0n;
  return isNearlyInteger(factor < 1 ? (1 / factor) * Number(value) : Number(value) / factor);
}

import { DOUBLE, UINT, type Type } from "./types.js";
import { CelObject, fail, type ErrorValue, type ValueOrError, type Value } from "./value.js";

/** An `int` is a `bigint` only where a `number` would round it. */
export type Int = number | bigint;
export type Double = number | WholeDouble;

export const INT_OVERFLOW = fail("integer overflow");
export const UINT_OVERFLOW = fail("unsigned integer overflow");

/** A `double` such as `2.0`, which as a bare number would pass for an `int`. */
export class WholeDouble extends CelObject {
  constructor(readonly value: number) {
    super();
  }

  get type(): Type {
    return DOUBLE;
  }

  equals(other: Value): boolean {
    return compareNumbers(this, other) === 0;
  }

  override toJson(): number {
    return this.value;
  }
}

export class Uint extends CelObject {
  constructor(readonly value: bigint) {
    super();
  }

  get type(): Type {
    return UINT;
  }

  equals(other: Value): boolean {
    return compareNumbers(this, other) === 0;
  }

  override toJson(): Int {
    return narrow(this.value);
  }
}

export const fitsInt64 = (value: bigint): boolean => BigInt.asIntN(64, value) === value;

export function isInt(value: ValueOrError): value is Int {
  return typeof value === "number" ? Number.isSafeInteger(value) : typeof value === "bigint" && fitsInt64(value);
}

/** The API server reads a JSON integer beyond 64 bits as a double. */
export function isDouble(value: ValueOrError): boolean {
  return typeof value === "number" || typeof value === "bigint" ? !isInt(value) : value instanceof WholeDouble;
}

export function double(value: number): Double {
  return Number.isSafeInteger(value) ? new WholeDouble(value) : value;
}

/** Any kind of number as a float. */
export function floatOf(value: ValueOrError): number {
  if (typeof value === "number") return value;
  return Number(value instanceof WholeDouble || value instanceof Uint ? value.value : value);
}

export function narrow(value: bigint): Int {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

export function checkedInt(value: bigint): Int | ErrorValue {
  return fitsInt64(value) ? narrow(value) : INT_OVERFLOW;
}

export function checkedUint(value: bigint): Uint | ErrorValue {
  return BigInt.asUintN(64, value) === value ? new Uint(value) : UINT_OVERFLOW;
}

/** Undefined for what is no number. */
export function magnitudeOf(value: ValueOrError): number | bigint | undefined {
  if (typeof value === "number" || typeof value === "bigint") return value;
  return value instanceof WholeDouble || value instanceof Uint ? value.value : undefined;
}

/** NaN if either is NaN, and undefined if either is no number. Beside a double, an integer is rounded to one. */
export function compareNumbers(left: ValueOrError, right: ValueOrError): number | undefined {
  let a = magnitudeOf(left);
  let b = magnitudeOf(right);
  if (a === undefined || b === undefined) return undefined;
  if (isDouble(left) || isDouble(right)) [a, b] = [Number(a), Number(b)];
  return a < b ? -1 : a > b ? 1 : a >= b ? 0 : NaN;
}

/** The shortest digits that read back the same, with an exponent where Go's `%g` has one. */
export function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const size = Math.abs(value);
  return size >= 1e-4 && size < 1e6 ? String(value) : value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
}

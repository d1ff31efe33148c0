import type { Json } from "@pratique/core";
import type { Type } from "./types.js";

/**
 * Any JSON is a value as it stands. A whole `number` or a `bigint` is an `int`, and any other number a `double`.
 * What JSON cannot say is a `CelObject`.
 */
export type Value = null | boolean | number | bigint | string | List | Fields | CelObject;
export type List = readonly Value[];
export interface Fields {
  readonly [key: string]: Value | undefined;
}

/** What evaluating something gives. */
export type ValueOrError = Value | ErrorValue;

/** A value that JSON has no form for. A library extends it to add a type. */
export abstract class CelObject {
  abstract get type(): Type;

  /** `other` is never null. */
  abstract equals(other: Value): boolean | ErrorValue;

  /** Its length, if costs are to count it as more than one. */
  size?(): number;

  /** Its JSON form, if it has one. */
  toJson?(): Json;
}

/** CEL's errors are values, since `||` and `&&` may discard them. Whatever is thrown passes through both. */
export class ErrorValue {
  constructor(readonly message: string) {}
}

export const fail = (message: string): ErrorValue => new ErrorValue(message);

export const NO_SUCH_OVERLOAD = fail("no such overload");

export const isList = (value: unknown): value is List => Array.isArray(value);

/** Whether it is a JSON object. */
export function isFields(value: ValueOrError): value is Fields {
  return (
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof CelObject || value instanceof ErrorValue)
  );
}

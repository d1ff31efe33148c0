import { cloneJson, isRecord, setOwn } from "@pratique/core";
import { cachedBy } from "../cached-by.js";
import { canonicalScalar, expectationOf } from "../shapes/scalars.js";
import type { Field, ObjectShape, Shape } from "../shapes/shape.js";

/** Finishes a struct whose fields are all decoded, and of the right types. */
export type Finisher = (struct: Record<string, unknown>, name: string) => void;

const ZERO_VALUES = { string: "", integer: 0, number: 0, boolean: false, "int-or-string": 0, quantity: "0" };

const fieldsWithDefaults = cachedBy((fields: ObjectShape["fields"]) =>
  [...fields].filter(([, field]) => field.default !== undefined),
);

function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length === 0 : !value;
}

/**
 * A copy of a value as it is once Go has decoded and encoded it: without nulls, unknown fields and empty optional
 * values, with the fields that Go always writes, and with scalars in their canonical form. Go would refuse a mistyped
 * value. Here it is kept, and the structs around it are not finished.
 */
export function decode(value: unknown, shape: Shape, finish?: Finisher): unknown {
  let mistypedCount = 0;
  /** The last map that was given an entry. To ask a large one whether it is empty is to list all its keys. */
  let filledMap: unknown;

  function decodeValue(given: unknown, shape: Shape): unknown {
    if (shape.type === "any") return cloneJson(given);
    if (shape.type === "list") {
      if (given == null) return null;
      if (Array.isArray(given)) return given.map((item) => decodeValue(item, shape.items));
    } else if (shape.type === "object") {
      if (given == null || isRecord(given)) return decodeObject(given ?? {}, shape);
    } else {
      if (given == null) return shape.format === "byte" ? null : ZERO_VALUES[shape.type];
      if (!expectationOf(given, shape)) return canonicalScalar(given, shape);
    }
    mistypedCount++;
    return cloneJson(given);
  }

  function decodeField(given: unknown, { shape, default: fallback, omitEmpty }: Field): unknown {
    const mistypedBefore = mistypedCount;
    const decoded = given == null ? undefined : decodeValue(given, shape);
    if (
      decoded !== undefined &&
      (!omitEmpty || mistypedCount > mistypedBefore || decoded === filledMap || !isEmpty(decoded))
    )
      return decoded;
    if (omitEmpty && isEmpty(fallback)) return undefined;
    return fallback == null ? fallback : decodeValue(fallback, shape);
  }

  function decodeObject(given: Record<string, unknown>, { name, fields, values }: ObjectShape): unknown {
    const mistypedBefore = mistypedCount;
    const object: Record<string, unknown> = {};
    // The author's order is kept, so that a diff against the manifest stays small.
    for (const key of Object.keys(given)) {
      const field = fields.get(key);
      const decoded = field ? decodeField(given[key], field) : values && decodeValue(given[key], values);
      if (decoded === undefined) continue;
      setOwn(object, key, decoded);
      if (name === undefined) filledMap = object;
    }
    for (const [key, field] of fieldsWithDefaults(fields)) {
      const decoded = key in given ? undefined : decodeField(undefined, field);
      if (decoded !== undefined) object[key] = decoded;
    }
    if (name !== undefined && mistypedCount === mistypedBefore) finish?.(object, name);
    return object;
  }

  return decodeValue(value, shape);
}

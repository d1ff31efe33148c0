import type { Json } from "@pratique/core";

/** What a value may be, and how server-side apply merges it. The same for built-in kinds and custom resources. */
export type Shape = ScalarShape | ListShape | ObjectShape | AnyShape;

export interface ScalarShape {
  readonly type: "string" | "integer" | "number" | "boolean" | "int-or-string" | "quantity";
  /** Only for built-in kinds, whose values must decode into Go's types. */
  readonly format?: "int32" | "int64" | "byte" | "time" | "micro-time";
}

export interface ListShape {
  readonly type: "list";
  readonly items: Shape;
  /** An `atomic` list is replaced whole, a `set` is united, and the items of a `map` are merged by `keys`. */
  readonly listType: "atomic" | "set" | "map";
  /** Empty unless `listType` is `map`. An item that leaves a key out has that field's default. */
  readonly keys: readonly string[];
}

/** A struct, a map, or a struct that keeps unknown fields. */
export interface ObjectShape {
  readonly type: "object";
  /** A built-in struct's name in `k8s`. */
  readonly name?: string;
  readonly fields: ReadonlyMap<string, Field>;
  /** The shape under any other key. Without it, other keys are unknown fields. */
  readonly values?: Shape;
  /** Replaced whole, never merged. */
  readonly atomic: boolean;
}

/** Any JSON. Its lists are atomic; its objects merge by key unless `atomic` is set. */
export interface AnyShape {
  readonly type: "any";
  readonly atomic: boolean;
}

export interface Field {
  readonly shape: Shape;
  /** What the field holds when it is left out, if that depends on nothing else. */
  readonly default?: Json;
  /** The API server cannot tell `""`, `0`, `false`, `[]` or `{}` here from no value, and leaves them out. */
  readonly omitEmpty?: boolean;
}

export const ANY: AnyShape = { type: "any", atomic: false };

export const NO_FIELDS: ReadonlyMap<string, Field> = new Map();

/** The shape under a key of an object. Undefined for an unknown field, and below a scalar or a list. */
export function shapeAt(shape: Shape, key: string): Shape | undefined {
  if (shape.type === "any") return shape;
  return shape.type === "object" ? (shape.fields.get(key)?.shape ?? shape.values) : undefined;
}

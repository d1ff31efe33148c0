import type { Operand, Range } from "../estimate/range.js";
import { spend } from "../meter.js";
import { CelObject, type ValueOrError, type Value } from "./value.js";

export type TypeKind =
  | "bool"
  | "bytes"
  | "double"
  | "duration"
  | "dyn"
  | "error"
  | "int"
  | "list"
  | "map"
  | "null"
  | "object"
  | "opaque"
  | "parameter"
  | "string"
  | "timestamp"
  | "type"
  | "uint";

export interface TypeTraits {
  /** The type of a field, or undefined if there is no such field. */
  field?: (name: string) => Type | undefined;
  /** Makes the value of an initialiser, `Name{field: value}`. */
  construct?: (fields: Record<string, Value>) => ValueOrError;
  /** The static cost of `==`, if it does not go by size. */
  estimateEquality?: (left: Operand, right: Operand) => Range;
}

/** A type, both for the checker and as the value that `type(x)` gives. */
export class Type extends CelObject {
  constructor(
    readonly kind: TypeKind,
    readonly name: string,
    readonly parameters: readonly Type[] = [],
    readonly traits: TypeTraits = {},
  ) {
    super();
  }

  get type(): Type {
    return TYPE;
  }

  /** As values, types are equal by name alone: `type([1]) == type(['a'])`. */
  equals(other: Value): boolean {
    return other instanceof Type && other.name === this.name;
  }

  /** Whether it is exactly that type, parameters included. */
  is(other: Type): boolean {
    if (this === other) return true;
    if (this.kind !== other.kind || this.name !== other.name) return false;
    spend(TYPE_STEPS);
    return (
      this.parameters.length === other.parameters.length &&
      this.parameters.every((parameter, i) => parameter.is(other.parameter(i)))
    );
  }

  parameter(index: number): Type {
    return this.parameters[index] ?? DYN;
  }

  override toString(): string {
    return spell(this, (type) => type.name);
  }
}

/** What visiting one part of a type takes from the meter. Types can double in size with each macro. */
export const TYPE_STEPS = 25;

function spell(type: Type, nameOf: (type: Type) => string): string {
  spend(TYPE_STEPS);
  if (type.parameters.length === 0) return nameOf(type);
  return `${nameOf(type)}(${type.parameters.map((parameter) => spell(parameter, nameOf)).join(", ")})`;
}

/** The checker's messages use short names for three types. */
export function shortName(type: Type): string {
  return spell(type, ({ kind, name }) =>
    kind === "null" || kind === "duration" || kind === "timestamp" ? kind : name,
  );
}

export const BOOL = new Type("bool", "bool");
export const BYTES = new Type("bytes", "bytes");
export const DOUBLE = new Type("double", "double");
export const DURATION = new Type("duration", "google.protobuf.Duration");
export const DYN = new Type("dyn", "dyn");
export const ERROR = new Type("error", "!error!");
export const INT = new Type("int", "int");
export const NULL = new Type("null", "null_type");
export const STRING = new Type("string", "string");
export const TIMESTAMP = new Type("timestamp", "google.protobuf.Timestamp");
export const TYPE = new Type("type", "type");
export const UINT = new Type("uint", "uint");

export const listOf = (item: Type): Type => new Type("list", "list", [item]);
export const mapOf = (key: Type, value: Type): Type => new Type("map", "map", [key, value]);
export const optionalOf = (value: Type): Type => new Type("opaque", "optional_type", [value]);
export const typeOfType = (type: Type): Type => new Type("type", "type", [type]);
export const typeParameter = (name: string): Type => new Type("parameter", name);

export const LIST = listOf(DYN);
export const MAP = mapOf(DYN, DYN);
export const OPTIONAL = optionalOf(DYN);

export const isOptionalType = (type: Type): boolean => type.kind === "opaque" && type.name === OPTIONAL.name;

/**
 * A type with named fields. Two are the same if their names are. `fields` may be a function, which is asked only for
 * the fields that an expression selects.
 */
export function objectType(
  name: string,
  fields: Readonly<Record<string, Type>> | ((field: string) => Type | undefined),
): Type {
  if (typeof fields === "function") return new Type("object", name, [], { field: fields });
  return objectType(name, (field) => (Object.hasOwn(fields, field) ? fields[field] : undefined));
}

/** A type for a library's own values, which have methods but no fields. */
export function libraryType(name: string, traits: Pick<TypeTraits, "estimateEquality"> = {}): Type {
  return new Type("object", name, [], traits);
}

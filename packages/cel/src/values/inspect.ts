import { spend, spendOnText } from "../meter.js";
import { isMap, keysOf, lookUp } from "./maps.js";
import { floatOf, formatDouble, isDouble, isInt, Uint } from "./numbers.js";
import { Optional } from "./optional.js";
import { Bytes, codePointCount } from "./text.js";
import { BOOL, DOUBLE, ERROR, INT, LIST, MAP, NULL, STRING, Type } from "./types.js";
import { CelObject, ErrorValue, isList, type ValueOrError } from "./value.js";

export function typeOf(value: ValueOrError): Type {
  if (typeof value === "string") return STRING;
  if (typeof value === "boolean") return BOOL;
  if (typeof value !== "object") return isInt(value) ? INT : DOUBLE;
  if (value === null) return NULL;
  if (isList(value)) return LIST;
  if (value instanceof CelObject) return value.type;
  return value instanceof ErrorValue ? ERROR : MAP;
}

/** Whether a value is of a type. As on the API server, the first item speaks for a whole list. */
export function hasType(value: ValueOrError, type: Type): boolean {
  if (typeof value === "string" && type === STRING) return true;
  if (type.kind === "dyn" || type.kind === "parameter") return true;
  if (!isList(value)) return typeOf(value).name === type.name;
  return type.kind === "list" && (value.length === 0 || hasType(value[0] ?? null, type.parameter(0)));
}

/** The size that costs go by: a length, or 1 for what has none. */
export function sizeOf(value: ValueOrError | undefined): number {
  if (typeof value === "string") return codePointCount(value);
  if (typeof value !== "object" || value === null || value instanceof ErrorValue) return 1;
  if (isList(value)) return value.length;
  if (value instanceof Optional) return sizeOf(value.value);
  return value instanceof CelObject ? (value.size?.() ?? 1) : keysOf(value).length;
}

/** The lesser of two sizes, without measuring a long string against a short one. */
export function lesserSize(left: ValueOrError, right: ValueOrError): number {
  if (typeof left === "string" && (typeof right !== "string" || right.length < left.length)) {
    return lesserSize(right, left);
  }
  const size = sizeOf(left);
  return typeof right === "string" && right.length >= size * 2 ? size : Math.min(size, sizeOf(right));
}

/** A value as the API server's error messages show it. */
export function describe(value: ValueOrError): string {
  spend(16);
  if (typeof value === "string") {
    spendOnText(value.length);
    return value;
  }
  if (value === null) return "NULL_VALUE";
  if (isDouble(value)) return formatDouble(floatOf(value));
  if (typeof value !== "object") return String(value);
  if (isList(value)) return `[${value.map(describe).join(", ")}]`;
  if (isMap(value)) {
    return `{${keysOf(value)
      .map((key) => `${describe(key)}: ${describe(lookUp(value, key) ?? null)}`)
      .join(", ")}}`;
  }
  if (value instanceof Uint) return String(value.value);
  if (value instanceof Bytes) return describe([...value.bytes]).replaceAll(",", "");
  if (value instanceof Optional)
    return value.value === undefined ? "optional.none()" : `optional(${describe(value.value)})`;
  if (value instanceof ErrorValue) return value.message;
  if (value instanceof Type) return value.name;
  const json = value.toJson?.();
  return typeof json === "string" ? json : value.type.name;
}

/** The Go type that holds a JSON value on the API server, as some of its messages name it. */
export function goJsonTypeOf(value: ValueOrError): string {
  if (typeof value === "object")
    return value === null ? "<nil>" : isList(value) ? "[]interface {}" : "map[string]interface {}";
  return typeof value === "string"
    ? "string"
    : typeof value === "boolean"
      ? "bool"
      : isInt(value)
        ? "int64"
        : "float64";
}

/** Some of the API server's messages name the Go type that holds a value. */
export function goTypeOf(value: ValueOrError): string {
  const { kind, name } = typeOf(value);
  if (kind === "list") return "*types.baseList";
  if (kind === "map") return "*types.baseMap";
  if (value instanceof Optional) return "*types.Optional";
  if (kind === "object" || kind === "opaque") return `cel.${name.slice(name.lastIndexOf(".") + 1)}`;
  return `${kind === "type" ? "*" : ""}types.${kind.charAt(0).toUpperCase()}${kind.slice(1)}`;
}

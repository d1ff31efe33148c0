import { freezeJson, getOwn, type GroupVersionKind, type Json, kindKey } from "@pratique/core";
import { KIND_STRUCTS, STRUCTS } from "./built-in.generated.js";
import { ANY, type Field, NO_FIELDS, type ObjectShape, type Shape } from "./shape.js";

/*
 * The table has a line of fields for each struct. A field is `name:TYPE`, then `?` if it is left out when empty, then
 * `=JSON` if it has a default. TYPE is a leaf, a struct's name, `{}TYPE` for a map, `[]TYPE` for an atomic list,
 * `[*]TYPE` for a set or `[key,key]TYPE` for a keyed list. `!` before a struct or a map makes it atomic.
 */
const FIELD = /([^ :]+):([^ ?=]+)(\?)?(?:=(\S+))?/g;

const LEAVES: Record<string, Shape> = {
  string: { type: "string" },
  boolean: { type: "boolean" },
  int32: { type: "integer", format: "int32" },
  int64: { type: "integer", format: "int64" },
  double: { type: "number" },
  byte: { type: "string", format: "byte" },
  time: { type: "string", format: "time" },
  "micro-time": { type: "string", format: "micro-time" },
  "int-or-string": { type: "int-or-string", format: "int32" },
  quantity: { type: "quantity" },
  any: ANY,
};

const expanded = new Map<string, Shape>();

/** Undefined for a kind that Kubernetes does not have. */
export function builtInShape(kind: GroupVersionKind): ObjectShape | undefined {
  const name = getOwn(KIND_STRUCTS, kindKey(kind));
  return name === undefined ? undefined : structShape(name);
}

export function structShape(name: string): ObjectShape {
  return shapeOf(name) as ObjectShape;
}

function shapeOf(type: string): Shape {
  let shape = LEAVES[type] ?? expanded.get(type);
  if (!shape) expanded.set(type, (shape = expand(type)));
  return shape;
}

function expand(type: string): Shape {
  if (type.startsWith("[")) {
    const end = type.indexOf("]");
    const keys = type.slice(1, end);
    const listType = keys === "" ? "atomic" : keys === "*" ? "set" : "map";
    return {
      type: "list",
      items: shapeOf(type.slice(end + 1)),
      listType,
      keys: listType === "map" ? keys.split(",") : [],
    };
  }
  const atomic = type.startsWith("!");
  const name = atomic ? type.slice(1) : type;
  if (name.startsWith("{}")) return { type: "object", fields: NO_FIELDS, values: shapeOf(name.slice(2)), atomic };
  let fields: Map<string, Field> | undefined;
  return {
    type: "object",
    name,
    atomic,
    get fields() {
      return (fields ??= readFields(STRUCTS[name] ?? ""));
    },
  };
}

function readFields(line: string): Map<string, Field> {
  const fields = new Map<string, Field>();
  for (const [, name = "", type = "", omitEmpty, fallback] of line.matchAll(FIELD)) {
    fields.set(name, {
      shape: shapeOf(type),
      default: fallback === undefined ? undefined : freezeJson(JSON.parse(fallback) as Json),
      omitEmpty: omitEmpty !== undefined,
    });
  }
  return fields;
}

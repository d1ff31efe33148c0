import { getOwn } from "@pratique/core";
import { func, type Library } from "../library.js";
import { metered, spend } from "../meter.js";
import { equals } from "../values/equality.js";
import { typeOf } from "../values/inspect.js";
import { Keyed } from "../values/maps.js";
import { quote } from "../values/text.js";
import { DYN, STRING, Type } from "../values/types.js";
import { fail, isFields, isList, type Fields, type List, type ValueOrError, type Value } from "../values/value.js";
import { REWRITING } from "./costs.js";

/** What an initialiser makes. */
class Struct extends Keyed {
  constructor(
    private readonly structType: Type,
    readonly fields: Fields,
  ) {
    super();
  }

  override get type(): Type {
    return this.structType;
  }

  get(name: Value): Value | undefined {
    return typeof name === "string" ? getOwn(this.fields, name) : undefined;
  }

  keys(): List {
    return Object.keys(this.fields);
  }

  equals(other: Value): boolean {
    return other instanceof Struct && other.type.is(this.type) && equals(this.fields, other.fields) === true;
  }
}

/** `Object`, or `Object.spec.containers`: it has any field that it is asked for. */
function partOfObject(name: string): Type {
  const type: Type = new Type("object", name, [], {
    field: () => DYN,
    construct: (fields) => new Struct(type, fields),
  });
  return type;
}

/** The result of an apply configuration. */
export const OBJECT = partOfObject("Object");

const PATCH_FIELDS: Record<string, Type> = { op: STRING, path: STRING, from: STRING, value: DYN };

function constructPatch(fields: Record<string, Value>): ValueOrError {
  for (const [name, value] of Object.entries(fields)) {
    if (name !== "value" && typeof value !== "string")
      return fail(`unexpected type ${typeOf(value).name} for JSONPatchType '${name}' field`);
  }
  return new Struct(JSON_PATCH, fields);
}

export const JSON_PATCH: Type = new Type("object", "JSONPatch", [], {
  field: (name) => getOwn(PATCH_FIELDS, name),
  construct: constructPatch,
});

function escapeKey(key: string): string {
  spend(key.length * 12);
  return key.replaceAll("~", "~0").replaceAll("/", "~1");
}

/** The initialisers `Object{}`, `Object.a.b{}` and `JSONPatch{}`, and `jsonpatch.escapeKey`. */
export const mutationLibrary: Library = {
  findType: (name) =>
    name === JSON_PATCH.name ? JSON_PATCH : /^Object($|\.)/.test(name) ? partOfObject(name) : undefined,
  overloads: [func("jsonpatch.escapeKey", [STRING], STRING, escapeKey, REWRITING)],
};

/**
 * The API server's complaints about initialisers that are not named for the field they stand in, such as
 * `Object{spec: Object.status{}}`. Takes an `Object` or a list of `JSONPatch`, which `toJson` has accepted.
 */
export function misnamedInitializers(result: Value): string[] {
  const roots = isList(result)
    ? result.map((patch) => (patch instanceof Struct ? patch.fields.value : undefined))
    : [result];
  return metered(() => roots.flatMap((root) => (root instanceof Struct ? misnamedWithin(root, root.type.name) : [])));
}

function misnamedWithin(value: Value | undefined, path: string): string[] {
  spend(8);
  if (value === undefined || typeof value !== "object") return [];
  if (isList(value)) return value.flatMap((item) => misnamedWithin(item, path));
  if (isFields(value)) return Object.values(value).flatMap((item) => misnamedWithin(item, path));
  if (!(value instanceof Struct)) return [];
  const below = Object.entries(value.fields).flatMap(([name, field]) => misnamedWithin(field, `${path}.${name}`));
  if (value.type.name === path) return below;
  return [
    `unexpected type name ${quote(value.type.name)}, expected ${quote(path)}, which matches field name path from root Object type`,
    ...below,
  ];
}

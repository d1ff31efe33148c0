import type { Schema } from "../structural/schema.js";
import { forbidden, invalid, required, unsupported, type Violation } from "../violations.js";
import { typeViolation } from "./structure-checks.js";

const LIST_TYPE = "x-kubernetes-list-type";
const MAP_KEYS = "x-kubernetes-list-map-keys";
const LIST_TYPES = ["atomic", "set", "map"];

/** The items of a set or a keyed list must have an identity. */
export function* checkListType(schema: Schema): Generator<Violation> {
  const { path, keywords, items } = schema;
  const listType = keywords[LIST_TYPE];
  if (keywords[MAP_KEYS] && listType !== "map") {
    const [at, detail] = [`${path}.${LIST_TYPE}`, `must be map if ${MAP_KEYS} is non-empty`];
    yield listType === undefined ? required(at, detail) : invalid(at, listType, detail);
  }
  if (listType === undefined) return;

  if (keywords.type !== "array") yield typeViolation(schema, `must be array if ${LIST_TYPE} is specified`);
  else if (listType === "set" && items) yield* checkSetItems(items);
  if (!LIST_TYPES.includes(listType)) yield unsupported(`${path}.${LIST_TYPE}`, listType, LIST_TYPES);
  if (listType === "map") yield* checkKeyedList(schema);
  if ((listType === "set" || listType === "map") && items?.keywords.nullable) {
    yield forbidden(`${items.path}.nullable`, `cannot be nullable when ${LIST_TYPE} is ${listType}`);
  }
}

function* checkSetItems({ path, keywords }: Schema): Generator<Violation> {
  const detail = `must be atomic as item of a list with ${LIST_TYPE}=set`;
  const { type, [LIST_TYPE]: listType = "atomic", "x-kubernetes-map-type": mapType } = keywords;
  if (type === "array" && listType !== "atomic") yield invalid(`${path}.${LIST_TYPE}`, listType, detail);
  if (type === "object" && mapType !== "atomic")
    yield invalid(`${path}.x-kubernetes-map-type`, mapType ?? null, detail);
}

function* checkKeyedList({ path, keywords, items }: Schema): Generator<Violation> {
  const keys = keywords[MAP_KEYS] ?? [];
  const keysPath = `${path}.${MAP_KEYS}`;
  if (keys.length === 0) yield required(keysPath, `must not be empty if ${LIST_TYPE} is map`);
  if (!items) {
    yield keywords.items === undefined
      ? required(`${path}.items`, `must have a schema if ${LIST_TYPE} is map`)
      : invalid(`${path}.items`, undefined, `must only have a single schema if ${LIST_TYPE} is map`);
    return;
  }

  const because = `if parent array's ${LIST_TYPE} is map`;
  const holdsObjects = items.keywords.type === "object";
  if (!holdsObjects) {
    yield invalid(`${items.path}.type`, items.keywords.type ?? "", `must be object ${because}`);
  } else {
    if (keys.some((key) => !items.properties.has(key)))
      yield invalid(keysPath, keys, "entries must all be names of item properties");
    if (new Set(keys).size < keys.length) yield invalid(keysPath, keys, "must not contain duplicate entries");
  }
  for (const key of keys) {
    const field = items.properties.get(key);
    if (!field) continue;
    const { type, nullable, default: fallback } = field.keywords;
    const isKey = `this property is in ${MAP_KEYS}, so it`;
    if (holdsObjects && (type === "array" || type === "object")) {
      yield invalid(`${field.path}.type`, type, `must be a scalar type ${because}`);
    }
    if (fallback === undefined && !items.keywords.required?.includes(key)) {
      yield required(`${field.path}.default`, `${isKey} must have a default or be a required property`);
    }
    if (nullable) yield forbidden(`${field.path}.nullable`, `${isKey} cannot be nullable`);
  }
}

import { isRecord } from "@pratique/core";
import { describesMembers, type Schema } from "../structural/schema.js";
import { childPath } from "../violations.js";

/** Visits a value and each part of it that the schema describes, parents first. Map entries are spelled `map[key]`. */
export function walk(
  value: unknown,
  schema: Schema,
  path: string,
  visit: (value: unknown, schema: Schema, path: string) => void,
): void {
  visit(value, schema, path);
  const { properties, values, items } = schema;
  if (Array.isArray(value)) {
    if (items) value.forEach((item, i) => walk(item, items, `${path}[${i}]`, visit));
  } else if (isRecord(value) && describesMembers(schema)) {
    for (const key of Object.keys(value)) {
      const child = value[key];
      const property = properties.get(key);
      if (property) walk(child, property, childPath(path, key), visit);
      else if (values) walk(child, values, `${path}[${key}]`, visit);
    }
  }
}

import { cloneJson, isRecord, setOwn } from "@pratique/core";
import { describesMembers, RESOURCE_FIELDS, type Schema, schemaUnder } from "../structural/schema.js";
import { childPath, MAX_VIOLATIONS } from "../violations.js";

/** Removes the fields that the schema does not know, in place, and returns the first paths. A resource's own are left alone. */
export function prune(value: unknown, schema: Schema): string[] {
  const removed: string[] = [];

  /** `isOpen` passes from a list that preserves unknown fields to its items. */
  function visit(value: unknown, schema: Schema | undefined, path: string, isOpen: boolean): void {
    if (typeof value !== "object") return;
    isOpen ||= schema?.keywords["x-kubernetes-preserve-unknown-fields"] === true;
    if (isOpen && !schema?.items && !(schema && describesMembers(schema))) return;
    if (Array.isArray(value)) {
      value.forEach((item, i) => visit(item, schema?.items, `${path}[${i}]`, isOpen));
    } else if (isRecord(value)) {
      for (const key of Object.keys(value)) {
        if (schema?.isResource && RESOURCE_FIELDS.includes(key)) continue;
        if (schema?.properties.has(key) || schema?.keywords.additionalProperties !== undefined) {
          visit(value[key], schemaUnder(schema, key), childPath(path, key), false);
        } else if (!isOpen) {
          if (removed.length < MAX_VIOLATIONS) removed.push(childPath(path, key));
          delete value[key];
        }
      }
    }
  }

  visit(value, schema, "", false);
  return removed.sort();
}

/** Fills in defaults, in place. A null that the schema does not allow gets the default; failing that, a field loses it. */
export function fillDefaults(value: unknown, schema: Schema): void {
  if (Array.isArray(value)) {
    const { items } = schema;
    if (items)
      value.forEach((item: unknown, i) => fillDefaults((value[i] = item ?? insteadOfNull(items) ?? null), items));
  } else if (isRecord(value) && describesMembers(schema)) {
    for (const [key, { keywords }] of schema.properties) {
      if (keywords.default !== undefined && !Object.hasOwn(value, key)) setOwn(value, key, cloneJson(keywords.default));
    }
    for (const key of Object.keys(value)) {
      const given = value[key];
      const field = schemaUnder(schema, key);
      if (!field) continue;
      const child = given ?? insteadOfNull(field);
      if (child === undefined) delete value[key];
      else if (child !== given) setOwn(value, key, child);
      fillDefaults(child, field);
    }
  }
}

function insteadOfNull({ keywords }: Schema): unknown {
  return keywords.nullable ? null : cloneJson(keywords.default);
}

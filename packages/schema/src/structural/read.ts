import { isRecord } from "@pratique/core";
import { decode } from "../built-in/decode.js";
import { structShape } from "../shapes/built-in.js";
import { type FieldProblem, findFieldProblems } from "../shapes/field-problems.js";
import { NO_FIELDS, type Shape } from "../shapes/shape.js";
import { childPath } from "../violations.js";
import type { Keywords, Schema } from "./schema.js";

const ANY: Shape = { type: "any", atomic: false };
const MAP: Shape = { type: "object", fields: NO_FIELDS, values: ANY, atomic: false };
const LIST: Shape = { type: "list", items: ANY, listType: "atomic", keys: [] };

type Place = Pick<Schema, "path" | "field" | "keys" | "parent">;

/** Reads an `openAPIV3Schema`. Its unknown and mistyped keywords go to `problems`; after a mistyped one it is unfit for use. */
export function readSchema(
  source: unknown,
  path: string,
  problems: FieldProblem[],
  kubernetesVersion?: string,
): Schema {
  const keywordShape = structShape("JSONSchemaProps");

  function checked(value: unknown, shape: Shape, at: string): unknown {
    if (value == null || (shape === LIST ? Array.isArray(value) : isRecord(value))) return value;
    problems.push(...findFieldProblems(value, shape, at));
    return undefined;
  }

  function read(value: unknown, place: Place): Schema {
    const given = (checked(value, MAP, place.path) ?? {}) as Record<string, unknown>;
    const { properties, items, additionalProperties, allOf, anyOf, oneOf, not, ...own } = given;
    for (const problem of findFieldProblems(own, keywordShape, place.path)) problems.push(problem);
    const keywords = decode(own, keywordShape) as Keywords & Record<string, unknown>;
    // A limit beyond 2^53 need not be exact.
    for (const [name, limit] of Object.entries<unknown>(keywords)) {
      if (typeof limit === "bigint" && name !== "default") keywords[name] = Number(limit);
    }
    const node: { -readonly [Key in keyof Schema]: Schema[Key] } = {
      ...place,
      kubernetesVersion,
      isResource: !place.parent || keywords["x-kubernetes-embedded-resource"] === true,
      keywords,
      properties: new Map(),
      allOf: [],
      anyOf: [],
      oneOf: [],
    };

    const child = (source: unknown, field: string, keyword: string, key?: string): Schema =>
      read(source, {
        path: `${place.path}.${keyword}${key === undefined ? "" : `[${key}]`}`,
        keys: [...place.keys, keyword, ...(key === undefined ? [] : [key])],
        field,
        parent: node,
      });
    const alternatives = (list: unknown, keyword: string): Schema[] =>
      ((checked(list, LIST, `${place.path}.${keyword}`) ?? []) as unknown[]).map((one, i) =>
        child(one, place.field, keyword, String(i)),
      );

    node.properties = new Map(
      Object.entries(checked(properties, MAP, `${place.path}.properties`) ?? {}).map(([name, property]) => [
        name,
        child(property, childPath(place.field, name), "properties", name),
      ]),
    );
    if (additionalProperties != null) keywords.additionalProperties = additionalProperties !== false;
    if (additionalProperties != null && typeof additionalProperties !== "boolean") {
      node.values = child(additionalProperties, `${place.field}[*]`, "additionalProperties");
    }
    // The API server takes anything but an object or a list here for no schema.
    if (isRecord(items)) node.items = child(items, `${place.field}[*]`, "items");
    else if (items != null) keywords.items = items;
    node.allOf = alternatives(allOf, "allOf");
    node.anyOf = alternatives(anyOf, "anyOf");
    node.oneOf = alternatives(oneOf, "oneOf");
    if (not != null) node.not = child(not, place.field, "not");
    return node;
  }

  return read(source, { path, field: "", keys: [] });
}

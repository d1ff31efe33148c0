import { isRecord } from "@pratique/core";
import { decode } from "../built-in/decode.js";
import { structShape } from "../shapes/built-in.js";
import { type FieldProblem, findFieldProblems } from "../shapes/field-problems.js";
import { ANY, NO_FIELDS, type Shape } from "../shapes/shape.js";
import { childPath } from "../violations.js";
import type { Keywords, Schema } from "./schema.js";

const MAP: Shape = { type: "object", fields: NO_FIELDS, values: ANY, atomic: false };
const LIST: Shape = { type: "list", items: ANY, listType: "atomic", keys: [] };
const NO_PROPERTIES = new Map<string, Schema>();
const NO_SCHEMAS: readonly Schema[] = [];

/**
 * Reads an `openAPIV3Schema`. Its unknown and mistyped keywords go to `problems`. After a mistyped one, the result is
 * unfit for use.
 */
export function readSchema(
  source: unknown,
  path: string,
  problems: FieldProblem[],
  kubernetesVersion?: string,
): Schema {
  return new SchemaReader(problems, kubernetesVersion).read(source, path, "", [], undefined);
}

class SchemaReader {
  readonly #keywordShape = structShape("JSONSchemaProps");

  constructor(
    private readonly problems: FieldProblem[],
    private readonly kubernetesVersion: string | undefined,
  ) {}

  read(source: unknown, path: string, field: string, keys: string[], parent: Schema | undefined): Schema {
    const given = (this.#fits(source, MAP, path) ? source : {}) as Record<string, unknown>;
    const { properties, items, additionalProperties, allOf, anyOf, oneOf, not, ...own } = given;
    const keywords = this.#readKeywords(own, path);
    if (additionalProperties != null) keywords.additionalProperties = additionalProperties !== false;
    // The API server takes anything but an object or a list here for no schema.
    if (items != null && !isRecord(items)) keywords.items = items;

    const node: { -readonly [Key in keyof Schema]: Schema[Key] } = {
      path,
      field,
      keys,
      parent,
      kubernetesVersion: this.kubernetesVersion,
      isResource: !parent || keywords["x-kubernetes-embedded-resource"] === true,
      keywords,
      properties: NO_PROPERTIES,
      values: undefined,
      items: undefined,
      allOf: NO_SCHEMAS,
      anyOf: NO_SCHEMAS,
      oneOf: NO_SCHEMAS,
      not: undefined,
    };
    if (this.#fits(properties, MAP, `${path}.properties`)) node.properties = this.#properties(node, properties);
    if (additionalProperties != null && typeof additionalProperties !== "boolean") {
      node.values = this.#child(node, additionalProperties, `${field}[*]`, "additionalProperties");
    }
    if (isRecord(items)) node.items = this.#child(node, items, `${field}[*]`, "items");
    node.allOf = this.#alternatives(node, allOf, "allOf");
    node.anyOf = this.#alternatives(node, anyOf, "anyOf");
    node.oneOf = this.#alternatives(node, oneOf, "oneOf");
    if (not != null) node.not = this.#child(node, not, field, "not");
    return node;
  }

  #readKeywords(own: object, path: string): Keywords {
    for (const problem of findFieldProblems(own, this.#keywordShape, path)) this.problems.push(problem);
    const keywords = decode(own, this.#keywordShape) as Record<string, unknown>;
    // A limit beyond 2^53 need not be exact.
    for (const name in keywords) {
      if (typeof keywords[name] === "bigint" && name !== "default") keywords[name] = Number(keywords[name]);
    }
    return keywords;
  }

  #properties(parent: Schema, sources: object): Map<string, Schema> {
    const properties = new Map<string, Schema>();
    for (const [name, source] of Object.entries(sources)) {
      properties.set(name, this.#child(parent, source, childPath(parent.field, name), "properties", name));
    }
    return properties;
  }

  #alternatives(parent: Schema, sources: unknown, keyword: string): readonly Schema[] {
    if (!this.#fits(sources, LIST, `${parent.path}.${keyword}`)) return NO_SCHEMAS;
    return (sources as unknown[]).map((source, i) => this.#child(parent, source, parent.field, keyword, String(i)));
  }

  #child(parent: Schema, source: unknown, field: string, keyword: string, key?: string): Schema {
    return key === undefined
      ? this.read(source, `${parent.path}.${keyword}`, field, parent.keys.concat(keyword), parent)
      : this.read(source, `${parent.path}.${keyword}[${key}]`, field, parent.keys.concat(keyword, key), parent);
  }

  /** False for null too, which is no problem. */
  #fits(value: unknown, shape: Shape, path: string): value is object {
    if (shape === LIST ? Array.isArray(value) : isRecord(value)) return true;
    if (value != null) this.problems.push(...findFieldProblems(value, shape, path));
    return false;
  }
}

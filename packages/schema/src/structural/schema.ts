import type { k8s } from "@pratique/core";

/** A schema's own keywords, decoded: one that is false or empty, and means nothing by it, is absent. */
export type Keywords = Omit<k8s.JSONSchemaProps, "properties" | "allOf" | "anyOf" | "oneOf" | "not">;

/** One node of a CRD's schema. */
export interface Schema {
  /** Its place in the CRD, as the API server spells it. */
  readonly path: string;
  /** What it describes in a resource, such as `spec.rules[*].name`; `""` at the root. */
  readonly field: string;
  /** The keys that lead to it from `openAPIV3Schema`. */
  readonly keys: readonly string[];
  readonly parent?: Schema;
  /** That of the API server which compiles its rules. */
  readonly kubernetesVersion?: string;
  /** The root, or an embedded resource: it has an `apiVersion`, a `kind` and `metadata`, declared or not. */
  readonly isResource: boolean;
  /** `additionalProperties` here is true if it is a schema, and `items` is here only if it is not one. */
  readonly keywords: Keywords;
  readonly properties: ReadonlyMap<string, Schema>;
  /** The schema in `additionalProperties`. */
  readonly values?: Schema;
  readonly items?: Schema;
  readonly allOf: readonly Schema[];
  readonly anyOf: readonly Schema[];
  readonly oneOf: readonly Schema[];
  readonly not?: Schema;
}

export const RESOURCE_FIELDS = ["apiVersion", "kind", "metadata"];

/** The schemas of a node's fields, values and items. */
export function partsOf({ properties, values, items }: Schema): Schema[] {
  const parts = [...properties.values()];
  if (values) parts.push(values);
  if (items) parts.push(items);
  return parts;
}

/** The schemas that only restrict a node's value. */
export function junctorsOf({ allOf, anyOf, oneOf, not }: Schema): Schema[] {
  return allOf.concat(anyOf, oneOf, not ?? []);
}

/** A node and all below it, parents first. */
export function allNodes(root: Schema, nodes: Schema[] = []): Schema[] {
  nodes.push(root);
  for (const child of partsOf(root).concat(junctorsOf(root))) allNodes(child, nodes);
  return nodes;
}

/** The keywords that a node uses, those that hold other schemas included. */
export function keywordsUsed(schema: Schema): string[] {
  const { properties, items, allOf, anyOf, oneOf, not } = schema;
  const holders = {
    properties: properties.size,
    items,
    allOf: allOf.length,
    anyOf: anyOf.length,
    oneOf: oneOf.length,
    not,
  };
  return [...Object.keys(schema.keywords), ...Object.entries(holders).flatMap(([name, used]) => (used ? name : []))];
}

export const schemaUnder = (schema: Schema | undefined, key: string): Schema | undefined =>
  schema?.properties.get(key) ?? schema?.values;

export const rulesOf = (schema: Schema): k8s.ValidationRule[] => schema.keywords["x-kubernetes-validations"] ?? [];

/** If not, a map's members need no visit, which is expensive where it has very many. */
export function describesMembers({ properties, keywords }: Schema): boolean {
  return properties.size > 0 || keywords.additionalProperties !== undefined;
}

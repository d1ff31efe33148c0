import {
  BOOL,
  BYTES,
  DOUBLE,
  DURATION,
  DYN,
  escapeProperty,
  INT,
  listOf,
  mapOf,
  objectType,
  STRING,
  TIMESTAMP,
  type Type,
  unescapeProperty,
  type ValueSchema,
} from "@pratique/cel";
import { getOwn } from "@pratique/core";
import { cachedBy } from "../cached-by.js";
import { readSchema } from "../structural/read.js";
import { RESOURCE_FIELDS, rulesOf, type Schema } from "../structural/schema.js";

const SCALARS: Record<string, Type> = { boolean: BOOL, integer: INT, number: DOUBLE, string: STRING };
const FORMATTED = new Map([
  ["byte", BYTES],
  ["duration", DURATION],
  ["date", TIMESTAMP],
  ["date-time", TIMESTAMP],
]);

const IMPLICIT_PATH = "<implicit>";
const text = { type: "string" };
const IMPLICIT_SOURCE = {
  properties: {
    apiVersion: text,
    kind: text,
    metadata: { type: "object", properties: { name: text, generateName: text } },
  },
};
const implicitResource = cachedBy((source: object) => readSchema(source, IMPLICIT_PATH, []));

/** Whether a node is one that CEL adds to a resource, and so cannot be given a bound. */
export const isImplicit = (schema: Schema): boolean => schema.path.startsWith(IMPLICIT_PATH);

/** A resource's own `apiVersion`, `kind` and `metadata` count only if it declares them all, and both names. */
export const propertiesForCel = cachedBy((schema: Schema): ReadonlyMap<string, Schema> => {
  if (!schema.isResource) return schema.properties;
  const implicit = implicitResource(IMPLICIT_SOURCE);
  const covers = (own: Schema, wanted: Schema): boolean =>
    [...wanted.properties].every(([name, field]) => {
      const counterpart = own.properties.get(name);
      return (
        counterpart !== undefined && counterpart.keywords.type === field.keywords.type && covers(counterpart, field)
      );
    });
  return covers(schema, implicit) ? schema.properties : new Map([...schema.properties, ...implicit.properties]);
});

/** The schema behind a field's name as a rule writes it. */
export function fieldForCel(schema: Schema, field: string): Schema | undefined {
  const name = unescapeProperty(field);
  return name !== undefined && escapeProperty(name) === field ? propertiesForCel(schema).get(name) : undefined;
}

/** Undefined for what CEL cannot reach. An object's fields are converted only when a rule selects them. */
export const celTypeOf = cachedBy((schema: Schema): Type | undefined => {
  const { type = "", format = "" } = schema.keywords;
  if (schema.keywords["x-kubernetes-int-or-string"]) return DYN;
  if (type === "array") {
    const item = schema.items && celTypeOf(schema.items);
    return item && listOf(item);
  }
  if (type !== "object") return (type === "string" ? FORMATTED.get(format) : undefined) ?? getOwn(SCALARS, type);
  if (schema.values) {
    const value = celTypeOf(schema.values);
    return value && mapOf(STRING, value);
  }
  return objectType(`object(${schema.field || "root"})`, (name) => {
    const field = fieldForCel(schema, name);
    return field && celTypeOf(field);
  });
});

const hasRulesAbove = cachedBy(
  ({ parent }: Schema): boolean => parent !== undefined && (rulesOf(parent).length > 0 || hasRulesAbove(parent)),
);

/** Below another rule, a node's type is taken from its parent's, so it has none unless the parent has one that holds it. */
export function isTypedForRules(schema: Schema): boolean {
  const { parent } = schema;
  if (!celTypeOf(schemaOfSelf(schema))) return false;
  if (!parent || !hasRulesAbove(schema)) return true;
  const holder = parent.items === schema ? "list" : parent.values === schema ? "map" : undefined;
  return isTypedForRules(parent) && (holder === undefined || celTypeOf(parent)?.kind === holder);
}

/** The node that gives `self` its type and sizes. Below another rule, that is the one which the outer rule sees. */
export function schemaOfSelf(schema: Schema): Schema {
  const { parent } = schema;
  const name = schema.keys.at(-1) ?? "";
  const mayBeReplaced = parent?.isResource ? RESOURCE_FIELDS.includes(name) : parent?.keys.at(-1) === "metadata";
  if (!parent || !mayBeReplaced || !hasRulesAbove(schema)) return schema;
  return propertiesForCel(schemaOfSelf(parent)).get(name) ?? schema;
}

/** What CEL needs in order to read a value. */
export const valueSchemaOf = cachedBy((schema: Schema): ValueSchema => {
  const { keywords, items, values } = schema;
  const properties = [...propertiesForCel(schema)].map(([name, field]) => [name, valueSchemaOf(field)] as const);
  return {
    type: keywords.type,
    format: keywords.format,
    nullable: keywords.nullable,
    properties: properties.length > 0 ? Object.fromEntries(properties) : undefined,
    additionalProperties: values && valueSchemaOf(values),
    items: items && valueSchemaOf(items),
    "x-kubernetes-int-or-string": keywords["x-kubernetes-int-or-string"],
    "x-kubernetes-list-type": keywords["x-kubernetes-list-type"],
    "x-kubernetes-list-map-keys": keywords["x-kubernetes-list-map-keys"],
  };
});

import { isRecord, type Json, type KubeObject } from "@pratique/core";
import { structShape } from "./built-in.js";
import { ANY, type Field, NO_FIELDS, type ObjectShape, type Shape } from "./shape.js";

const TEXT: Field = { shape: { type: "string" } };

/** The shape of the resources of one version of a CRD. Undefined if it has no such version, or that has no schema. */
export function customResourceShape({ spec }: KubeObject, version: string): ObjectShape | undefined {
  const versions = isRecord(spec) && Array.isArray(spec.versions) ? spec.versions.filter(isRecord) : [];
  const schema = versions.find(({ name }) => name === version)?.schema;
  return isRecord(schema) && isRecord(schema.openAPIV3Schema) ? objectShape(schema.openAPIV3Schema, true) : undefined;
}

function shapeOfSchema(schema: unknown): Shape {
  if (!isRecord(schema)) return ANY;
  if (schema["x-kubernetes-int-or-string"] === true) return { type: "int-or-string" };
  switch (schema.type) {
    case "string":
    case "integer":
    case "number":
    case "boolean":
      return { type: schema.type };
    case "array":
      return listShape(schema);
    case "object":
      return objectShape(schema, schema["x-kubernetes-embedded-resource"] === true);
    default:
      return ANY;
  }
}

function listShape(schema: Record<string, unknown>): Shape {
  const type = schema["x-kubernetes-list-type"];
  const keys = schema["x-kubernetes-list-map-keys"];
  return {
    type: "list",
    items: shapeOfSchema(schema.items),
    listType: type === "set" || type === "map" ? type : "atomic",
    keys: type === "map" && Array.isArray(keys) ? keys.map(String) : [],
  };
}

function objectShape(schema: Record<string, unknown>, isResource: boolean): ObjectShape {
  const { properties, additionalProperties } = schema;
  const fields = new Map<string, Field>();
  for (const [name, property] of Object.entries(isRecord(properties) ? properties : {})) {
    const fallback = isRecord(property) ? (property.default as Json | undefined) : undefined;
    fields.set(name, { shape: shapeOfSchema(property), default: fallback ?? undefined });
  }
  if (isResource)
    fields
      .set("apiVersion", TEXT)
      .set("kind", TEXT)
      .set("metadata", { shape: structShape("ObjectMeta") });
  const isOpen = Boolean(additionalProperties) || schema["x-kubernetes-preserve-unknown-fields"] === true;
  return {
    type: "object",
    fields: fields.size > 0 ? fields : NO_FIELDS,
    values: isOpen ? shapeOfSchema(additionalProperties) : undefined,
    atomic: schema["x-kubernetes-map-type"] === "atomic",
  };
}

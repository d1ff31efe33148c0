import { isRecord, type Json, type JsonObject, type KubeObject } from "@pratique/core";

interface DefinitionSpec {
  group: string;
  names: { kind: string };
  versions: [{ name: string; schema: { openAPIV3Schema: JsonObject } }];
}

/** The schema of a whole document of one of our kinds, from its CustomResourceDefinition. */
export function customResourceSchema(definition: KubeObject): JsonObject {
  const { group, names, versions } = definition.spec as DefinitionSpec;
  const [{ name: version, schema }] = versions;
  const body = convert(schema.openAPIV3Schema);
  return {
    ...body,
    properties: {
      apiVersion: { const: `${group}/${version}` },
      kind: { const: names.kind },
      metadata: { type: "object", required: ["name"], properties: { name: { type: "string" } } },
      ...(body.properties as JsonObject),
    },
    required: ["apiVersion", "kind", "metadata", ...((body.required ?? []) as string[])],
  };
}

/** Our CRDs keep unknown fields so that Pratique can refuse them, so here every map with fields is closed. */
function convert(node: Json | undefined): JsonObject {
  const given = node as JsonObject;
  const { properties, items, additionalProperties, nullable, format } = given;
  const schema = Object.fromEntries(
    Object.entries(given).filter(([key]) => !/^(x-kubernetes-|nullable$|format$)/.test(key)),
  );
  if (format === "date-time") schema.format = format;
  if (given["x-kubernetes-int-or-string"]) schema.type = ["string", "number"];
  if (nullable && schema.type) schema.type = [schema.type, "null"].flat();
  if (items) schema.items = convert(items);
  if (isRecord(additionalProperties)) schema.additionalProperties = convert(additionalProperties);
  if (isRecord(properties)) {
    schema.properties = Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, convert(field)]));
    schema.additionalProperties ??= false;
  }
  return schema;
}

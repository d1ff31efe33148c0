import { apiVersionOf, type Json } from "@pratique/core";
import { type Sightings, ZERO_VALUES } from "./encoding-probe.js";
import { type ApiModel, lastPart, type OpenApiSchema, referenceOf } from "./openapi.js";
import { nameTypes } from "./type-names.js";

const LEAF_TYPES: Record<string, string> = {
  Quantity: "quantity",
  IntOrString: "int-or-string",
  Time: "time",
  MicroTime: "micro-time",
};

/** The source of the table that packages/schema/src/shapes/built-in.ts reads, and whose notation it explains. */
export function renderShapeTable(model: ApiModel, sightings: Map<OpenApiSchema, Sightings>): string {
  const names = nameTypes(model);

  function typeOf(schema: OpenApiSchema): string {
    const id = referenceOf(schema);
    const target = model.schemas.get(id ?? "");
    const atomic = (schema["x-kubernetes-map-type"] ?? target?.["x-kubernetes-map-type"]) === "atomic" ? "!" : "";
    if (id) return target?.properties ? atomic + (names.get(id) ?? id) : (LEAF_TYPES[lastPart(id)] ?? "any");
    if (schema.items) return `[${listKeys(schema)}]${typeOf(schema.items)}`;
    if (schema.additionalProperties) return `${atomic}{}${typeOf(schema.additionalProperties)}`;
    return schema.format ?? schema.type ?? "any";
  }

  function describe(name: string, field: OpenApiSchema, required: boolean): string {
    const type = typeOf(field);
    const { forZero = [], forAbsent = [] } = sightings.get(field) ?? {};
    // What Go writes for a field that is neither a pointer nor left out when empty.
    const blank = type === "quantity" ? "0" : type === "int-or-string" ? 0 : null;
    const alwaysWritten = forAbsent.length > 0 && forAbsent.every((value) => value === blank);
    const zero = ZERO_VALUES[field.type ?? ""];

    let fallback: Json | undefined = field.default ?? (alwaysWritten ? blank : undefined);
    let omitEmpty = false;
    if (field.items ?? field.additionalProperties) {
      if (forAbsent.length === 0 && required) fallback = null;
      omitEmpty = fallback !== null;
    } else if (required && model.schemas.get(referenceOf(field) ?? "")?.properties) {
      fallback ??= null;
    } else if (zero !== undefined) {
      omitEmpty = forZero.length > 0 ? !forZero.includes(zero) : zero === "" && fallback === undefined;
    }
    return `${name}:${type}${omitEmpty ? "?" : ""}${fallback === undefined ? "" : `=${JSON.stringify(fallback)}`}`;
  }

  const structs = [...model.schemas].flatMap(([id, { properties, required = [] }]) => {
    if (!properties) return [];
    const fields = Object.entries(properties).map(([name, field]) => describe(name, field, required.includes(name)));
    return `  ${names.get(id) ?? id}: '${fields.join(" ")}',\n`;
  });
  const kinds = [...model.kinds].map(
    ([id, kind]) => `  "${apiVersionOf(kind)}/${kind.kind}": "${names.get(id) ?? id}",\n`,
  );
  return `export const KIND_STRUCTS: Record<string, string> = {\n${kinds.join("")}};

export const STRUCTS: Record<string, string> = {\n${structs.join("")}};
`;
}

/** Server-side apply falls back on the strategic merge markers where a list has no type. */
function listKeys(list: OpenApiSchema): string {
  const type = list["x-kubernetes-list-type"];
  if (type === "map") return list["x-kubernetes-list-map-keys"]?.join(",") ?? "";
  if (type) return type === "set" ? "*" : "";
  return list["x-kubernetes-patch-strategy"]?.includes("merge") ? (list["x-kubernetes-patch-merge-key"] ?? "*") : "";
}

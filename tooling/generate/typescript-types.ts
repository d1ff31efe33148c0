import { type ApiModel, lastPart, type OpenApiSchema, referenceOf } from "./openapi.js";
import { nameTypes } from "./type-names.js";

/** Types whose JSON form OpenAPI does not describe well. Any other without properties can hold anything. */
const SPECIAL_TYPES: Record<string, string> = {
  ObjectMeta: "CoreObjectMeta",
  Quantity: "string",
  IntOrString: "number | string",
  Time: "string",
  MicroTime: "string",
};

const SCALARS: Record<string, string> = { string: "string", boolean: "boolean", integer: "number", number: "number" };

/** The source of `k8s`, `BuiltInKinds` and `builtInKinds`. */
export function renderTypes(model: ApiModel): string {
  const names = nameTypes(model);
  const nameOf = (id: string): string => names.get(id) ?? id;

  function typeOf(schema: OpenApiSchema): string {
    const id = referenceOf(schema);
    if (id) return nameOf(id);
    if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
    if (schema.items) return schema.items.enum ? `(${typeOf(schema.items)})[]` : `${typeOf(schema.items)}[]`;
    if (schema.additionalProperties) return `{ [key: string]: ${typeOf(schema.additionalProperties)} }`;
    if (!schema.properties) return SCALARS[schema.type ?? ""] ?? "unknown";
    const fields = Object.entries(schema.properties).map(([name, field]) => {
      const key = /^[\w$]+$/.test(name) ? name : JSON.stringify(name);
      return `    ${key}${schema.required?.includes(name) ? "" : "?"}: ${typeOf(field)};\n`;
    });
    return `{\n${fields.join("")}  }`;
  }

  // Aliases, since an interface would not be assignable to KubeObject, which has an index signature.
  const types = [...model.schemas].map(
    ([id, schema]) => `  type ${nameOf(id)} = ${SPECIAL_TYPES[lastPart(id)] ?? typeOf(schema)};\n`,
  );
  const kinds = [...model.kinds].map(([id, kind]) => ({ name: nameOf(id), kind }));
  return `import type { GroupVersionKind, ObjectMeta as CoreObjectMeta } from "./objects.js";

/** The built-in kinds and their parts, as they are in JSON. */
export declare namespace k8s {
${types.join("")}}

/** The type of each built-in kind. A plain name is the preferred version. */
export interface BuiltInKinds {
${kinds.map(({ name }) => `  ${name}: k8s.${name};\n`).join("")}}

export const builtInKinds: Readonly<Record<keyof BuiltInKinds, GroupVersionKind>> = {
${kinds.map(({ name, kind }) => `  ${name}: ${JSON.stringify(kind)},\n`).join("")}};
`;
}

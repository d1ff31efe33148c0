import { patternFault } from "../structural/patterns.js";
import { junctorsOf, keywordsUsed, partsOf, type Schema } from "../structural/schema.js";
import { forbidden, invalid, required, type Violation } from "../violations.js";

/** What may not appear under `allOf`, `anyOf`, `oneOf` or `not`, and what it must be instead. */
const NOT_IN_JUNCTORS = {
  type: "empty",
  title: "empty",
  description: "empty",
  default: "undefined",
  nullable: "false",
  additionalProperties: "undefined",
  "x-kubernetes-preserve-unknown-fields": "false",
  "x-kubernetes-embedded-resource": "false",
  "x-kubernetes-int-or-string": "false",
  "x-kubernetes-list-map-keys": "empty",
  "x-kubernetes-list-type": "undefined",
  "x-kubernetes-map-type": "undefined",
  "x-kubernetes-validations": "empty",
} as const;

/** Why a schema is not structural: every field must have one type, declared outside any junctor. */
export function checkStructure(root: Schema): Violation[] {
  return [...checkNode(root), ...junctorsOf(root).flatMap((junctor) => [...undeclaredFields(junctor, root)])];
}

/** Says that `type` is missing or wrong. */
export function typeViolation({ path, keywords: { type } }: Schema, detail: string): Violation {
  return type === undefined ? required(`${path}.type`, detail) : invalid(`${path}.type`, type, detail);
}

function* checkNode(schema: Schema): Generator<Violation> {
  const { path, keywords, parent } = schema;
  const isEmbedded = keywords["x-kubernetes-embedded-resource"];
  const isOpen = keywords["x-kubernetes-preserve-unknown-fields"];
  const isIntOrString = keywords["x-kubernetes-int-or-string"];

  if (isEmbedded && keywords.type !== "object") {
    yield typeViolation(schema, "must be object if x-kubernetes-embedded-resource is true");
  } else if (!keywords.type && !isIntOrString && !isOpen) {
    const where = parent?.items === schema ? "for specified array items" : "for specified object fields";
    yield typeViolation(schema, `must not be empty ${parent ? where : "at the root"}`);
  }
  if (!parent && keywords.type && keywords.type !== "object") yield typeViolation(schema, "must be object at the root");
  if (keywords.type === "array" && !schema.items) yield required(`${path}.items`, "must be specified");

  if (keywords.additionalProperties !== undefined) {
    const at = `${path}.additionalProperties`;
    if (!parent) yield forbidden(at, "must not be used at the root");
    if (isEmbedded) yield forbidden(at, "must not be used if x-kubernetes-embedded-resource is set");
  }
  for (const keyword of ["x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource"] as const) {
    if (!isIntOrString || !keywords[keyword]) continue;
    yield invalid(`${path}.${keyword}`, true, "must be false if x-kubernetes-int-or-string is true");
  }
  if (isEmbedded && !isOpen && schema.properties.size === 0) {
    const when = "x-kubernetes-embedded-resource is true without x-kubernetes-preserve-unknown-fields";
    yield required(`${path}.properties`, `must not be empty if ${when}`);
  }
  if (schema.isResource) yield* checkResourceFields(schema);

  yield* checkPattern(schema);
  const exempt = [schema, schema.allOf[0]].flatMap((holder) =>
    holder && spellsIntOrString(holder) ? holder.anyOf : [],
  );
  for (const junctor of junctorsOf(schema)) yield* checkJunctor(junctor, exempt);
  for (const part of partsOf(schema)) yield* checkNode(part);
}

function* checkResourceFields({ properties, parent }: Schema): Generator<Violation> {
  for (const [name, type] of Object.entries({ apiVersion: "string", kind: "string", metadata: "object" })) {
    const field = properties.get(name);
    if (field && field.keywords.type !== type)
      yield invalid(`${field.path}.type`, field.keywords.type ?? "", `must be ${type}`);
  }
  const metadata = parent ? undefined : properties.get("metadata");
  if (!metadata) return;
  if (
    keywordsUsed(metadata).some(
      (keyword) => !["type", "default", "properties", "example", "externalDocs"].includes(keyword),
    ) ||
    [...metadata.properties.keys()].some((name) => name !== "name" && name !== "generateName")
  ) {
    const detail = "must not specify anything other than name and generateName, but metadata is implicitly specified";
    yield forbidden(metadata.path, detail);
  }
}

/** The one use of `type` in a junctor that is allowed. */
function spellsIntOrString({ anyOf }: Schema): boolean {
  const types = anyOf.map((option) => (keywordsUsed(option).length === 1 ? option.keywords.type : undefined));
  return types.join() === "integer,string";
}

function* checkPattern({ path, keywords }: Schema): Generator<Violation> {
  const fault = patternFault(keywords);
  if (fault)
    yield invalid(`${path}.pattern`, keywords.pattern, `must be a valid regular expression, but isn't: ${fault}`);
}

function* checkJunctor(schema: Schema, exempt: readonly Schema[]): Generator<Violation> {
  if (exempt.includes(schema)) return;
  for (const [keyword, wanted] of Object.entries(NOT_IN_JUNCTORS)) {
    const value = schema.keywords[keyword as keyof typeof NOT_IN_JUNCTORS];
    if (value === undefined || (value === false && keyword !== "default")) continue;
    yield forbidden(`${schema.path}.${keyword}`, `must be ${wanted} to be structural`);
  }
  const metadata = schema.properties.get("metadata");
  if (metadata) yield forbidden(metadata.path, "must not be specified in a nested context");
  yield* checkPattern(schema);
  for (const child of [...partsOf(schema), ...junctorsOf(schema)]) {
    if (child !== schema.values) yield* checkJunctor(child, exempt);
  }
}

/** The API server looks for these only under the junctors of the root. */
function* undeclaredFields(junctor: Schema, declared: Schema): Generator<Violation> {
  for (const inner of junctorsOf(junctor)) yield* undeclaredFields(inner, declared);
  const pairs = [...junctor.properties].map(([name, part]) => ({
    part,
    counterpart: declared.properties.get(name),
    step: `properties[${name}]`,
  }));
  if (junctor.items) pairs.push({ part: junctor.items, counterpart: declared.items, step: "items" });
  for (const { part, counterpart, step } of pairs) {
    if (counterpart) yield* undeclaredFields(part, counterpart);
    else yield required(`${declared.path}.${step}`, `because it is defined in ${part.path}`);
  }
}

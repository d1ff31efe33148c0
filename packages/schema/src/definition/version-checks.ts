import type { k8s } from "@pratique/core";
import { resolveFieldPath } from "../structural/field-path.js";
import type { Schema } from "../structural/schema.js";
import { duplicate, invalid, required, tooMany, type Violation } from "../violations.js";
import { checkDnsLabel } from "./name-checks.js";
import { isSameInAll, type Version } from "./read.js";

const COLUMN_TYPES = ["boolean", "date", "integer", "number", "string"];
const COLUMN_FORMATS = ["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];
const MAX_SELECTABLE_FIELDS = 8;

/** Everything about the versions but their schemas. */
export function* checkVersions(versions: readonly Version[]): Generator<Violation> {
  /** What all versions share is reported once, directly under `spec`. */
  const placeOf = (part: "subresources" | "additionalPrinterColumns" | "selectableFields"): ((i: number) => string) => {
    const isShared = isSameInAll(versions, (version) => version[part]);
    return (i) => (isShared ? `spec.${part}` : `spec.versions[${i}].${part}`);
  };
  const subresourcesAt = placeOf("subresources");
  const columnsAt = placeOf("additionalPrinterColumns");
  const selectableAt = placeOf("selectableFields");

  for (const [i, version] of versions.entries()) {
    const path = `spec.versions[${i}]`;
    const { root, subresources, additionalPrinterColumns = [], selectableFields } = version;
    yield* checkDnsLabel(version.name, `${path}.name`);
    if (i === 0 && version.name) yield* checkDnsLabel(version.name, "spec.version");
    if (!root) yield required(`${path}.schema.openAPIV3Schema`);
    yield* checkDeprecation(version, `${path}.deprecationWarning`);
    if (subresources?.scale) yield* checkScale(subresources.scale, `${subresourcesAt(i)}.scale`);
    for (const [j, column] of additionalPrinterColumns.entries()) yield* checkColumn(column, `${columnsAt(i)}[${j}]`);
    if (!selectableFields || !root) continue;
    // The API server looks for the schema only beside the fields, so both must be shared, or neither.
    const isShared = selectableAt(i) === "spec.selectableFields";
    if (isShared === root.path.startsWith("spec.validation"))
      yield* checkSelectable(selectableFields, root, selectableAt(i));
    else if (isShared) yield invalid(selectableAt(i), "", "may only be set when validations.schema is included");
    else yield invalid(selectableAt(i), "", "may only be set when `version.schema.openAPIV3Schema` is not included");
  }

  const names = versions.map(({ name }) => name);
  const stored = versions.filter(({ storage }) => storage).map(({ name }) => name);
  if (new Set(names).size < names.length) yield invalid("spec.versions", names, "must contain unique version names");
  if (stored.length !== 1)
    yield invalid("spec.versions", names, "must have exactly one version marked as storage version");
  if (stored.length === 0) yield invalid("status.storedVersions", null, "must have at least one stored version");
  for (const name of stored.slice(1)) {
    yield invalid("status.storedVersions", stored.slice(0, 1), `must have the storage version ${name}`);
  }
}

function* checkDeprecation({ deprecated, deprecationWarning: text }: Version, path: string): Generator<Violation> {
  if (text === undefined) return;
  if (!deprecated) {
    yield invalid(path, text, "can only be set for deprecated versions");
    return;
  }
  if (text === "") yield invalid(path, text, "must not be an empty string");
  if (Buffer.byteLength(text) > 256) yield invalid(path, text, "must be <= 256 characters long");
  const index = text.search(/[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/u);
  if (index === -1) return;
  const where = `non-printable character found at index ${Buffer.byteLength(text.slice(0, index))}`;
  yield invalid(path, text, `must only contain printable UTF-8 characters; ${where}`);
}

function checkJsonPath(text: string, path: string): Violation[] {
  if (text === "") return [required(path)];
  return text.startsWith(".") ? [] : [invalid(path, text, "must be a simple json path starting with .")];
}

function* checkScale(scale: k8s.CustomResourceSubresourceScale, path: string): Generator<Violation> {
  const homes = {
    specReplicasPath: [".spec"],
    statusReplicasPath: [".status"],
    labelSelectorPath: [".spec", ".status"],
  };
  for (const [field, roots] of Object.entries(homes)) {
    const text = scale[field as keyof typeof homes] ?? "";
    if (text === "" && field === "labelSelectorPath") continue;
    const malformed = checkJsonPath(text, `${path}.${field}`);
    yield* malformed;
    if (malformed.length > 0 || roots.some((root) => text.startsWith(`${root}.`))) continue;
    yield invalid(
      `${path}.${field}`,
      text,
      `should be a json path under ${roots.length > 1 ? "either " : ""}${roots.join(" or ")}`,
    );
  }
}

function* checkColumn(
  { name, type, format, jsonPath }: k8s.CustomResourceColumnDefinition,
  path: string,
): Generator<Violation> {
  const oneOf = (choices: string[]): string => `must be one of ${choices.join(",")}`;
  if (name === "") yield required(`${path}.name`);
  if (type === "") yield required(`${path}.type`, oneOf(COLUMN_TYPES));
  else if (!COLUMN_TYPES.includes(type)) yield invalid(`${path}.type`, type, oneOf(COLUMN_TYPES));
  if (format && !COLUMN_FORMATS.includes(format)) yield invalid(`${path}.format`, format, oneOf(COLUMN_FORMATS));
  yield* checkJsonPath(jsonPath, `${path}.JSONPath`);
}

function* checkSelectable(fields: k8s.SelectableField[], root: Schema, path: string): Generator<Violation> {
  const seen = new Set<string>();
  for (const [i, { jsonPath }] of fields.entries()) {
    const at = `${path}[${i}].jsonPath`;
    const found = resolveFieldPath(jsonPath, root, { allowBrackets: false });
    if (jsonPath === "") {
      yield required(at);
    } else if (found.fault !== undefined) {
      yield invalid(at, jsonPath, `is an invalid path: ${found.fault}`);
    } else {
      if (/^metadata($|[.[])/.test(found.path)) yield invalid(at, jsonPath, "must not point to fields in metadata");
      if (!["string", "boolean", "integer"].includes(found.target?.keywords.type ?? "")) {
        const allowed = "Enum string fields and strings with formats are allowed.";
        yield invalid(at, jsonPath, `must point to a field of type string, boolean or integer. ${allowed}`);
      }
      if (seen.has(found.path)) yield duplicate(at, jsonPath);
      seen.add(found.path);
    }
  }
  if (seen.size > MAX_SELECTABLE_FIELDS) yield tooMany(path, seen.size, MAX_SELECTABLE_FIELDS);
}

import { resolveFieldPath } from "../structural/field-path.js";
import { allNodes, RESOURCE_FIELDS, rulesOf, type Schema } from "../structural/schema.js";
import { forbidden, invalid, required, unsupported, type Violation } from "../violations.js";
import { checkListType } from "./list-type-checks.js";
import { typeViolation } from "./structure-checks.js";

const TYPES = ["array", "boolean", "integer", "number", "object", "string"];
const REASONS = ["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];
const UNSUPPORTED = ["id", "$ref", "additionalItems", "patternProperties", "definitions", "dependencies"] as const;

const isTuple = ({ keywords: { items } }: Schema): boolean => Array.isArray(items) && items.length > 0;

/** The API server does not even ask whether a schema with such a node is structural. */
export function defeatsStructure(schema: Schema): boolean {
  const { keywords } = schema;
  return (
    [...UNSUPPORTED, "$schema" as const].some((keyword) => keywords[keyword] !== undefined) ||
    keywords["x-kubernetes-preserve-unknown-fields"] === false ||
    isTuple(schema)
  );
}

/** What is wrong with one node's own keywords. Its rules are not compiled here. */
export function* checkKeywords(schema: Schema): Generator<Violation> {
  const { path, keywords } = schema;
  const { type } = keywords;
  if (type !== undefined && !TYPES.includes(type)) yield unsupported(`${path}.type`, type, TYPES);
  if (type === "null") yield forbidden(`${path}.type`, "type cannot be set to null, use nullable as an alternative");
  for (const keyword of UNSUPPORTED) {
    if (keywords[keyword] !== undefined) yield forbidden(`${path}.${keyword}`, `${keyword} is not supported`);
  }
  if (isTuple(schema)) yield forbidden(`${path}.items`, "items must be a schema object and not an array");
  if (keywords.uniqueItems) {
    const detail = "uniqueItems cannot be set to true since the runtime complexity becomes quadratic";
    yield forbidden(`${path}.uniqueItems`, detail);
  }
  if (schema.properties.size > 0 && (schema.values || keywords.additionalProperties === false)) {
    yield forbidden(`${path}.additionalProperties`, "additionalProperties and properties are mutual exclusive");
  }
  if (keywords["x-kubernetes-preserve-unknown-fields"] === false) {
    yield invalid(`${path}.x-kubernetes-preserve-unknown-fields`, false, "must be true or undefined");
  }

  const mapType = keywords["x-kubernetes-map-type"];
  if (mapType !== undefined) {
    const known = ["atomic", "granular"];
    if (type !== "object") yield typeViolation(schema, "must be object if x-kubernetes-map-type is specified");
    if (!known.includes(mapType)) yield unsupported(`${path}.x-kubernetes-map-type`, mapType, known);
  }
  yield* checkListType(schema);
  yield* checkPlaceInMetadata(schema);
  yield* checkRuleFields(schema);
}

function* checkPlaceInMetadata(schema: Schema): Generator<Violation> {
  const { path, keywords } = schema;
  if (keywords.default === undefined && !keywords["x-kubernetes-embedded-resource"]) return;
  let isInMap = false;
  let isInMetadata = false;
  let noDefault: string | undefined;
  for (let node = schema; node.parent; node = node.parent) {
    const { parent } = node;
    const name = RESOURCE_FIELDS.find((field) => parent.isResource && parent.properties.get(field) === node);
    if (name) {
      isInMetadata = true;
      if (isInMap) noDefault ??= "inside additionalProperties applying to object metadata";
      if (!parent.parent) noDefault ??= `in top-level ${name}`;
    }
    isInMap ||= parent.values === node;
  }
  if (noDefault && keywords.default !== undefined) yield forbidden(`${path}.default`, `must not be set ${noDefault}`);
  if (isInMetadata && keywords["x-kubernetes-embedded-resource"]) {
    yield forbidden(`${path}.x-kubernetes-embedded-resource`, "must not be used inside of resource meta");
  }
}

const isBlank = (text: string | undefined): boolean => text?.trim() === "";
const hasLineBreak = (text: string): boolean => /[\n\r]/.test(text);

function* checkRuleFields(schema: Schema): Generator<Violation> {
  for (const [i, { rule, message, messageExpression, reason, fieldPath }] of rulesOf(schema).entries()) {
    const at = `${schema.path}.x-kubernetes-validations[${i}]`;
    if (isBlank(rule)) {
      yield required(`${at}.rule`, "rule is not specified");
    } else if (message === undefined) {
      if (hasLineBreak(rule.trim()))
        yield required(`${at}.message`, "message must be specified if rule contains line breaks");
    } else if (isBlank(message)) {
      yield invalid(`${at}.message`, message, "must be non-empty if specified");
    } else if (hasLineBreak(message.trim())) {
      yield invalid(`${at}.message`, message, "must not contain line breaks");
    }
    if (isBlank(messageExpression)) {
      yield required(`${at}.messageExpression`, "messageExpression must be non-empty if specified");
    }
    if (reason !== undefined && !REASONS.includes(reason)) yield unsupported(`${at}.reason`, reason, REASONS);
    if (fieldPath === undefined) continue;
    if (isBlank(fieldPath)) yield invalid(`${at}.fieldPath`, fieldPath, "must be non-empty if specified");
    if (hasLineBreak(fieldPath)) yield invalid(`${at}.fieldPath`, fieldPath, "must not contain line breaks");
    if (resolveFieldPath(fieldPath, schema).fault && !allNodes(schema).some(defeatsStructure))
      yield invalid(`${at}.fieldPath`, fieldPath, "must be a valid path");
  }
}

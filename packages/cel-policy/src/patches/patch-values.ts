import { CelObject, misnamedInitializers, Optional, toJson, typeOf, type Value, type WorkMeter } from "@pratique/cel";
import { InputError, type Json, type JsonObject, mapJsonLeaves } from "@pratique/core";
import type { Operation } from "./json-patch.js";
import { PatchError } from "./patch-error.js";
import { spendOnValue } from "./work.js";

/*
 * The API server turns a mutation's value into JSON in ways that refuse much of what CEL can say. They are refused here
 * too, or a policy would pass offline and fail in a cluster.
 */

const JSON_TYPES = ["bool", "int", "double", "string"];
const IN_PATCHED_INITIALIZERS = [...JSON_TYPES, "uint", "bytes"];
const IN_PATCHES = [...IN_PATCHED_INITIALIZERS, "null_type", "google.protobuf.Duration", "google.protobuf.Timestamp"];

/** The value of an apply configuration. `inputs` are the values that its expression could read. */
export function readConfiguration(value: Value, inputs: unknown[] | undefined, meter: WorkMeter): JsonObject {
  const configuration = jsonOf(value, meter);
  const [fault] = inputs ? new ValueChecker(inputs, JSON_TYPES).inInitializer(value, "") : [];
  if (fault) throw new PatchError(`error applying patch: failed to convert patch object to typed object: ${fault}`);
  return configuration as JsonObject;
}

/** The same for a list of `JSONPatch`. */
export function readOperations(list: Value, inputs: unknown[] | undefined, meter: WorkMeter): Operation[] {
  const operations = jsonOf(list, meter) as Operation[];
  const checker = inputs && new ValueChecker(inputs, IN_PATCHED_INITIALIZERS);
  return (list as Value[]).map((patch, i) => {
    if (typeOf(patch).name !== "JSONPatch") {
      throw new PatchError("type mismatch: JSONPatchType.expression should evaluate to array of JSONPatch");
    }
    const operation = operations[i] as Operation;
    if (!checker) return operation;
    const { value = null } = partsOf(patch) ?? {};
    const [fault] = checker.inPatch(value, "value");
    if (fault)
      throw new PatchError(`JSONPath valueExpression evaluated to a type that could not marshal to JSON: ${fault}`);
    // Protobuf's JSON writes an integer that a double would round as a string.
    const quoted = (leaf: unknown): unknown => (typeof leaf === "bigint" ? String(leaf) : leaf);
    return value === null || isInitializer(value)
      ? operation
      : { ...operation, value: mapJsonLeaves(operation.value, quoted) as Json };
  });
}

function jsonOf(value: Value, meter: WorkMeter): unknown {
  let json: Json;
  try {
    json = toJson(value, meter);
  } catch (error) {
    throw error instanceof InputError ? new PatchError(`the patch cannot be written as JSON: ${error.message}`) : error;
  }
  spendOnValue(meter, json);
  const misnamed = misnamedInitializers(value);
  if (misnamed.length > 0) throw new PatchError(`type mismatch: ${misnamed.join("\n")}`);
  return json;
}

const isInitializer = (value: Value): boolean => value instanceof CelObject && "fields" in value;

/** The fields of an initialiser, the entries of a map or the items of a list. */
function partsOf(value: Value): Record<string, Value> | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  return (value instanceof CelObject ? (value as { fields?: object }).fields : value) as
    Record<string, Value> | undefined;
}

const below = (path: string, holder: Value, key: string): string =>
  Array.isArray(holder) ? `${path}[${key}]` : `${path}.${key}`;

class ValueChecker {
  #read: Set<unknown> | undefined;

  constructor(
    private readonly inputs: unknown[],
    private readonly leafTypes: readonly string[],
  ) {}

  *inPatch(given: Value, path: string, isNested = false): Generator<string> {
    const value = given instanceof Optional ? (given.value ?? null) : given;
    const parts = partsOf(value);
    if (isInitializer(value) && isNested) {
      const reason = "the API server drops a request whose JSONPatch has an initializer inside a list or a map";
      throw new PatchError(`${path}: ${reason}; add the items one at a time, or write them as maps`, "fatal");
    }
    if (isInitializer(value)) yield* this.inInitializer(value, path);
    else if (parts)
      for (const [key, part] of Object.entries(parts)) yield* this.inPatch(part, below(path, value, key), true);
    else if (!IN_PATCHES.includes(typeOf(value).name)) yield unusable(value, path);
  }

  /** A field may hold a list or a map that the expression made, but only one level of them. */
  *inInitializer(given: Value, path: string, isField = false): Generator<string> {
    const value = given instanceof Optional ? (given.value ?? null) : given;
    const parts = partsOf(value);
    if (!parts) {
      if (!this.#isLeaf(value)) yield unusable(value, path);
    } else if (isField && Object.values(parts).every((part) => !partsOf(part) && this.#isLeaf(part))) {
      // It passes wherever it came from, and to find that out takes a walk through the whole object.
    } else if (isInitializer(value) || (isField && !this.#wasRead(value))) {
      for (const [key, part] of Object.entries(parts)) {
        yield* this.inInitializer(part, below(path, value, key), isInitializer(value));
      }
    } else if (!this.#wasRead(value)) {
      yield `${path}: the API server cannot take a ${typeOf(value).name} that is written inside a list or a map; use an initializer, such as Object.spec{…}, for each level of fields`;
    }
  }

  #isLeaf(value: Value): boolean {
    return this.leafTypes.includes(typeOf(value).name);
  }

  #wasRead(value: Value): boolean {
    if (!this.#read) {
      this.#read = new Set(this.inputs);
      for (const one of this.#read) {
        for (const part of Object.values(partsOf(one as Value) ?? {})) if (partsOf(part)) this.#read.add(part);
      }
    }
    return this.#read.has(value);
  }
}

const unusable = (value: Value, path: string): string =>
  `${path}: the API server cannot take a value of type ${typeOf(value).name} here`;

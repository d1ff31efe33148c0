import { cloneJson, getOwn, isRecord, stringifyJson, type Json, type JsonObject } from "@pratique/core";
import { spend, spendOnItems } from "../meter.js";
import { equals, SpecialList } from "./equality.js";
import { escapeProperty, unescapeProperty } from "./escaping.js";
import { goJsonTypeOf, sizeOf } from "./inspect.js";
import { identityOf, isMap, Keyed, lookUp } from "./maps.js";
import { double, isInt } from "./numbers.js";
import { readBytes, readDate, readDateTime, readDuration } from "./openapi-formats.js";
import {
  type ErrorValue,
  fail,
  isFields,
  NO_SUCH_OVERLOAD,
  type List,
  type ValueOrError,
  type Value,
} from "./value.js";

/** The parts of an OpenAPI schema that decide how CEL sees a value. */
export interface ValueSchema {
  readonly type?: string | undefined;
  readonly format?: string | undefined;
  readonly nullable?: boolean | undefined;
  readonly properties?: Readonly<Record<string, ValueSchema>> | undefined;
  readonly additionalProperties?: ValueSchema | boolean | undefined;
  readonly items?: ValueSchema | undefined;
  readonly "x-kubernetes-int-or-string"?: boolean | undefined;
  readonly "x-kubernetes-embedded-resource"?: boolean | undefined;
  readonly "x-kubernetes-list-type"?: string | undefined;
  readonly "x-kubernetes-list-map-keys"?: readonly string[] | undefined;
}

const TEXT: ValueSchema = { type: "string" };
const RESOURCE_PROPERTIES: Record<string, ValueSchema> = {
  apiVersion: TEXT,
  kind: TEXT,
  metadata: { type: "object", properties: { name: TEXT, generateName: TEXT } },
};

const FORMATS = new Map<string | undefined, [(text: string) => ValueOrError | undefined, string]>([
  ["duration", [readDuration, "duration"]],
  ["date", [readDate, "date formatted string"]],
  ["date-time", [readDateTime, "date-time formatted string"]],
  ["byte", [readBytes, "byte formatted string"]],
]);

/**
 * JSON as a CRD's rule sees it: properties under their escaped names, a `number` as a double, formatted strings as
 * bytes, durations and timestamps, and set and map lists with their own `==` and `+`. Fields are converted when they
 * are first read. What does not fit its schema is an error once it is reached.
 */
export function schemaValue(json: Json, schema: ValueSchema): ValueOrError {
  if (json === null) return schema.nullable ? null : fail("invalid data, got null for schema with nullable=false");
  if (schema["x-kubernetes-int-or-string"]) {
    if (typeof json === "string" || isInt(json)) return json;
    return fail("invalid data, expected XIntOrString value to be either a string or integer");
  }
  switch (schema.type) {
    case "object":
      if (isRecord(json)) return new SchemaMap(json, schema);
      return fail("invalid data, expected a map for the provided schema with type=object");
    case "array": {
      if (!Array.isArray(json)) return fail("invalid data, expected an array for the provided schema with type=array");
      const items = schema.items ?? {};
      // An item that is an error shows itself when it is indexed or iterated over.
      return SchemaList.create(
        json.map((item) => schemaValue(item, items) as Value),
        schema,
        json,
      );
    }
    case "string": {
      if (typeof json !== "string") return mistyped("string", json);
      const format = FORMATS.get(schema.format);
      return format ? (format[0](json) ?? fail(`Invalid ${format[1]} ${json}: it cannot be parsed`)) : json;
    }
    case "number":
      return typeof json === "number" || typeof json === "bigint" ? double(Number(json)) : mistyped("float", json);
    case "integer":
      return isInt(json) ? json : mistyped("int", json);
    case "boolean":
      return typeof json === "boolean" ? json : mistyped("bool", json);
    default:
      return json;
  }
}

function mistyped(wanted: string, json: Json): ErrorValue {
  return fail(`invalid data, expected ${wanted}, got ${goJsonTypeOf(json)}`);
}

/** The JSON behind a list or object from `schemaValue`; any other value as it is. */
export function withoutSchema(value: Value): Value {
  return value instanceof SchemaMap || value instanceof SchemaList ? value.json : value;
}

class SchemaMap extends Keyed {
  readonly #hasProperties: boolean;
  #read: Map<string, ValueOrError> | undefined;
  #size: number | undefined;

  constructor(
    readonly json: JsonObject,
    private readonly schema: ValueSchema,
  ) {
    super();
    this.#hasProperties = schema.properties !== undefined || schema["x-kubernetes-embedded-resource"] === true;
  }

  #schemaOf(property: string): ValueSchema | undefined {
    const { properties, additionalProperties } = this.schema;
    if (!this.#hasProperties) return typeof additionalProperties === "object" ? additionalProperties : undefined;
    const builtIn = this.schema["x-kubernetes-embedded-resource"] ? getOwn(RESOURCE_PROPERTIES, property) : undefined;
    return builtIn ?? getOwn(properties, property);
  }

  get(key: Value): ValueOrError | undefined {
    if (typeof key !== "string") return NO_SUCH_OVERLOAD;
    const known = this.#read?.get(key);
    if (known !== undefined) return known;
    const property = this.#hasProperties ? unescapeProperty(key) : key;
    if (property === undefined) return undefined;
    const json = getOwn(this.json, property);
    if (json === undefined || (json === null && this.#hasProperties)) return undefined;
    const schema = this.#schemaOf(property);
    if (schema === undefined) return undefined;
    const value = schemaValue(json, schema);
    if (typeof value === "object") (this.#read ??= new Map()).set(key, value);
    return value;
  }

  keys(): List {
    spend(this.size() * 30);
    const known = Object.keys(this.json).filter((property) => this.#schemaOf(property));
    return this.#hasProperties ? known.map((property) => escapeProperty(property) ?? property) : known;
  }

  override toJson(): Json {
    return cloneJson(this.json);
  }

  override size(): number {
    return (this.#size ??= Object.keys(this.json).length);
  }

  equals(other: Value): boolean | ErrorValue {
    if (!isMap(other)) return NO_SUCH_OVERLOAD;
    if (this.size() !== sizeOf(other)) return false;
    spend(this.size() * 16);
    for (const [property, json] of Object.entries(this.json)) {
      if (this.#schemaOf(property)) {
        const [ours, theirs] = [this.get(property), lookUp(other, property)];
        const same = ours === undefined || theirs === undefined ? ours === theirs : equals(ours, theirs);
        if (same !== true) return same;
      } else {
        if (!(other instanceof SchemaMap)) return NO_SUCH_OVERLOAD;
        const theirs = getOwn(other.json, property);
        if (theirs !== undefined && equals(json, theirs) !== true) return false;
      }
    }
    return true;
  }
}

function textOf(json: unknown): string {
  const text = stringifyJson(json);
  spend(50 + text.length * 4);
  return text;
}

class SchemaList extends SpecialList {
  json: List = [];
  private schema: ValueSchema = {};

  static create(items: List, schema: ValueSchema, json: List): SchemaList {
    const list = new SchemaList();
    for (const item of items) list.push(item);
    list.schema = schema;
    list.json = json;
    return list;
  }

  get #listType(): string {
    return this.schema["x-kubernetes-list-type"] ?? "atomic";
  }

  /** What makes an item the same item: in a set its value, in a map list its key fields. */
  #identity(item: Value): unknown {
    spend(16);
    const json = withoutSchema(item);
    if (this.#listType === "set") return json === item ? identityOf(item) : textOf(json);
    const keys = this.schema["x-kubernetes-list-map-keys"] ?? [];
    // The API server looks the escaped names up in the unescaped object, so such keys play no part.
    return isFields(json) ? textOf(keys.map((key) => getOwn(json, escapeProperty(key) ?? key))) : item;
  }

  equals(other: List): boolean | ErrorValue {
    if (other.length !== this.length) return false;
    spend(this.length);
    const byIdentity =
      this.#listType === "atomic" ? undefined : new Map(this.map((item) => [this.#identity(item), item]));
    for (const [i, theirs] of other.entries()) {
      const ours = byIdentity ? byIdentity.get(this.#identity(theirs)) : this[i];
      const same = ours !== undefined && equals(ours, theirs);
      if (same !== true) return same;
    }
    return true;
  }

  plus(other: List): List {
    spendOnItems((this.length + other.length) * 2);
    const items = [...this];
    const places = new Map(this.#listType === "atomic" ? [] : items.map((item, i) => [this.#identity(item), i]));
    for (const item of other) {
      const place = this.#listType === "atomic" ? undefined : places.get(this.#identity(item));
      if (this.#listType === "set" && place === undefined) places.set(this.#identity(item), items.length);
      items[place ?? items.length] = item;
    }
    return SchemaList.create(items, this.schema, items.map(withoutSchema));
  }
}

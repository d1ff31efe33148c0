import { MAX_UINT64 } from "@pratique/cel";
import { cachedBy } from "../cached-by.js";
import { celTypeOf, propertiesForCel } from "../rules/typing.js";
import type { Schema } from "../structural/schema.js";

export const REQUEST_BYTES = 3 * 1024 * 1024;

/** The shortest and the longest JSON of the formats that have a fixed form. */
const FORMAT_BYTES = new Map([
  ["duration", { least: 3, most: 32 }],
  ["date", { least: 12, most: 12 }],
  ["date-time", { least: 21, most: 32 }],
]);

export type BoundKeyword = "maxItems" | "maxProperties" | "maxLength";

/** Bounds to suppose in place of those that are written. */
export type Bounds = ReadonlyMap<Schema, number>;

export const saturated = (value: bigint): bigint => (value > MAX_UINT64 ? MAX_UINT64 : value);

export function boundKeywordOf({ keywords: { type } }: Schema): BoundKeyword {
  return type === "array" ? "maxItems" : type === "object" ? "maxProperties" : "maxLength";
}

export function writtenBound(schema: Schema): number | undefined {
  const written = schema.keywords[boundKeywordOf(schema)];
  return written === undefined ? undefined : Math.max(written, 0);
}

const boundOf = (schema: Schema, bounds: Bounds): number | undefined => bounds.get(schema) ?? writtenBound(schema);

/** Whether a bound on this node would change its size for the better. */
export function isBoundable(schema: Schema): boolean {
  const { keywords } = schema;
  if (keywords.type !== "string")
    return Boolean(keywords["x-kubernetes-int-or-string"] ?? schema.items ?? schema.values);
  return !FORMAT_BYTES.has(keywords.format ?? "") && (!keywords.enum || keywords.maxLength !== undefined);
}

/** The bytes in the shortest JSON that a node allows. */
const leastBytes = cachedBy((schema: Schema): number => {
  const { type, format = "", required } = schema.keywords;
  if (schema.keywords["x-kubernetes-int-or-string"] || type === "integer" || type === "number") return 1;
  if (type === "boolean") return 4;
  if (type === "string") return FORMAT_BYTES.get(format)?.least ?? 2;
  let bytes = 2;
  for (const name of new Set(type === "object" ? required : [])) {
    const field = propertiesForCel(schema).get(name);
    if (!field || field.keywords.default !== undefined || !celTypeOf(field)) continue;
    bytes += Buffer.byteLength(name) + leastBytes(field) + 4;
  }
  return bytes;
});

/** The most items, entries or bytes that the API server expects a value to have. Without a bound, it fills a request. */
export function maxSizeOf(schema: Schema, bounds: Bounds): number {
  const { keywords, items, values } = schema;
  const bound = boundOf(schema, bounds);
  const room = REQUEST_BYTES - 2;
  if (keywords["x-kubernetes-int-or-string"]) return bound === undefined ? room : bound * 4;
  if (keywords.type === "array" && items) return bound ?? Math.floor(room / (leastBytes(items) + 1));
  if (keywords.type === "object" && values) return bound ?? Math.floor(room / (leastBytes(values) + 6));
  if (keywords.type !== "string") return 0;

  const fixed = FORMAT_BYTES.get(keywords.format ?? "");
  if (fixed) return fixed.most;
  if (keywords.format === "byte") return bound ?? room;
  if (bound !== undefined) return bound * 4;
  const longer = (most: number, option: unknown): number =>
    Math.max(most, typeof option === "string" ? Buffer.byteLength(option) : 0);
  return keywords.enum?.reduce(longer, 0) ?? room;
}

/** The lists and maps around a node. */
export function containersOf({ parent }: Schema): Schema[] {
  if (!parent) return [];
  const { type, additionalProperties } = parent.keywords;
  const repeats = type === "array" || (type === "object" && additionalProperties !== undefined);
  return repeats ? [...containersOf(parent), parent] : containersOf(parent);
}

/** How often a value can occur: the product of its containers' bounds or, if one has none, as often as a request holds it. */
export function cardinalityOf(self: Schema, containers: readonly Schema[], bounds: Bounds): bigint {
  let product = 1n;
  for (const container of containers) {
    const bound = boundOf(container, bounds);
    if (bound === undefined) return BigInt(Math.floor(REQUEST_BYTES / (leastBytes(self) + 1)));
    product = saturated(product * BigInt(bound));
  }
  return product;
}

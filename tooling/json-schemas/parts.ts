import type { JsonObject } from "@pratique/core";

/** A map with no other fields, so that an editor marks a misspelt one. */
export function closed(description: string, properties: JsonObject, required?: string[]): JsonObject {
  return { description, type: "object", properties, ...(required && { required }), additionalProperties: false };
}

/** Our own files take a list of one as the item alone. */
export function listOf(item: JsonObject): JsonObject {
  return { anyOf: [{ type: "array", items: item }, item] };
}

import { isRecord } from "@pratique/core";
import { countCharacters } from "../resource/value-checks.js";
import { walk } from "../resource/walk.js";
import { type Bounds, writtenBound } from "./sizes.js";
import { allNodes, type Schema } from "../structural/schema.js";

function sizeOf(value: unknown): number {
  if (typeof value === "string") return countCharacters(value);
  return Array.isArray(value) ? value.length : isRecord(value) ? Object.keys(value).length : 0;
}

/** How far each bound can fall before it shuts out everything, a default or an enum's value. */
export function leastBounds(root: Schema, nodes: ReadonlySet<Schema>): Bounds {
  const least = new Map<Schema, number>();
  const need = (node: Schema, size = 0): void => {
    if (nodes.has(node))
      least.set(node, Math.min(Math.max(size, least.get(node) ?? 1), writtenBound(node) ?? Infinity));
  };
  for (const node of allNodes(root)) {
    const { minItems, minLength, minProperties, required, default: fallback, enum: options = [] } = node.keywords;
    for (const size of [minItems, minLength, minProperties, required?.length]) need(node, size);
    for (const value of fallback === undefined ? options : [fallback, ...options]) {
      walk(value, node, "", (part, schema) => need(schema, sizeOf(part)));
    }
  }
  return least;
}

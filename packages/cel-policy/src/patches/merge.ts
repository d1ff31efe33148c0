import { getOwn, isRecord, type Json, type JsonObject, setOwn } from "@pratique/core";
import { type ListShape, type Shape, shapeAt } from "@pratique/schema/fields";
import { keyOf } from "./list-keys.js";

/** Merges a checked configuration into a value, as server-side apply does. Neither is changed; the result shares with both. */
export function merge(value: Json | undefined, configuration: Json, shape: Shape | undefined): Json {
  if (shape?.type === "list" && shape.listType !== "atomic" && Array.isArray(value) && value.length > 0) {
    return mergeItems(value, Array.isArray(configuration) ? configuration : [], shape);
  }
  const isGranular = (shape?.type === "object" || shape?.type === "any") && !shape.atomic;
  if (!isGranular || !isRecord(value) || !isRecord(configuration)) return configuration;

  // A spread takes twice as long over a large map.
  const merged: JsonObject = {};
  for (const key of Object.keys(value)) setOwn(merged, key, value[key] as Json);
  for (const [key, child] of Object.entries(configuration)) {
    setOwn(merged, key, merge(getOwn(value, key), child, shapeAt(shape, key)));
  }
  return merged;
}

/**
 * The configuration's items come in its order, and the others keep theirs. A new item goes in front of the next one of
 * the configuration that the list has already, or else at the end.
 */
function mergeItems(items: Json[], configured: Json[], shape: ListShape): Json[] {
  const existing = new Map(items.map((item) => [keyOf(item, shape), item]));
  const wanted = configured.map((item) => ({ key: keyOf(item, shape), item }));
  const wantedKeys = new Set(wanted.map(({ key }) => key));
  const shared = wanted.flatMap(({ key }, position) => (existing.has(key) ? [{ key, position }] : []));

  const result: Json[] = [];
  let taken = 0;
  const takeUpTo = (end: number): void => {
    for (const { key, item } of wanted.slice(taken, end)) result.push(merge(existing.get(key), item, shape.items));
    taken = end;
  };
  let sharedTaken = 0;
  for (const [key, item] of existing) {
    const next = shared[sharedTaken];
    if (!wantedKeys.has(key)) {
      result.push(item);
    } else if (key === next?.key) {
      takeUpTo(next.position + 1);
      sharedTaken++;
    }
  }
  takeUpTo(wanted.length);
  return result;
}

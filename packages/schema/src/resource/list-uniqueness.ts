import { getOwn, isRecord } from "@pratique/core";
import type { Schema } from "../structural/schema.js";
import { duplicate, invalid, type Violation } from "../violations.js";
import { walk } from "./walk.js";

/** The repeated items of sets, and the repeated keys of keyed lists. */
export function findDuplicates(object: unknown, root: Schema): Violation[] {
  const violations: Violation[] = [];
  walk(object, root, "", (value, { keywords }, path) => {
    const listType = keywords["x-kubernetes-list-type"];
    if (!Array.isArray(value) || (listType !== "set" && listType !== "map")) return;
    const keys = keywords["x-kubernetes-list-map-keys"]?.toSorted();
    const stray = keys ? value.findIndex((item) => item !== null && !isRecord(item)) : -1;
    if (stray !== -1) {
      violations.push(invalid(`${path}[${stray}]`, value[stray], "must be an object for an array of list-type map"));
      return;
    }
    const counts = new Map<string, number>();
    value.forEach((item: Record<string, unknown>, i) => {
      const identity = keys ? Object.fromEntries(keys.map((key) => [key, getOwn(item, key)])) : item;
      const text = fingerprint(identity);
      const count = (counts.get(text) ?? 0) + 1;
      counts.set(text, count);
      if (count === 2) violations.push(duplicate(`${path}[${i}]`, identity));
    });
  });
  return violations;
}

/** The same for equal values, whatever the order of their keys. */
function fingerprint(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(fingerprint).join()}]`;
  if (isRecord(value)) return `{${Object.entries(value).map(fingerprint).sort().join()}}`;
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

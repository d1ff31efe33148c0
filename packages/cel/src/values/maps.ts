import { setOwn } from "@pratique/core";
import { spend, spendOnItems } from "../meter.js";
import { magnitudeOf } from "./numbers.js";
import { Duration, Timestamp } from "./time.js";
import { MAP, type Type } from "./types.js";
import { CelObject, fail, isFields, type Fields, type List, type ValueOrError, type Value } from "./value.js";

/** A value with fields or keys that is not a JSON object. */
export abstract class Keyed extends CelObject {
  /** Undefined if it is absent. */
  abstract get(key: Value): ValueOrError | undefined;

  abstract keys(): List;

  get type(): Type {
    return MAP;
  }

  override size(): number {
    return this.keys().length;
  }
}

export type MapValue = Fields | Keyed;

export function isMap(value: ValueOrError): value is MapValue {
  return isFields(value) || (value instanceof Keyed && value.type.kind === "map");
}

export function lookUp(map: MapValue, key: Value): ValueOrError | undefined {
  if (map instanceof Keyed) return map.get(key);
  return typeof key === "string" && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function keysOf(map: MapValue): List {
  const keys = map instanceof Keyed ? map.keys() : Object.keys(map);
  // Listing the keys of a large object sorts them.
  spend(keys.length * (keys.length > 10_000 ? 64 : keys.length > 100 ? 16 : 1));
  return keys;
}

/** The API server fails on bytes as a key, and in a test against a constant list. */
export const UNHASHABLE = fail("internal error: runtime error: hash of unhashable type types.Bytes");

/** Equal keys have one identity: `1`, `1u` and `1.0` find the same entry. */
export function identityOf(key: Value): unknown {
  if (typeof key === "string") return key;
  const number = magnitudeOf(key);
  if (number !== undefined) return typeof number === "number" && Number.isInteger(number) ? BigInt(number) : number;
  // Moved out of the range of integers, so that no number has the same identity.
  if (key instanceof Duration) return key.nanos + (1n << 1100n);
  return key instanceof Timestamp ? key.nanos + (1n << 1101n) : key;
}

/** Gathers the entries of a map that an expression makes. */
export class MapBuilder {
  readonly entries = new Map<unknown, readonly [Value, Value]>();

  has(key: Value): boolean {
    return this.entries.has(identityOf(key));
  }

  set(key: Value, value: Value): void {
    spendOnItems(16);
    // V8 hashes a long string by its length alone, so it may be compared with every other key.
    if (typeof key === "string" && key.length > 16_000) spend(this.entries.size * (key.length >> 7));
    this.entries.set(identityOf(key), [key, value]);
  }

  delete(key: Value): void {
    this.entries.delete(identityOf(key));
  }

  /** A JSON object, if every key is a string. */
  toFields(): Record<string, Value> | undefined {
    const fields: Record<string, Value> = {};
    for (const [key, value] of this.entries.values()) {
      if (typeof key !== "string") return undefined;
      setOwn(fields, key, value);
    }
    return fields;
  }
}

import { spend } from "../meter.js";
import { identityOf, isMap, Keyed, keysOf, lookUp, type MapBuilder, type MapValue } from "./maps.js";
import { compareNumbers, isDouble } from "./numbers.js";
import { Bytes, compareStrings } from "./text.js";
import { Duration, Timestamp } from "./time.js";
import {
  CelObject,
  ErrorValue,
  fail,
  isList,
  NO_SUCH_OVERLOAD,
  type List,
  type ValueOrError,
  type Value,
} from "./value.js";

/** A list with its own rules for `==` and `+`. What is derived from it, by `slice` or `map`, is a plain list. */
export abstract class SpecialList extends Array<Value> {
  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }

  abstract equals(other: List): boolean | ErrorValue;

  abstract plus(other: List): List;
}

export function equals(left: ValueOrError, right: ValueOrError): boolean | ErrorValue {
  if (typeof left === "string") {
    if (left.length > 64) spend(left.length >> 6);
    return left === right;
  }
  if (typeof left === "boolean" || left === null || right === null) return left === right;
  if (typeof left === "number" && typeof right === "number") return left === right;
  spend(16);
  if (typeof left !== "object") return left === right || compareNumbers(left, right) === 0;
  if (left instanceof ErrorValue) return left;
  if (right instanceof ErrorValue) return right;
  if (left instanceof CelObject) return left.equals(right);
  if (!isList(left)) return isMap(right) && mapsEqual(left, right);
  if (left instanceof SpecialList) return isList(right) ? left.equals(right) : NO_SUCH_OVERLOAD;
  if (!isList(right) || left.length !== right.length) return false;
  spend(left.length * 4);
  return left.every((item, i) => equals(item, right[i] ?? null) !== false);
}

function mapsEqual(left: MapValue, right: MapValue): boolean {
  const keys = keysOf(left);
  if (keys.length !== (right instanceof Keyed ? right.size() : keysOf(right).length)) return false;
  spend(keys.length * 12);
  return keys.every((key) => {
    const theirs = lookUp(right, key);
    return theirs !== undefined && equals(lookUp(left, key) ?? null, theirs) !== false;
  });
}

export function includes(list: List, wanted: Value): boolean {
  const isShortText = typeof wanted === "string" && wanted.length <= 64;
  spend(list.length * (isShortText ? 1 : 3));
  return isShortText ? list.includes(wanted) : list.some((item) => equals(wanted, item) === true);
}

/** A map with a key that is no string. */
class MixedMap extends Keyed {
  constructor(private readonly entries: MapBuilder["entries"]) {
    super();
  }

  get(key: Value): Value | undefined {
    const [stored = null, value] = this.entries.get(identityOf(key)) ?? [];
    // A double finds an integer key, but not the other way round.
    return isDouble(stored) && !isDouble(key) ? undefined : value;
  }

  keys(): List {
    return Array.from(this.entries.values(), ([key]) => key);
  }

  override size(): number {
    return this.entries.size;
  }

  equals(other: Value): boolean {
    return isMap(other) && mapsEqual(this, other);
  }
}

export const buildMap = (builder: MapBuilder): MapValue => builder.toFields() ?? new MixedMap(builder.entries);

/** Negative, zero or positive. Undefined if `left` is of a type that has no order. */
export function compare(left: ValueOrError, right: ValueOrError): number | ErrorValue | undefined {
  if (typeof left === "string") return typeof right === "string" ? compareStrings(left, right) : NO_SUCH_OVERLOAD;
  if (typeof left === "boolean") return typeof right === "boolean" ? Number(left) - Number(right) : NO_SUCH_OVERLOAD;
  if (left instanceof Bytes) {
    spend(left.bytes.length >> 4);
    return right instanceof Bytes ? Buffer.compare(left.bytes, right.bytes) : NO_SUCH_OVERLOAD;
  }
  if (left instanceof Duration) return right instanceof Duration ? Number(left.nanos - right.nanos) : NO_SUCH_OVERLOAD;
  if (left instanceof Timestamp)
    return right instanceof Timestamp ? Number(left.nanos - right.nanos) : NO_SUCH_OVERLOAD;
  const order = compareNumbers(left, right);
  if (Number.isNaN(order) || Number.isNaN(left)) return fail("NaN values cannot be ordered");
  return order ?? (compareNumbers(left, 0) === undefined ? undefined : NO_SUCH_OVERLOAD);
}

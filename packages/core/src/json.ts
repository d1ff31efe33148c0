/** JSON as Pratique holds it. An integer is a `bigint` only when a `number` would round it. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a key that a user chose: `constructor` is a legal label. */
export function getOwn<T>(record: Readonly<Record<string, T>> | null | undefined, key: string): T | undefined {
  return record != null && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Writes a key that a user chose: assigning to `__proto__` would swap the prototype and lose the value. */
export function setOwn<T>(record: Record<string, T>, key: string, value: T): void {
  if (key === "__proto__") {
    Object.defineProperty(record, key, { value, writable: true, enumerable: true, configurable: true });
  } else {
    if (mayBeIndex(key)) keepSparse(record);
    record[key] = value;
  }
}

const NINE = "9".charCodeAt(0);
const FAR_INDEX = 2 ** 31;

const mayBeIndex = (key: string): boolean => key.charCodeAt(0) <= NINE;

/** V8 gives `{"1000": 0}` a thousand empty slots, 12 KB, unless the object has ever had a far index. */
function keepSparse(record: Record<string, unknown>): void {
  if (Array.isArray(record) || Object.hasOwn(record, FAR_INDEX)) return;
  record[FAR_INDEX] = null;
  delete record[FAR_INDEX];
}

/** A writable deep copy. Several times as fast as `structuredClone`, and it keeps own `__proto__` keys. */
export function cloneJson<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const items: unknown[] = value.slice();
    for (let i = 0; i < items.length; i++) if (typeof items[i] === "object") items[i] = cloneJson(items[i]);
    return items as T;
  }
  if (value instanceof Date) return value.toJSON() as T;
  const copy: Record<string, unknown> = {};
  for (const key in value) {
    let child: unknown = value[key];
    if (typeof child === "object") child = cloneJson(child);
    if (key === "__proto__" || mayBeIndex(key)) setOwn(copy, key, child);
    else copy[key] = child;
  }
  return copy as T;
}

/** Freezes a value and all that it holds, in place. */
export function freezeJson<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    for (const item of value) if (typeof item === "object") freezeJson(item);
  } else {
    for (const key in value) if (typeof value[key] === "object") freezeJson(value[key]);
  }
  return Object.freeze(value);
}

/** Deep equality. The order of keys plays no part. */
export function jsonEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, i) => jsonEqual(item, right[i]));
  }
  if (!isRecord(left) || !isRecord(right)) return false;
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length &&
    keys.every((key) => Object.hasOwn(right, key) && jsonEqual(left[key], right[key]))
  );
}

/** Puts every string, number, bigint, boolean and null through `change`. Only what holds a changed one is copied. */
export function mapJsonLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) {
    let copy: unknown[] | undefined;
    for (let i = 0; i < value.length; i++) {
      const item = mapJsonLeaves(value[i], change);
      if (item !== value[i]) (copy ??= value.slice())[i] = item;
    }
    return copy ?? value;
  }
  if (!isRecord(value) || typeof value.toJSON === "function") return change(value);
  let copy: Record<string, unknown> | undefined;
  for (const key in value) {
    const child = mapJsonLeaves(value[key], change);
    if (child !== value[key]) setOwn((copy ??= shallowCopy(value)), key, child);
  }
  return copy ?? value;
}

function shallowCopy(record: Record<string, unknown>): Record<string, unknown> {
  const copy = {};
  for (const key in record) setOwn(copy, key, record[key]);
  return copy;
}

/** For reading an object that nothing has validated yet: any other value counts as empty. */
export const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

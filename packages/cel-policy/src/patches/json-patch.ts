import type { WorkMeter } from "@pratique/cel";
import { cloneJson, getOwn, type Json, jsonEqual, type JsonObject, setOwn, stringifyJson } from "@pratique/core";
import { PatchError } from "./patch-error.js";
import { spend } from "./work.js";

export interface Operation {
  op?: string;
  path?: string;
  from?: string;
  value?: Json;
}

/** Each `copy` can double the document, so together they may add no more than a request can hold. */
const MAX_COPIED_BYTES = 3 * 1024 * 1024;

const MISSING = "missing value";

function fail(...reasons: string[]): never {
  throw new PatchError(["JSON Patch", ...reasons].join(": "));
}

/**
 * Applies a patch to a copy of a document, as the API server does and RFC 6902 does not: `replace` adds a missing key,
 * a negative index counts from the end, and a failed `test` gives the document itself back.
 */
export function applyJsonPatch(document: JsonObject, operations: readonly Operation[], meter: WorkMeter): Json {
  if (operations.length === 0) return document;
  let root: Json = cloneJson(document);
  let copiedBytes = 0;

  for (const { op = "", path = "", from, value: given } of operations) {
    const value = given ?? null;
    const at = (pointer: string, role: string): Slot =>
      Slot.find(root, pointer, meter) ?? fail(`${op} operation does not apply: ${role}`, MISSING);
    const source = (): Slot =>
      from
        ? at(from, `doc is missing from path: ${from}`)
        : fail(`${op} operation failed to decode from`, "operation, missing from field", MISSING);
    const destination = (): Slot => at(path, `doc is missing destination path: ${path}`);
    const context = `error in ${op} for path: '${path}'`;

    if (op === "add") {
      at(path, `doc is missing path: "${path}"`).add(value, context);
    } else if (op === "remove") {
      at(path, `doc is missing path: "${path}"`).remove(context);
    } else if (op === "replace") {
      if (path === "")
        root = typeof value === "object" && value ? value : fail("replace operation value must be object or array");
      else
        at(path, `doc is missing path: ${path}`).replace(
          value,
          `${op} operation does not apply: doc is missing key: ${path}`,
        );
    } else if (op === "test") {
      const found = path === "" ? root : at(path, `is missing path: ${path}`).get(context);
      // No value stands for none, but null equals nothing.
      if (given === null || !jsonEqual(found, value)) return document;
    } else if (op === "move") {
      const slot = source();
      const moved = slot.remove(`error in move for path: '${slot.key}'`);
      destination().add(moved, context);
    } else if (op === "copy") {
      const copied = source().get(`error in copy for from: '${from ?? ""}'`);
      const slot = destination();
      const size = Buffer.byteLength(stringifyJson(copied));
      copiedBytes += size;
      if (copiedBytes > MAX_COPIED_BYTES) {
        fail(
          `Unable to complete the copy, the accumulated size increase of copy is ${copiedBytes}, exceeding the limit ${MAX_COPIED_BYTES}`,
        );
      }
      spend(meter, size * 20);
      slot.add(cloneJson(copied), "error while adding value during copy");
    } else {
      fail(`Unexpected kind: ${op}`);
    }
  }
  return root;
}

/** The place that a JSON Pointer names. Only its parent need exist. */
class Slot {
  private constructor(
    private readonly parent: Json[] | JsonObject,
    readonly key: string,
  ) {}

  static find(root: Json, pointer: string, meter: WorkMeter): Slot | undefined {
    spend(meter, pointer.length * 10);
    const [, ...keys] = pointer
      .split("/")
      .map((key) => key.replace(/~[01]/g, (escape) => (escape === "~0" ? "~" : "/")));
    let slot: Slot | undefined;
    for (const key of keys) {
      const parent = slot ? slot.#peek() : root;
      if (typeof parent !== "object" || parent === null) return undefined;
      slot = new Slot(parent, key);
    }
    // Adding or removing an item moves those after it.
    if (slot && slot.key !== "-" && Array.isArray(slot.parent)) spend(meter, slot.parent.length >> 2);
    return slot;
  }

  /** A missing key holds null. */
  get(context: string): Json {
    if (Array.isArray(this.parent)) this.#index(this.parent.length, context);
    return this.#peek() ?? null;
  }

  add(value: Json, context: string): void {
    const { parent, key } = this;
    if (!Array.isArray(parent)) setOwn(parent, key, value);
    else if (key === "-") parent.push(value);
    else if (!isIndex(key)) fail(context, `value was not a proper array index: '${key}'`, notANumber(key));
    else parent.splice(this.#index(parent.length + 1, context), 0, value);
  }

  replace(value: Json, context: string): void {
    const { parent, key } = this;
    if (!Array.isArray(parent)) setOwn(parent, key, value);
    else if (this.#peek() === undefined) fail(context, MISSING);
    else parent[this.#index(parent.length, context)] = value;
  }

  remove(context: string): Json {
    const { parent, key } = this;
    const value = this.get(context);
    if (Array.isArray(parent)) parent.splice(this.#index(parent.length, context), 1);
    else if (Object.hasOwn(parent, key)) delete parent[key];
    else fail(context, `Unable to remove nonexistent key: ${key}`, MISSING);
    return value;
  }

  #peek(): Json | undefined {
    const { parent, key } = this;
    if (!Array.isArray(parent)) return getOwn(parent, key);
    return isIndex(key) ? parent.at(Number(key)) : undefined;
  }

  /** The key as one of so many places in a list. */
  #index(places: number, context: string): number {
    if (!isIndex(this.key)) fail(context, notANumber(this.key));
    const index = Number(this.key);
    if (index >= places || index < -places) {
      fail(context, `Unable to access invalid index: ${index}`, "invalid index referenced");
    }
    return index < 0 ? index + places : index;
  }
}

const isIndex = (key: string): boolean => /^[+-]?\d+$/.test(key);
const notANumber = (key: string): string => `strconv.Atoi: parsing ${JSON.stringify(key)}: invalid syntax`;

import { isRecord } from "@pratique/core";
import { type ListShape, type ScalarShape, type Shape, shapeAt } from "@pratique/schema/fields";
import { keyOf } from "./list-keys.js";

/** Why an apply configuration cannot be merged into an object; undefined if it can. */
export function checkConfiguration(
  configuration: unknown,
  object: unknown,
  shape: Shape,
  replacesAtomics = false,
): string | undefined {
  const misfits = findMisfits(configuration, shape, true);
  if (misfits.length > 0) return `failed to convert patch object to typed object: ${listed(misfits)}`;

  const atomics = replacesAtomics ? [] : [...findAtomics(configuration, shape, "")];
  if (atomics.length > 0) {
    return `invalid ApplyConfiguration: may not mutate atomic arrays, maps or structs: ${atomics.join(", ")}`;
  }
  const flaws = findMisfits(object, shape, false);
  return flaws.length > 0 ? `failed to convert original object to typed object: ${listed(flaws)}` : undefined;
}

const listed = (faults: string[]): string => (faults.length > 1 ? ["errors:", ...faults].join("\n  ") : faults.join());

/** Unless `strict`, unknown fields pass: the object may come from a newer cluster. */
function findMisfits(root: unknown, rootShape: Shape, strict: boolean): string[] {
  const misfits: string[] = [];

  function visit(value: unknown, shape: Shape, path: string): void {
    if (value == null || shape.type === "any") return;
    if (shape.type === "list") {
      if (Array.isArray(value)) visitItems(value, shape, path);
      else misfits.push(`${path}: expected list, got ${typeName(value)}`);
    } else if (shape.type !== "object") {
      const { fits, words } = SCALARS[shape.type];
      if (!fits.includes(typeof value)) misfits.push(`${path}: expected ${words}, got ${typeName(value)}`);
    } else if (!isRecord(value)) {
      misfits.push(`${path}: expected map, got ${typeName(value)}`);
    } else {
      for (const key of Object.keys(value)) {
        const childShape = shapeAt(shape, key);
        if (childShape) visit(value[key], childShape, `${path}.${key}`);
        else if (strict) misfits.push(`${path}.${key}: field not declared in schema`);
      }
    }
  }

  function visitItems(items: unknown[], shape: ListShape, path: string): void {
    if (shape.listType === "atomic") {
      items.forEach((item, i) => visit(item, shape.items, `${path}[${i}]`));
      return;
    }
    const keys = new Set<string>();
    for (const [i, item] of items.entries()) {
      const key = keyOf(item, shape);
      if (shape.listType === "map" && !isRecord(item)) {
        misfits.push(`${path}: element ${i}: associative list with keys may not have non-map elements`);
      } else if (key === "[]") {
        const fields = shape.keys.map((field) => `"${field}"`).join(" ");
        misfits.push(
          `${path}: element ${i}: associative list with keys has an element that omits all key fields [${fields}] (and doesn't have default values for any key fields)`,
        );
      } else {
        if (keys.has(key)) misfits.push(`${path}: duplicate entries for key ${key}`);
        keys.add(key);
        visit(item, shape.items, path + key);
      }
    }
  }

  visit(root, rootShape, "");
  return misfits;
}

const NUMERIC = { fits: ["number", "bigint"], words: "numeric (int or float)" };
const ANY_SCALAR = { fits: [...NUMERIC.fits, "string", "boolean"], words: "any scalar" };
const SCALARS: Record<ScalarShape["type"], { fits: string[]; words: string }> = {
  string: { fits: ["string"], words: "string" },
  boolean: { fits: ["boolean"], words: "boolean" },
  integer: NUMERIC,
  number: NUMERIC,
  quantity: ANY_SCALAR,
  "int-or-string": ANY_SCALAR,
};

/** Never the value, which may be a Secret's. */
function typeName(value: unknown): string {
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a map";
  return typeof value === "bigint" ? "a number" : `a ${typeof value}`;
}

/** As on the API server, the search does not go below a map's own keys. */
function* findAtomics(value: unknown, shape: Shape, path: string): Generator<string> {
  if (Array.isArray(value) && shape.type === "list") {
    if (shape.listType === "atomic") yield path;
    for (const [i, item] of value.entries()) yield* findAtomics(item, shape.items, `${path}[${i}]`);
  } else if (Array.isArray(value)) {
    yield path;
  } else if (isRecord(value) && (shape.type === "object" || shape.type === "any")) {
    if (shape.atomic) yield path;
    for (const [key, child] of Object.entries(value)) {
      const field = shape.type === "object" ? shape.fields.get(key) : undefined;
      if (field) yield* findAtomics(child, field.shape, `${path}.${key}`);
    }
  }
}

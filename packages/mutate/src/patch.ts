import { BigIntegerMask, isBigIntegerError, type PatchOperation } from "@pratique/core";
import jsonPatch from "fast-json-patch";
import { changedParts } from "./changed-parts.js";

/** The JSON Patch that turns one object into the other. Throws if a new value has no form in JSON. */
export function diff(original: object, changed: object): PatchOperation[] {
  const parts = changedParts(original, changed);
  const patch = parts ? compare(parts.before as object, parts.after as object) : [];
  for (const operation of patch) {
    if (operation.op === "remove") continue;
    // These would be sent as no value at all, or as a null that erases the field.
    const { path, value } = operation;
    if (typeof value === "function" || typeof value === "symbol") throw new TypeError(`${path} is a ${typeof value}`);
    if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`${path} is ${value}`);
  }
  return patch;
}

function compare(original: object, changed: object): PatchOperation[] {
  try {
    return jsonPatch.compare(original, changed) as PatchOperation[];
  } catch (error) {
    // `compare` copies added values through JSON.stringify.
    if (!isBigIntegerError(error)) throw error;
    const mask = new BigIntegerMask();
    return mask.reveal(jsonPatch.compare(mask.hide(original), mask.hide(changed))) as PatchOperation[];
  }
}

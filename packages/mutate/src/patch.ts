import { BigIntegerMask, isBigIntegerError, type PatchOperation } from "@pratique/core";
import jsonPatch from "fast-json-patch";

/** The JSON Patch that turns one object into the other. */
export function diff(original: object, changed: object): PatchOperation[] {
  try {
    return jsonPatch.compare(original, changed) as PatchOperation[];
  } catch (error) {
    // `compare` copies added values through JSON.stringify.
    if (!isBigIntegerError(error)) throw error;
    const mask = new BigIntegerMask();
    return mask.reveal(jsonPatch.compare(mask.hide(original), mask.hide(changed))) as PatchOperation[];
  }
}

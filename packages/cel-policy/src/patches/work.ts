import type { WorkMeter } from "@pratique/cel";
import type { Json } from "@pratique/core";
import { PatchError } from "./patch-error.js";

/** Each value of a patch is inspected, checked against the schema, merged, given its defaults and compared. */
const STEPS_PER_VALUE = 400;

/** Applying a patch costs nothing on the API server, however large it is, so it is metered like its expression. */
export function spend(meter: WorkMeter, steps: number): void {
  if (!meter.take(steps)) throw new PatchError("the patch is too large: work limit exceeded");
}

/** To be called before a value is put into an object. */
export function spendOnValue(meter: WorkMeter, value: Json): void {
  spend(meter, STEPS_PER_VALUE);
  if (typeof value !== "object" || value === null) return;
  for (const part of Array.isArray(value) ? value : Object.values(value)) spendOnValue(meter, part);
}

import { createHash } from "node:crypto";
import { stringifyJson } from "@pratique/core";

/** 32 hex digits, which fit a name or a label. */
export function digestOf(value: unknown): string {
  return createHash("sha256")
    .update(stringifyJson(value ?? null))
    .digest("hex")
    .slice(0, 32);
}

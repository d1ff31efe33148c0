import { createHash } from "node:crypto";

/** For the names of stored objects, so it must give the same text in every release. */
export function digestOf(value: unknown, length = 32): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, length);
}

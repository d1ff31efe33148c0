import { messageOf } from "@pratique/core";

/** Tries every step, so that one which fails holds up no other, and then throws for the first failure. */
export async function tryAll(steps: Iterable<() => Promise<unknown>>): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error: unknown) => failures.push(error));
  if (failures.length === 0) return;
  const more = failures.length > 1 ? ` (and ${failures.length - 1} more)` : "";
  throw new Error(messageOf(failures[0]) + more, { cause: failures[0] });
}

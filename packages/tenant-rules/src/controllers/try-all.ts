import { messageOf } from "@pratique/core";

/** Tries every step, so that one which fails holds up no other, and then throws for the first failure. */
export async function tryAll(steps: Iterable<() => Promise<unknown>>): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error: unknown) => failures.push(error));
  throwFirst(failures);
}

/** The same, for steps that someone is waiting for and that need no order. */
export async function tryAllAtOnce(steps: readonly (() => Promise<unknown>)[]): Promise<void> {
  const results = await Promise.allSettled(steps.map((step) => step()));
  throwFirst(results.flatMap((result): unknown[] => (result.status === "rejected" ? [result.reason] : [])));
}

function throwFirst(failures: readonly unknown[]): void {
  if (failures.length === 0) return;
  const more = failures.length > 1 ? ` (and ${failures.length - 1} more)` : "";
  throw new Error(messageOf(failures[0]) + more, { cause: failures[0] });
}

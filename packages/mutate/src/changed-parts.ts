import { getOwn, setOwn } from "@pratique/core";

type Members = Record<string, unknown>;

/** A list with more changed items is replaced whole, which is far less to write, send and apply. */
const MAX_CHANGED_ITEMS = 10_000;

/** Two values with only what differs between them. A list becomes an object of its changed indexes. */
interface Change<T = unknown> {
  before: T;
  after: T;
}

/**
 * Undefined if nothing differs. fast-json-patch gives the same patch for these parts as for the whole, and it builds a
 * path for every value that it passes, of which a mutation leaves nearly all alone.
 */
export function changedParts(before: unknown, after: unknown): Change | undefined {
  if (before === after) return undefined;
  if (typeof before !== "object" || typeof after !== "object" || before === null || after === null) {
    return { before, after };
  }
  if (Array.isArray(before)) return Array.isArray(after) ? changedItems(before, after) : { before, after };
  if (Array.isArray(after) || after instanceof Date) return { before, after };
  return changedMembers(before as Members, after as Members);
}

function changedItems(before: unknown[], after: unknown[]): Change | undefined {
  let change: Change<Record<number, unknown>> | undefined;
  let count = 0;
  for (let i = 0; i < before.length || i < after.length; i++) {
    // JSON has no holes: it writes null.
    const item = changedParts(before[i], i < after.length ? (after[i] ?? null) : undefined);
    if (!item) continue;
    if (++count > MAX_CHANGED_ITEMS) return { before: null, after };
    change ??= { before: {}, after: {} };
    if (i < before.length) change.before[i] = item.before;
    if (i < after.length) change.after[i] = item.after;
  }
  return change;
}

function changedMembers(before: Members, after: Members): Change | undefined {
  let change: Change<Members> | undefined;
  let unseen = countKeys(before);
  for (const key in after) {
    const now = after[key];
    const old = before[key];
    if (now === undefined) continue;
    // What `before` inherits under a key such as `constructor` is never a string.
    const existed = typeof old === "string" || Object.hasOwn(before, key);
    if (existed) unseen--;
    if (old === now) continue;
    const member = changedParts(existed ? old : undefined, now);
    if (!member) continue;
    change ??= { before: {}, after: {} };
    if (existed) setOwn(change.before, key, member.before);
    setOwn(change.after, key, member.after);
  }
  if (unseen === 0) return change;

  change ??= { before: {}, after: {} };
  for (const key in before) {
    const old = before[key];
    if (old !== undefined && getOwn(after, key) === undefined) setOwn<unknown>(change.before, key, old);
  }
  return change;
}

function countKeys(members: Members): number {
  let count = 0;
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Object.keys would make a list for every object.
  for (const _ in members) count++;
  return count;
}

import { isRecord, setOwn } from "@pratique/core";

/** Each level may walk all that is below it once more, so this bounds the work. It reaches a container's lists. */
const LEVELS = 5;

type Pair = [before: unknown, after: unknown];

/**
 * Two values with the same difference, but without most of what they share. fast-json-patch builds a path for every
 * value that it passes, and a mutation leaves nearly all of them alone.
 */
export function withoutCommonParts(before: unknown, after: unknown, levels = LEVELS): Pair {
  if (levels > 0 && Array.isArray(before) && Array.isArray(after)) {
    const pair: [unknown[], unknown[]] = [before.slice(), after.slice()];
    for (let i = 0; i < before.length && i < after.length; i++) {
      // Nulls keep the other items at their indexes.
      if (isUnchanged(before[i], after[i])) pair[0][i] = pair[1][i] = null;
      else [pair[0][i], pair[1][i]] = withoutCommonParts(before[i], after[i], levels - 1);
    }
    return pair;
  }
  if (levels === 0 || !isRecord(before) || !isRecord(after) || after instanceof Date) return [before, after];

  const pair: [Record<string, unknown>, Record<string, unknown>] = [{}, {}];
  let kept = 0;
  for (const key in after) {
    if (!Object.hasOwn(before, key)) {
      setOwn(pair[1], key, after[key]);
      continue;
    }
    kept++;
    if (isUnchanged(before[key], after[key])) continue;
    const rest = withoutCommonParts(before[key], after[key], levels - 1);
    setOwn(pair[0], key, rest[0]);
    setOwn(pair[1], key, rest[1]);
  }
  const keys = Object.keys(before);
  if (kept < keys.length) for (const key of keys) if (!Object.hasOwn(after, key)) setOwn(pair[0], key, before[key]);
  return pair;
}

/** Cheaper than `jsonEqual`, since it may say no where it is unsure. */
function isUnchanged(before: unknown, after: unknown): boolean {
  if (before === after) return true;
  if (Array.isArray(before)) {
    if (!Array.isArray(after) || before.length !== after.length) return false;
    for (let i = 0; i < before.length; i++) if (!isUnchanged(before[i], after[i])) return false;
    return true;
  }
  if (!isRecord(before) || !isRecord(after) || after instanceof Date) return false;
  const keys = Object.keys(after);
  let count = 0;
  for (const key in before) {
    if (key !== keys[count++]) return false;
    const old = before[key];
    const now = after[key];
    if (old !== now && !isUnchanged(old, now)) return false;
  }
  return count === keys.length;
}

import { createHash } from "node:crypto";
import type { Schedule } from "@pratique/capability";
import { type Progress, readProgress } from "@pratique/capability/stored";
import { isRecord } from "@pratique/core";

export type Data = ReadonlyMap<string, string>;

export interface Sides {
  pepr: Data;
  own: Data;
  /** A digest of each of Pepr's values, as it was when it was last copied. */
  copied: Data;
}

export interface Merged extends Omit<Sides, "pepr"> {
  /** The keys that could not be copied. */
  left: string[];
}

/** It keeps the object's `data` from being empty. */
const PLACEHOLDER = "__pepr_do_not_delete__";

/** Pepr keeps all of a module's keys in one object, as `CAPABILITY-v2-KEY`, or in old releases `CAPABILITY-KEY`. */
export function splitByCapability(
  data: Readonly<Record<string, string>>,
  names: readonly string[],
): { byCapability: Map<string, Map<string, string>>; unclaimed: string[] } {
  const byCapability = new Map(names.map((name) => [name, new Map<string, string>()]));
  const longestFirst = names.toSorted((a, b) => b.length - a.length);
  const unclaimed: string[] = [];
  for (const [stored, value] of Object.entries(data)) {
    const owner = longestFirst.find((name) => stored.startsWith(`${name}-v2-`));
    const oldOwner = stored.includes("-v2-") ? undefined : longestFirst.find((name) => stored.startsWith(`${name}-`));
    if (owner !== undefined) byCapability.get(owner)?.set(stored.slice(`${owner}-v2-`.length), value);
    else if (oldOwner !== undefined) {
      const key = stored.slice(`${oldOwner}-`.length);
      if (!Object.hasOwn(data, `${oldOwner}-v2-${key}`)) byCapability.get(oldOwner)?.set(key, value);
    } else if (stored !== PLACEHOLDER) unclaimed.push(stored);
  }
  return { byCapability, unclaimed };
}

/** Takes over what Pepr has changed since the last copy, and keeps what Pratique has changed. */
export function mergeKeys(sides: Sides, keep?: "pepr" | "pratique"): Merged {
  const [own, copied, left] = [new Map(sides.own), new Map(sides.copied), [] as string[]];
  for (const key of new Set([...sides.pepr.keys(), ...copied.keys()])) {
    const value = sides.pepr.get(key);
    const [theirs, ours, before] = [digestOf(value), digestOf(own.get(key)), copied.get(key)];
    if (theirs === before) continue;
    const isConflict = ours !== before && ours !== theirs;
    if (isConflict && !keep) {
      left.push(key);
      continue;
    }
    if (!isConflict || keep === "pepr") put(own, key, value);
    put(copied, key, theirs);
  }
  return { own, copied, left };
}

/** What is still true of an earlier copy once Pepr's object has been made anew. The keys that it lacks were never removed. */
export function stillCopied(pepr: Data, copied: Data): Data {
  return new Map([...copied].filter(([key, digest]) => digestOf(pepr.get(key)) === digest));
}

/** Progress only goes forward, so no run that either side has made is made again. */
export function mergeProgress(sides: Sides, schedules: readonly Schedule[]): Merged {
  const [own, copied, left] = [new Map(sides.own), new Map(sides.copied), [] as string[]];
  for (const { name, completions } of schedules) {
    const [stored, current] = [sides.pepr.get(name), own.get(name)];
    if (digestOf(stored) === copied.get(name)) continue;
    const ours = current === undefined ? undefined : readProgress(name, current);
    // Pepr removes the record of a schedule that has had all its runs.
    const theirs = stored === undefined ? ours && { ...ours, runs: completions ?? 0 } : progressOf(stored, completions);
    if (stored !== undefined && !theirs) {
      left.push(name);
      continue;
    }
    if (theirs) own.set(name, JSON.stringify(later(theirs, ours)));
    put(copied, name, digestOf(stored));
  }
  return { own, copied, left };
}

/** Pepr stores how many runs are left, and when the last one was. */
function progressOf(stored: string, completions: number | undefined): Progress | undefined {
  let record: unknown;
  try {
    record = JSON.parse(stored);
  } catch {
    return undefined;
  }
  if (!isRecord(record) || !(Date.parse(String(record.lastTimestamp)) >= 0)) return undefined;
  const isCounted = completions !== undefined && Number.isInteger(record.completions);
  const runs = isCounted ? Math.max(0, completions - Number(record.completions)) : 1;
  return { version: 1, runs, since: new Date(String(record.lastTimestamp)).toISOString() };
}

function later(theirs: Progress, ours: Progress | undefined): Progress {
  // Before its first run, a schedule has only the time at which Pratique started it.
  if (!ours?.runs) return theirs;
  const since = Date.parse(ours.since) > Date.parse(theirs.since) ? ours.since : theirs.since;
  return { version: 1, runs: Math.max(ours.runs, theirs.runs), since };
}

function digestOf(value: string | undefined): string | undefined {
  return value === undefined ? undefined : createHash("sha256").update(value).digest("base64url").slice(0, 16);
}

function put(data: Map<string, string>, key: string, value: string | undefined): void {
  if (value === undefined) data.delete(key);
  else data.set(key, value);
}

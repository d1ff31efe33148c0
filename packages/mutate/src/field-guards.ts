import { getOwn, isRecord, jsonEqual, listOf, recordOf } from "@pratique/core";

/** One field: as a mutator got it and left it, and as the cluster stores it. */
export interface FieldEdit {
  path: string;
  before: unknown;
  after: unknown;
  stored: unknown;
}

/** Gives the value to keep, and adds the paths that it put back to `undone`. It writes to none of the values. */
export type FieldGuard = (edit: FieldEdit, undone: string[]) => unknown;

/**
 * Undoes an edit that turns a value which the API server accepts into one that it refuses. If it would refuse the value
 * anyway, the edit stands: it may be what made the stored value, as when a manifest lacks an injected sidecar.
 */
export function accepting(accepts: (value: unknown, stored: unknown) => boolean): FieldGuard {
  return ({ path, before, after, stored }, undone) => {
    if (after === before || accepts(after, stored) || !accepts(before, stored)) return after;
    undone.push(path);
    return before;
  };
}

export const mutable: FieldGuard = ({ after }) => after;
export const immutable = accepting(jsonEqual);
export const immutableOnceSet = accepting((value, stored) => !stored || jsonEqual(value, stored));

/** Undoes any edit, whatever is stored. */
export const untouched: FieldGuard = (edit, undone) => immutable({ ...edit, stored: edit.before }, undone);

/** For an object. `others` guards the fields that are not named. */
export function fields(named: Record<string, FieldGuard>, others = mutable): FieldGuard {
  return (edit, undone) => {
    if (edit.after === edit.before) return edit.after;
    if (others !== mutable && !(isRecord(edit.before) && isRecord(edit.after))) return others(edit, undone);
    const [before, after, stored] = [recordOf(edit.before), recordOf(edit.after), recordOf(edit.stored)];
    const count = undone.length;
    const kept = [...new Set([...Object.keys(after), ...Object.keys(before)])].map((key): [string, unknown] => {
      const path = edit.path ? `${edit.path}.${key}` : key;
      const field = { path, before: getOwn(before, key), after: getOwn(after, key), stored: getOwn(stored, key) };
      return [key, (getOwn(named, key) ?? others)(field, undone)];
    });
    return undone.length === count ? edit.after : Object.fromEntries(kept.filter(([, value]) => value !== undefined));
  };
}

/** For a list of containers. `each` guards those that are stored; others may be added. */
export function storedContainers(each: FieldGuard): FieldGuard {
  return (edit, undone) => {
    if (!Array.isArray(edit.after)) return immutable(edit, undone);
    const [before, stored] = [byName(edit.before), byName(edit.stored)];
    return listOf(edit.after).map((after, i) => {
      const name = nameOf(after);
      const container = { path: `${edit.path}[${i}]`, before: before.get(name), after, stored: stored.get(name) };
      return container.before && container.stored ? each(container, undone) : after;
    });
  };
}

const sameNames = accepting((value, stored) => jsonEqual(listOf(value).map(nameOf), listOf(stored).map(nameOf)));

/** As `storedContainers`, but none may be added, removed or moved. */
export function fixedContainers(each: FieldGuard): FieldGuard {
  return (edit, undone) => {
    const listed = sameNames(edit, undone);
    if (!Array.isArray(listed)) return listed;
    const edited = byName(edit.after);
    const after = listed === edit.after ? listed : listed.map((one: unknown) => edited.get(nameOf(one)) ?? one);
    return storedContainers(each)({ ...edit, after }, undone);
  };
}

export const nameOf = (item: unknown): unknown => recordOf(item).name;
const byName = (list: unknown): Map<unknown, unknown> => new Map(listOf(list).map((item) => [nameOf(item), item]));

import { didYouMean, jsonEqual, type KubeObject } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import type { FieldPath } from "./field-path.js";

/** Judges a value that has its type and its defaults. `fields` runs it only on a field that is set. */
export interface Rule<T> {
  (value: T, at: FieldPath): void;
  /** What to say if the field is not set. */
  readonly ifMissing?: string;
}

/** Judges a change. */
export type UpdateRule<T> = (value: T, old: T, at: FieldPath) => void;

/** All that is particular to one kind. */
export interface KindRules<T = never> {
  /** By default, a DNS subdomain. */
  name?: Rule<string>;
  object?: Rule<T>;
  /** An update must pass this as well as `object`. */
  update?: UpdateRule<T>;
  /** Whether an update draws warnings too. By default it does. */
  warnsOnUpdate?: (value: T, old: T) => boolean;
}

/** By kind. */
export type Family = Record<string, KindRules>;

type FieldRules<T> = { [Key in keyof T]?: Rule<NonNullable<Sparse<NonNullable<T[Key]>>>> };

const isMissing = (value: unknown): boolean => value == null || value === "" || (Array.isArray(value) && !value.length);

/** Long values are cut short, since they are repeated in messages. */
export const quote = (text: string): string => JSON.stringify(text.length > 80 ? `${text.slice(0, 77)}...` : text);

export const listed = (words: readonly string[], joint = "or"): string =>
  words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} ${joint} ${words.at(-1) ?? ""}`;

/** A struct: a rule for each field, and then rules that look at several. */
export function fields<T>(rules: FieldRules<T>, ...others: Rule<Sparse<T>>[]): Rule<Sparse<T>> {
  const byName = new Map(Object.entries(rules as Record<string, Rule<unknown>>));
  const needed = [...byName].flatMap(([name, { ifMissing }]) => (ifMissing === undefined ? [] : { name, ifMissing }));
  return (struct, at) => {
    const values = struct as Record<string, unknown>;
    for (const { name, ifMissing } of needed) if (isMissing(values[name])) at.child(name).error(ifMissing);
    // By the fields that are set, since most are not, and V8 is slow to find that out.
    for (const name in values) {
      const rule = byName.get(name);
      const value = values[name];
      if (rule && (rule.ifMissing === undefined ? value != null : !isMissing(value))) rule(value, at.child(name));
    }
    for (const rule of others) rule(struct, at);
  };
}

export function all<T>(...rules: Rule<T>[]): Rule<T> {
  return (value, at) => {
    for (const rule of rules) rule(value, at);
  };
}

/** An empty string or list counts as missing. */
export function required<T>(rule?: Rule<T>, ifMissing = rule?.ifMissing ?? "is required"): Rule<T> {
  return Object.assign((value: T, at: FieldPath) => rule?.(value, at), { ifMissing });
}

export function unlessEmpty(rule: Rule<string>): Rule<string> {
  return (text, at) => {
    if (text !== "") rule(text, at);
  };
}

export function when<T>(applies: (value: T) => unknown, ...rules: Rule<T>[]): Rule<T> {
  const rule = all(...rules);
  return (value, at) => {
    if (applies(value)) rule(value, at);
  };
}

export function onCreate<T>(rule: Rule<T>): Rule<T> {
  return (value, at) => {
    if (!at.isUpdate) rule(value, at);
  };
}

/** An update passes if the stored object breaks the rule in the same way. */
export function ratcheting<T>(rule: Rule<T>): Rule<T> {
  return (value, at) => {
    const { errors, ratcheting } = at.validation;
    const before = errors.length;
    rule(value, at);
    if (errors.length > before) for (const error of errors.slice(before)) ratcheting.add(error);
  };
}

/** The API server reports some problems under a path that is not the field's own. */
export function reportedAt<T>(place: (at: FieldPath) => FieldPath, rule: Rule<T>): Rule<T> {
  return (value, at) => rule(value, place(at));
}

export const onParent = <T>(rule: Rule<T>): Rule<T> => reportedAt((at) => at.parent, rule);

export const renamed = <T>(name: string, rule: Rule<T>): Rule<T> => reportedAt((at) => at.sibling(name), rule);

export function forbidden(message: string): Rule<unknown> {
  return (_, at) => at.error(message);
}

export function warning(message: string): Rule<unknown> {
  return (_, at) => at.warn(message);
}

/** An error unless the value passes the test. */
export function must<T>(test: (value: T) => unknown, message: string, field?: string): Rule<T> {
  return (value, at) => {
    if (!test(value)) (field ? at.child(field) : at).error(message);
  };
}

export function each<T>(...rules: Rule<T>[]): Rule<readonly T[]> {
  const rule = all(...rules);
  return (items, at) => items.forEach((item, i) => rule(item, at.item(i)));
}

/** Like `each`, where the API server's path has no index. */
export function eachUnindexed<T>(rule: Rule<T>): Rule<readonly T[]> {
  return (items, at) => items.forEach((item) => rule(item, at));
}

/** Runs on each key of a map, under that key's path. */
export function eachKey(rule: Rule<string>): Rule<object> {
  return (map, at) => Object.keys(map).forEach((key) => rule(key, at.item(key)));
}

export function eachValue<T>(rule: Rule<T>): Rule<Record<string, T>> {
  return (map, at) => Object.entries(map).forEach(([key, value]) => rule(value, at.item(key)));
}

export function maxItems(most: number): Rule<readonly unknown[]> {
  return ({ length }, at) => {
    if (length > most) at.error(`has ${length} items; at most ${most} are allowed`);
  };
}

/** No two items may have the same key. An item with an empty key is passed over. */
export function uniqueBy<T>(keyOf: (item: T) => string | undefined, field?: string): Rule<readonly T[]> {
  return (items, at) => {
    if (items.length < 2) return;
    const seen = new Set<string>();
    items.forEach((item, i) => {
      const key = keyOf(item);
      if (!key) return;
      if (seen.has(key)) (field ? at.item(i).child(field) : at.item(i)).error(`${quote(key)} is used more than once`);
      seen.add(key);
    });
  };
}

export const unique: Rule<readonly (string | number)[]> = uniqueBy<string | number>(String);

export const uniqueNames: Rule<readonly { name?: string }[]> = uniqueBy(({ name }) => name, "name");

export function oneOf(...allowed: string[]): Rule<string> {
  return (text, at) => {
    if (allowed.includes(text)) return;
    at.error(`must be ${listed(allowed.filter(Boolean))}, not ${quote(text)}${didYouMean(text, allowed)}`);
  };
}

export function requiredOneOf(...allowed: string[]): Rule<string> {
  return required(oneOf(...allowed), `is required: set it to ${listed(allowed)}`);
}

/** Exactly one of these fields must be set. The error for a second is on the struct, or else on that field. */
export function exactlyOne(names: readonly string[], blame: "struct" | "field" = "struct"): Rule<object> {
  return (struct, at) => {
    const given = names.filter((name) => !isMissing((struct as Record<string, unknown>)[name]));
    if (given.length === 0) at.error(`needs one of ${listed(names)}`);
    for (const name of given.slice(1)) {
      (blame === "field" ? at.child(name) : at).error(`only one of ${listed(given, "and")} can be set`);
    }
  };
}

/** Rules that forbid each of these fields, for the same reason. */
export function without<T>(names: readonly (keyof T & string)[], message: string): Rule<Sparse<T>> {
  return fields<T>(Object.fromEntries(names.map((name) => [name, forbidden(message)])) as FieldRules<T>);
}

export const IMMUTABLE = "cannot be changed: restore the old value, or delete the object and create it again";

/** Each of these paths, such as `spec.selector`, must keep its value. */
export function immutable(...paths: string[]): UpdateRule<object> {
  const read = (from: unknown, path: string): unknown =>
    path.split(".").reduce((value, key) => (value as KubeObject | undefined)?.[key], from) ?? null;
  return (value, old, at) => {
    for (const path of paths) if (!jsonEqual(read(value, path), read(old, path))) at.child(path).error(IMMUTABLE);
  };
}

import type { Requirement } from "@pratique/cel-policy";
import { type AdmissionRequest, getOwn, isRecord } from "@pratique/core";

interface Field<T> {
  path: string[];
  byValue: Map<string, T[]>;
  /** Those of the prefixes in `byValue`. Undefined if it holds whole values. */
  lengths: Set<number> | undefined;
}

const NONE: readonly never[] = [];

/** Files items by a value that their conditions require, so that a request evaluates only those that could hold. */
export class ConditionIndex<T extends { requirements: readonly Requirement[] }> {
  readonly #fields: Field<T>[];

  constructor(items: readonly T[]) {
    const fields = new Map<string, Field<T>>();
    const counts = new Map<string, number>();
    const keysOf = ({ path, values }: Requirement): string[] => values.map((value) => [...path, value].join("\n"));
    for (const key of items.flatMap(({ requirements }) => requirements.flatMap(keysOf))) {
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    const crowdOf = (one: Requirement): number =>
      keysOf(one).reduce((most, key) => Math.max(most, counts.get(key) ?? 0), 0);

    for (const item of items) {
      const [rarest] = item.requirements.toSorted((a, b) => crowdOf(a) - crowdOf(b));
      if (rarest) file(fields, rarest, item);
    }
    this.#fields = [...fields.values()];
  }

  candidates(request: AdmissionRequest): readonly T[] {
    let found = NONE as readonly T[];
    for (const { path, byValue, lengths } of this.#fields) {
      let value: unknown = request;
      for (const key of path) value = isRecord(value) ? getOwn(value, key) : undefined;
      if (typeof value !== "string") continue;
      for (const length of lengths ?? [value.length]) {
        const items = length <= value.length && byValue.get(value.slice(0, length));
        if (items) found = [...found, ...items];
      }
    }
    return found;
  }
}

function file<T>(fields: Map<string, Field<T>>, { path, values, isPrefix }: Requirement, item: T): void {
  const key = JSON.stringify([path, isPrefix]);
  const field = fields.get(key) ?? { path, byValue: new Map<string, T[]>(), lengths: isPrefix ? new Set() : undefined };
  fields.set(key, field);
  for (const value of new Set(values)) {
    const items = field.byValue.get(value) ?? [];
    field.byValue.set(value, items);
    items.push(item);
    field.lengths?.add(value.length);
  }
}

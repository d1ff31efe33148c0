import { getOwn, isRecord, stringifyJson } from "@pratique/core";
import type { ListShape } from "@pratique/schema/fields";

/** What tells an item from the others in a set or a keyed list, as the API server writes it: `[name="web"]`. */
export function keyOf(item: unknown, { listType, keys, items }: ListShape): string {
  if (listType === "set") return `[=${stringifyJson(item)}]`;
  const parts = keys.toSorted().flatMap((key) => {
    const given = isRecord(item) ? getOwn(item, key) : undefined;
    const value = given === undefined && items.type === "object" ? items.fields.get(key)?.default : given;
    return value === undefined ? [] : `${key}=${stringifyJson(value)}`;
  });
  return `[${parts.join()}]`;
}

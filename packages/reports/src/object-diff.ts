import { getOwn, isRecord, jsonEqual, type KubeObject } from "@pratique/core";
import { diffArrays } from "diff/lib/diff/array.js";
import type { Redaction } from "./redaction.js";
import { type Colors, printable } from "./terminal.js";
import { toYaml } from "./yaml.js";

/** Past this many changes in one list, finding the shortest diff would take quadratic time. */
const MAX_LIST_EDITS = 200;

interface Line {
  sign: " " | "+" | "-";
  text: string;
}

/** What changed, as YAML under the keys that lead to it. A Secret's values are masked. */
export function renderDiff(before: KubeObject, after: KubeObject, colors: Colors, redaction: Redaction): string[] {
  const lines = changesInMap(redaction.object(before), redaction.object(after, before), "");
  const paint = { " ": colors.dim, "+": colors.green, "-": colors.red };
  return lines.map(({ sign, text }) => `  ${paint[sign](`${sign} ${printable(text)}`)}`);
}

function changesInMap(before: Record<string, unknown>, after: Record<string, unknown>, indent: string): Line[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) => {
    const [old, now] = [getOwn(before, key), getOwn(after, key)];
    if (jsonEqual(old, now)) return [];
    const parent: Line = { sign: " ", text: `${indent}${yamlLines(key).join(" ")}:` };
    if (isRecord(old) && isRecord(now)) return [parent, ...changesInMap(old, now, `${indent}  `)];
    if (Array.isArray(old) && Array.isArray(now)) return [parent, ...changesInList(old, now, `${indent}  `)];
    return [
      ...(old === undefined ? [] : whole("-", { [key]: old }, indent)),
      ...(now === undefined ? [] : whole("+", { [key]: now }, indent)),
    ];
  });
}

function changesInList(before: unknown[], after: unknown[], indent: string): Line[] {
  const parts = diffArrays(before, after, { comparator: isSameItem, maxEditLength: MAX_LIST_EDITS });
  if (!parts) return [...whole("-", before, indent), ...whole("+", after, indent)];
  let index = 0;
  return parts.flatMap(({ added, removed, value: items }) => {
    const start = index;
    if (!added) index += items.length;
    if (added || removed) return whole(added ? "+" : "-", items, indent);
    return items.flatMap((now, i): Line[] => {
      const old = before[start + i];
      if (!isRecord(old) || !isRecord(now) || jsonEqual(old, now)) return [];
      return [...whole(" ", [{ name: old.name }], indent), ...changesInMap(old, now, `${indent}  `)];
    });
  });
}

/** Containers, volumes, variables and the like are known by their names. */
function isSameItem(old: unknown, now: unknown): boolean {
  return isRecord(old) && isRecord(now) && typeof old.name === "string" ? old.name === now.name : jsonEqual(old, now);
}

function whole(sign: Line["sign"], value: unknown, indent: string): Line[] {
  return yamlLines(value).map((text) => ({ sign, text: indent + text }));
}

function yamlLines(value: unknown): string[] {
  return toYaml(value).trimEnd().split("\n");
}

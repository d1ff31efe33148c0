import { type Finding, getOwn, isRecord, type KubeObject } from "@pratique/core";
import { changedParts } from "./changed-parts.js";

const NAMED_AT_MOST = 5;

interface Edit {
  verb: "set" | "remove";
  field: string;
}

/**
 * Stands for a change that is not made, and is a denial for the runner to turn into a warning or an audit finding. It
 * names fields and no values, which could be secret. Undefined if nothing differs.
 */
export function describeChange(before: KubeObject, after: KubeObject): Finding | undefined {
  const edits = [...editsOf(before, after, "")];
  if (!edits[0]) return undefined;
  const named = edits.slice(0, NAMED_AT_MOST).map(({ verb, field }) => `${verb} ${field}`);
  const more = edits.length > NAMED_AT_MOST ? `, and change ${edits.length - NAMED_AT_MOST} more` : "";
  return { action: "deny", message: `would ${named.join(", ")}${more}`, field: edits[0].field };
}

function* editsOf(before: unknown, after: unknown, field: string): Generator<Edit> {
  if (Array.isArray(before) && Array.isArray(after)) {
    for (let i = 0; i < before.length || i < after.length; i++) {
      if (i < before.length) yield* editsOf(before[i], after[i], `${field}[${i}]`);
      else yield { verb: "set", field: `${field}[${i}]` };
    }
  } else if (isRecord(after) && (isRecord(before) || (before === undefined && Object.keys(after).length > 0))) {
    for (const key of new Set([...Object.keys(after), ...Object.keys(before ?? {})])) {
      const step = /^[\w-]+$/.test(key) ? `${field && "."}${key}` : `[${key}]`;
      yield* editsOf(getOwn(before, key), getOwn(after, key), field + step);
    }
  } else if (changedParts(before, after)) {
    yield { verb: after === undefined ? "remove" : "set", field };
  }
}

import { getOwn, isRecord, jsonEqual, type KubeObject, listOf, stringifyJson } from "@pratique/core";
import type { Checked } from "./check-result.js";
import { toYaml } from "./yaml.js";

/** The admitted manifests as their authors wrote them, plus the mutation. The defaults are left to the API server. */
export function renderManifests(checked: Checked[]): string {
  const manifests = checked.flatMap(({ document: { object: written }, outcome }) => {
    const { allowed, request, mutated: object = outcome.object } = outcome;
    if (!allowed || !object) return [];
    if (written.kind === "AdmissionReview") return [object];
    const manifest = withChanges(written, request.object, object) as KubeObject;
    if (written.kind !== "Secret" || jsonEqual(request.object?.data, object.data)) return [manifest];
    // `stringData` would override the mutated values.
    const { stringData, ...rest } = manifest;
    return [{ ...rest, data: object.data }];
  });
  return manifests.map((manifest) => `---\n${toYaml(manifest)}`).join("");
}

/** Makes in `written` the changes that lead from `before` to `after`. */
function withChanges(written: unknown, before: unknown, after: unknown): unknown {
  if (jsonEqual(before, after)) return written;
  if (Array.isArray(before) && Array.isArray(after)) {
    const [own, old] = [byName(listOf(written)), byName(before)];
    // An item that an admission plugin or another manager added stays theirs, unless a mutator changed it.
    const theirs = new Set([...old].flatMap(([key, item]) => (own.has(key) ? [] : stringifyJson(item))));
    return after.flatMap((item: unknown, i) => {
      if (theirs.has(stringifyJson(item))) return [];
      const key = nameOf(item) ?? i;
      return [own.has(key) && old.has(key) ? withChanges(own.get(key), old.get(key), item) : item];
    });
  }
  if (!isRecord(before) || !isRecord(after)) return after;
  const own = isRecord(written) ? written : {};
  const keys = new Set([...Object.keys(own), ...Object.keys(after)]);
  const entries = [...keys].map((key) => [key, withChanges(getOwn(own, key), getOwn(before, key), getOwn(after, key))]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function byName(items: readonly unknown[]): Map<string | number, unknown> {
  return new Map(items.map((item, i) => [nameOf(item) ?? i, item]));
}

function nameOf(item: unknown): string | undefined {
  return isRecord(item) && typeof item.name === "string" ? item.name : undefined;
}

import { getOwn, isRecord, jsonEqual, type KubeObject } from "@pratique/core";
import type { Checked } from "./check-result.js";
import { toYaml } from "./yaml.js";

/** The admitted manifests as their authors wrote them, plus the mutation. The defaults are left to the API server. */
export function renderManifests(checked: Checked[]): string {
  const manifests = checked.flatMap(({ document: { object: written }, outcome: { allowed, request, object } }) => {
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
  if (Array.isArray(written) && Array.isArray(before) && Array.isArray(after)) {
    const places = new Map(before.map((item, i) => [nameOf(item) ?? i, i]));
    return after.map((item: unknown, i) => {
      const place = places.get(nameOf(item) ?? i);
      return place === undefined ? item : withChanges(written[place], before[place], item);
    });
  }
  if (!isRecord(before) || !isRecord(after)) return after;
  const own = isRecord(written) ? written : {};
  const keys = new Set([...Object.keys(own), ...Object.keys(after)]);
  const entries = [...keys].map((key) => [key, withChanges(getOwn(own, key), getOwn(before, key), getOwn(after, key))]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function nameOf(item: unknown): string | undefined {
  return isRecord(item) && typeof item.name === "string" ? item.name : undefined;
}

import { getOwn, isRecord, jsonEqual, type KubeObject, type PatchOperation, stringifyJson } from "@pratique/core";
import type { Outcome } from "@pratique/engine";
import { type Finder, isSecret, LAST_APPLIED, type Mask, MASKED, maskOf, PUBLIC_FIELDS } from "./secret-mask.js";

/** How one result's parts may be printed. */
export interface Redaction {
  text: Mask;
  /** A value that is not as in `original` is marked as changed. */
  object(object: KubeObject, original?: KubeObject): KubeObject;
  /** The same for another object than the result's own, which may be a Secret though that is none. */
  other(object: KubeObject, original?: KubeObject): KubeObject;
  patch(patch: PatchOperation[]): PatchOperation[];
  notes(notes: string[]): string[];
}

const asIs = <T>(value: T): T => value;

export const SHOW_SECRETS: Redaction = { text: asIs, object: asIs, other: asIs, patch: asIs, notes: asIs };

/** They say which object it is, whatever a value happens to equal. */
const IDENTITY = new Set([
  "apiVersion",
  "kind",
  "type",
  "metadata/name",
  "metadata/generateName",
  "metadata/namespace",
]);

/**
 * Hides a Secret's values where it keeps them, and wherever else they are quoted. `others` finds the values of the
 * other Secrets that a policy could have read, except those that the object came with.
 */
export function redactionOf(
  { request, object, steps = [], effects }: Outcome,
  written?: KubeObject,
  others?: Finder,
): Redaction {
  const { kind } = request.kind;
  const inSecret = isSecret({ kind });
  if (!inSecret && !others && !effects) return SHOW_SECRETS;

  const versions = [written, request.object, request.oldObject, object, ...steps.map(({ change }) => change?.after)];
  const text = inSecret
    ? maskOf(
        versions.map((one) => (one && one.kind !== "AdmissionReview" ? { ...one, kind } : null)),
        others,
      )
    : maskOf([], others && exceptWhatIsIn(request.object, others));

  function hide(value: unknown, path: string[], original?: unknown, isMasked = inSecret): unknown {
    if (value === null || value === undefined) return value;
    if (Array.isArray(value)) return value.map((item, i) => hide(item, [...path, String(i)], undefined, isMasked));
    if (isRecord(value)) {
      const was = isRecord(original) ? original : {};
      const entries = Object.entries(value).map(([key, child]) => [
        key,
        hide(child, [...path, key], getOwn(was, key), isMasked),
      ]);
      return Object.fromEntries(entries);
    }
    if (isMasked && (!PUBLIC_FIELDS.has(path[0] ?? "") || path[2] === LAST_APPLIED))
      return original === undefined || jsonEqual(original, value) ? MASKED : "(masked, changed)";
    return typeof value === "string" && !IDENTITY.has(path.join("/")) ? text(value) : value;
  }

  return {
    text,
    object: (one, original) => (!inSecret && one === request.object ? one : (hide(one, [], original) as KubeObject)),
    other: (one, original) => hide(one, [], original, isSecret(one)) as KubeObject,
    patch: (patch) =>
      patch.map((step) => ("value" in step ? { ...step, value: hide(step.value, segmentsOf(step.path)) } : step)),
    // A note can show a part of a value, which no mask would recognise.
    notes: (notes) =>
      inSecret && notes.length > 0 ? ["(the values of a Secret are masked)"] : notes.map((note) => text(note)),
  };
}

function segmentsOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function exceptWhatIsIn(object: KubeObject | null | undefined, find: Finder): Finder {
  let given: string | undefined;
  return (text, start) => {
    const length = find(text, start);
    if (length === 0) return 0;
    given ??= stringifyJson(object ?? {});
    return given.includes(JSON.stringify(text.slice(start, start + length)).slice(1, -1)) ? 0 : length;
  };
}

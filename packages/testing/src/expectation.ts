import { getOwn, isRecord, jsonEqual, type KubeObject, type PolicyFinding } from "@pratique/core";
import type { Outcome } from "@pratique/engine";
import { type Checked, type Colors, describeFinding, renderDiff } from "@pratique/reports";
import type { Expectation } from "./test-file.js";

/** One way in which an outcome is not what was expected. */
export interface Failure {
  message: string;
  /** `-` is what was expected, and `+` what came. */
  diff?: (colors: Colors) => string[];
}

export function failuresOf(expected: Expectation, { outcome, redaction }: Checked): Failure[] {
  const { object, request, patch } = outcome;
  const messages = [verdictFault(expected, outcome), warningsFault(expected, outcome)];
  const failures: Failure[] = messages.flatMap((message) => (message ? { message: redaction.text(message) } : []));
  const differs = (message: string, wanted: KubeObject, actual: KubeObject): void => {
    failures.push({ message, diff: (colors) => renderDiff(wanted, actual, colors, redaction) });
  };

  if (expected.unchanged === false && patch.length === 0)
    failures.push({ message: "expected a mutation, but none came" });
  if (expected.unchanged && patch.length > 0)
    differs("expected no mutation (-), but one came (+)", request.object ?? {}, object ?? {});
  if (expected.mutation) {
    const wanted = overlay(object, expected.mutation) as KubeObject;
    if (!jsonEqual(wanted, object)) differs("the object is not as expected (-) but (+)", wanted, object ?? {});
  }
  return failures;
}

const listed = (findings: PolicyFinding[]): string =>
  findings.map((finding) => `\n  ${finding.policy}: ${describeFinding(finding)}`).join("");

function verdictFault({ message, deniedBy, allowed }: Expectation, outcome: Outcome): string | undefined {
  const denials = outcome.findings.filter(({ action }) => action === "deny");
  const describesDenial = (message ?? deniedBy) !== undefined;
  if (allowed && describesDenial)
    return "expects `allowed: true` and a denial at once; a warning goes under `warnings`";
  if (allowed ?? !describesDenial) {
    return outcome.allowed ? undefined : `expected it to be allowed, but it was denied:${listed(denials)}`;
  }
  if (outcome.allowed) return "expected it to be denied, but it was allowed";

  const fits = (denial: PolicyFinding): boolean =>
    (deniedBy === undefined || denial.policy === deniedBy || denial.id === deniedBy) &&
    describeFinding(denial).includes(message ?? "");
  if (denials.some(fits)) return undefined;
  const wanted = [deniedBy && `by ${deniedBy}`, message && `that says "${message}"`].filter(Boolean).join(" ");
  return `expected a denial ${wanted}, but got:${listed(denials)}`;
}

function warningsFault({ warnings: parts }: Expectation, { findings }: Outcome): string | undefined {
  const warnings = findings.filter(({ action }) => action === "warn");
  const holds = (warning: PolicyFinding, part: string): boolean => describeFinding(warning).includes(part);
  if (!parts) return undefined;
  const allCame = parts.every((part) => warnings.some((warning) => holds(warning, part)));
  const noOthers = warnings.every((warning) => parts.some((part) => holds(warning, part)));
  if (allCame && noOthers) return undefined;
  return `expected the warnings ${JSON.stringify(parts)}, but got${warnings.length > 0 ? `:${listed(warnings)}` : " none"}`;
}

/** What `actual` would be if it had the wanted fields. Named list items are found by name, and other lists go whole. */
function overlay(actual: unknown, wanted: unknown): unknown {
  if (Array.isArray(wanted)) return overlayList(Array.isArray(actual) ? actual : [], wanted);
  if (!isRecord(wanted)) return wanted ?? undefined;
  const base = isRecord(actual) ? actual : {};
  const changed = Object.entries(wanted).map(([key, value]) => [key, overlay(getOwn(base, key), value)] as const);
  const merged = Object.entries({ ...base, ...Object.fromEntries(changed) }).filter(([, value]) => value !== undefined);
  // `labels: { debug: null }` holds of an object with no labels at all.
  const asksOnlyForAbsence = actual === undefined && changed.length > 0 && merged.length === 0;
  return asksOnlyForAbsence ? undefined : Object.fromEntries(merged);
}

function overlayList(actual: unknown[], wanted: unknown[]): unknown[] {
  const nameOf = (item: unknown): unknown => (isRecord(item) ? item.name : undefined);
  if (wanted.length === 0 || wanted.some((item) => nameOf(item) === undefined)) {
    return wanted.map((item, i) => overlay(actual[i], item));
  }
  const byName = new Map(wanted.map((item) => [nameOf(item), item]));
  const present = new Set(actual.map(nameOf));
  return [
    ...actual.map((item) => (byName.has(nameOf(item)) ? overlay(item, byName.get(nameOf(item))) : item)),
    ...wanted.filter((item) => !present.has(nameOf(item))),
  ];
}

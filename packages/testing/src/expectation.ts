import { getOwn, isRecord, jsonEqual, type KubeObject, type PolicyFinding, type PolicyResult } from "@pratique/core";
import type { Outcome } from "@pratique/engine";
import { type Checked, type Colors, describeFinding, NO_COLORS } from "@pratique/reports";
import { renderDiff } from "@pratique/reports/manifests";
import type { Judged } from "./runner.js";
import type { Expectation, Verdict } from "./test-file.js";

/** One way in which an outcome is not what was expected. */
export interface Failure {
  message: string;
  /** `-` is what was expected, and `+` what came. */
  diff?: (colors: Colors) => string[];
}

/** The name on the findings of the API server's own checks. */
const API_SERVER = "api-server";
/** A `message` with one of these is plainly written for an error. */
const SPEAKS_OF_ERROR = /Action failed|resulted in error|failed to configure/;
/** The API server counts it as a failure, but it is what `parameterNotFoundAction: Deny` asks for. */
const NO_PARAMS = "failed to configure binding: no params found";

export function describeFailure({ message, diff }: Failure): string {
  return [message, ...(diff?.(NO_COLORS) ?? [])].join("\n");
}

export function needFailuresOf({ missingNeeds }: Judged): Failure[] {
  return [...new Set(missingNeeds)].map((message) => ({ message }));
}

export function failuresOf(expected: Expectation, judged: Judged): Failure[] {
  const { outcome, redaction } = judged;
  const failures = [...verdictFailures(expected, judged), ...podFailures(expected, judged), ...needFailuresOf(judged)];
  const errors = errorFaults(expected, outcome).map((message) => ({ message }));
  return [...errors, ...failures].map((failure) => ({ ...failure, message: redaction.text(failure.message) }));
}

/** Whether the API server's validation refused the object before the policy that should deny it had its turn. */
export function isDeniedTooEarly(expected: Expectation, outcome: Outcome): boolean {
  const expectsDenial = expected.allowed === false || (expected.message ?? expected.deniedBy) !== undefined;
  const isInvalid = !outcome.allowed && outcome.findings.filter(isDenial).every(isMalformed);
  return expectsDenial && isInvalid && verdictFault(expected, outcome) !== undefined;
}

function verdictFailures(expected: Verdict & Pick<Expectation, "error">, { outcome, redaction }: Checked): Failure[] {
  const { object, request, patch } = outcome;
  const messages = [verdictFault(expected, outcome), warningsFault(expected, outcome)];
  const failures: Failure[] = messages.flatMap((message) => (message ? { message } : []));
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

/** An admitted workload must get its Pods, unless the test says otherwise. */
function podFailures({ pods: expected, error }: Expectation, checked: Checked): Failure[] {
  const { pods, allowed } = checked.outcome;
  if (!pods) {
    const message = `expected something of its Pods, but ${allowed ? "none was made of it" : "it was denied first"}`;
    return expected ? [{ message }] : [];
  }
  if (expected) {
    const failures = verdictFailures({ ...expected, error }, { ...checked, outcome: pods });
    return failures.map((failure) => ({ ...failure, message: `its Pods: ${failure.message}` }));
  }
  if (!allowed || pods.allowed || error !== undefined) return [];
  const denials = listed(pods.findings.filter(isDenial));
  return [{ message: `its Pods would be denied; if that is meant, expect it under \`pods\`:${denials}` }];
}

/** A policy that fails denies by default, so its error would otherwise pass for the denial that a test is about. */
function errorFaults({ error, message, pods }: Expectation, outcome: Outcome): string[] {
  const failed = [...(outcome.results ?? []), ...(outcome.pods?.results ?? [])].filter(
    ({ result, reason }) => result === "error" && !reason?.startsWith(NO_PARAMS),
  );
  const parts = typeof error === "boolean" ? [] : [error ?? []].flat();
  const spoken = [message, pods?.message].filter(
    (text) => text !== undefined && SPEAKS_OF_ERROR.test(text),
  ) as string[];
  const textOf = ({ policy, reason = "" }: PolicyResult): string => `${policy}: ${reason}`;
  const isExpected = (result: PolicyResult): boolean =>
    error === true ||
    parts.some((part) => textOf(result).includes(part)) ||
    result.findings.some((finding) => spoken.some((text) => finding.message.includes(text)));

  const unexpected = failed.filter((result) => !isExpected(result));
  const missing = parts.filter((part) => !failed.some((result) => textOf(result).includes(part)));
  return [
    ...new Set(unexpected.map(({ policy, reason = "" }) => `${policy} failed with an error: ${reason}`)),
    ...missing.map((part) => `expected an error that says "${part}", but none did`),
    ...(error === true && failed.length === 0 ? ["expected an error, but no policy had one"] : []),
  ];
}

const isDenial = ({ action }: PolicyFinding): boolean => action === "deny";

const listed = (findings: PolicyFinding[]): string =>
  findings.map((finding) => `\n  ${finding.policy}: ${describeFinding(finding)}`).join("");

function verdictFault(
  { message, deniedBy, allowed, error }: Verdict & Pick<Expectation, "error">,
  outcome: Outcome,
): string | undefined {
  const denials = outcome.findings.filter(isDenial);
  const describesDenial = (message ?? deniedBy) !== undefined;
  if (allowed && describesDenial)
    return "expects `allowed: true` and a denial at once; a warning goes under `warnings`";
  // What follows an error is up to the policy's `onError`.
  if (error && allowed === undefined && !describesDenial) return undefined;
  if (allowed ?? !describesDenial) {
    return outcome.allowed ? undefined : `expected it to be allowed, but it was denied:${listed(denials)}`;
  }
  if (outcome.allowed) return "expected it to be denied, but it was allowed";
  if (message === undefined && deniedBy === undefined && denials.every(isMalformed)) {
    return `expected a policy to deny it, but it is not valid; if that is meant, add \`deniedBy: ${API_SERVER}\`:${listed(denials)}`;
  }

  const fits = (denial: PolicyFinding): boolean =>
    (deniedBy === undefined || denial.policy === deniedBy || denial.id === deniedBy) &&
    describeFinding(denial).includes(message ?? "");
  if (denials.some(fits)) return undefined;
  const wanted = [deniedBy && `by ${deniedBy}`, message && `that says "${message}"`].filter(Boolean).join(" ");
  return `expected a denial ${wanted}, but got:${listed(denials)}`;
}

/** The API server's admission plugins go by the test's cluster, so their denials are meant. */
function isMalformed({ policy, id }: PolicyFinding): boolean {
  return policy === API_SERVER && (id === undefined || id === `${API_SERVER}/validation`);
}

/** The API server's own warnings may be listed, and need not be. */
function warningsFault({ warnings: parts }: Verdict, { findings }: Outcome): string | undefined {
  const warnings = findings.filter(({ action }) => action === "warn");
  const holds = (warning: PolicyFinding, part: string): boolean => describeFinding(warning).includes(part);
  if (!parts) return undefined;
  const allCame = parts.every((part) => warnings.some((warning) => holds(warning, part)));
  const noOthers = warnings.every((one) => one.policy === API_SERVER || parts.some((part) => holds(one, part)));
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

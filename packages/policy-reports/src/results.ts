import type { PolicyResult, Severity } from "@pratique/core";
import type { Outcome } from "@pratique/engine";
import { describeFinding } from "@pratique/reports";
import { RESULTS } from "./definitions.js";

const MAX_MESSAGE_BYTES = 1024;
const MAX_NAME_BYTES = 253;

/** An entry of a report's `results`, without its timestamp. */
export interface ReportResult {
  /** Policy Reporter reads it here, and not from the report. */
  source: "pratique";
  policy: string;
  rule: string;
  result: PolicyResult["result"];
  message?: string;
  severity?: Severity;
  category?: string;
  scored: boolean;
  properties?: { exceptions: string };
}

/** One result for each policy that judged the object or was excepted, and one for each that judged a workload's Pods. */
export function resultsOf(outcome: Outcome, mask: (text: string) => string): ReportResult[] {
  const isSecret = outcome.request.resource.resource === "secrets";
  const own = conclusionsOf(outcome, outcome.patch.length > 0);
  const ofPods = outcome.pods ? podConclusionsOf(outcome.pods) : [];
  return [...own, ...ofPods].map((conclusion, i): ReportResult => {
    const { id, policy, result, severity, category, scored = true, exception, reason, findings } = conclusion;
    // An error often quotes a part of the value that caused it, which no mask would recognise.
    const said = isSecret && result === "error" ? WITHHELD : findings.map(describeFinding).join("; ") || reason;
    const isForPods = i >= own.length;
    return {
      source: "pratique",
      policy: clip(policy, MAX_NAME_BYTES),
      rule: clip(id, MAX_NAME_BYTES) + (isForPods ? " (Pods)" : ""),
      result: result === "fail" && !scored ? "warn" : result,
      message: said && clip((isForPods ? "its Pods: " : "") + mask(said), MAX_MESSAGE_BYTES),
      severity,
      category: category && clip(category, MAX_NAME_BYTES),
      scored,
      properties: exception === undefined ? undefined : { exceptions: clip(exception, MAX_NAME_BYTES) },
    };
  });
}

const WITHHELD = "the policy failed; its error is withheld, as it may quote the Secret";
const WOULD_CHANGE = "it would change this object, if that were created now";

/** The worst result of each policy, since a mutator that is reinvoked has two. */
function conclusionsOf({ results = [] }: Outcome, reportsChanges: boolean): PolicyResult[] {
  const byId = new Map<string, PolicyResult>();
  for (const given of results) {
    if (given.result === "skip" && given.exception === undefined) continue;
    const isChange = reportsChanges && given.result === "pass" && given.change !== undefined;
    const result: PolicyResult = isChange ? { ...given, result: "warn", reason: WOULD_CHANGE } : given;
    const earlier = byId.get(result.id);
    if (!earlier || RESULTS.indexOf(result.result) < RESULTS.indexOf(earlier.result)) byId.set(result.id, result);
  }
  return [...byId.values()];
}

/** With the findings as they are given for the template. One that the workload drew itself is not repeated. */
function podConclusionsOf(pods: Outcome): PolicyResult[] {
  // That a mutator changes them is no news: it does so each time one is made.
  return conclusionsOf(pods, false).flatMap((result) => {
    if (result.findings.length === 0) return result;
    const findings = pods.findings.filter(({ id }) => id === result.id);
    return findings.length > 0 ? { ...result, findings } : [];
  });
}

/** Through UTF-8, as the API server will store it, so that it reads back the same. */
function clip(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= maxBytes) return bytes.toString();
  return `${bytes.toString("utf8", 0, maxBytes - 3).replace(/\uFFFD$/, "")}…`;
}

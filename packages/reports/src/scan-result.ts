import type { Evaluation, ScannedObject } from "@pratique/engine";
import { type CheckResult, type ReportedFinding, type Summary, summaryOf } from "./check-result.js";
import { redactionOf } from "./redaction.js";
import type { Finder } from "./secret-mask.js";

/** What one set of policies would do with an object if it were created now. It holds no Secret's value. */
export interface ScanVerdict extends Omit<Summary, "resource"> {
  /** The mutators that made the patch. */
  changedBy: string[];
}

/** One entry of `scan --output json`. */
export interface ScanResult extends ScanVerdict, Pick<CheckResult, "resource"> {
  baseline?: ScanVerdict;
}

/** Keeps only what the report needs, so that the object itself can be freed. `others` finds the Secrets that were read. */
export function toScanResult({ evaluation, baseline }: ScannedObject, others?: Finder): ScanResult {
  const result = resultOf(evaluation, others);
  if (!baseline) return result;
  const { resource, ...verdict } = resultOf(baseline, others);
  return { ...result, baseline: verdict };
}

function resultOf({ outcome, changedBy }: Evaluation, others?: Finder): ScanResult {
  return { ...summaryOf(outcome, redactionOf(outcome, undefined, others)), changedBy };
}

/** A workload whose Pods would be denied counts as denied. */
export function statusOf(verdict: ScanVerdict): "denied" | "changed" | "flagged" | "allowed" {
  const { allowed, patch, pods } = verdict;
  if (!allowed || pods?.allowed === false) return "denied";
  if (patch.length > 0) return "changed";
  return flagsOf(verdict).length > 0 ? "flagged" : "allowed";
}

/** The warnings and audit findings of the object and its Pods. */
export function flagsOf({ warnings, audits, pods }: ScanVerdict): ReportedFinding[] {
  return [...warnings, ...audits, ...(pods?.warnings ?? []), ...(pods?.audits ?? [])];
}

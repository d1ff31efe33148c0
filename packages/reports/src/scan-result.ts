import type { Evaluation, ScannedObject } from "@pratique/engine";
import { type CheckResult, summaryOf } from "./check-result.js";
import { redactionOf } from "./redaction.js";
import type { Finder } from "./secret-mask.js";

/** What one set of policies would do with an object if it were created now. It holds no Secret's value. */
export interface ScanVerdict extends Pick<CheckResult, "allowed" | "denials" | "warnings" | "audits" | "patch"> {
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

export function statusOf({
  allowed,
  patch,
  warnings,
  audits,
}: ScanVerdict): "denied" | "changed" | "flagged" | "allowed" {
  if (!allowed) return "denied";
  if (patch.length > 0) return "changed";
  return warnings.length + audits.length > 0 ? "flagged" : "allowed";
}

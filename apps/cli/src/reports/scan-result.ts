import { mapJsonLeaves, type PatchOperation } from "@pratique/core";
import type { Judgement, Surveyed } from "@pratique/engine";
import { type CheckResult, maskFor, type ReportedFinding, resultOf } from "./check-result.js";

/** What one set of policies would do with an object if it were created now. It holds no Secret's value. */
export interface ScanVerdict extends Pick<CheckResult, "allowed" | "denials" | "warnings" | "audits" | "patch"> {
  /** The mutators that made the patch. */
  changedBy: string[];
}

/** One entry of `scan --output json`. */
export interface ScanResult extends ScanVerdict, Pick<CheckResult, "resource"> {
  baseline?: ScanVerdict;
}

/** Keeps only what the report needs, so that the object itself can be freed. */
export function toScanResult({ judgement, baseline }: Surveyed): ScanResult {
  return {
    resource: resultOf(judgement.outcome).resource,
    ...verdictOf(judgement),
    baseline: baseline && verdictOf(baseline),
  };
}

function verdictOf({ outcome, changedBy }: Judgement): ScanVerdict {
  const { allowed, denials, warnings, audits, patch } = resultOf(outcome);
  const mask = maskFor(outcome);
  const masked = (findings: ReportedFinding[]): ReportedFinding[] =>
    findings.map((finding) => ({
      ...finding,
      message: mask(finding.message),
      field: finding.field && mask(finding.field),
    }));
  const maskValue = (operation: PatchOperation): PatchOperation =>
    "value" in operation
      ? {
          ...operation,
          value: mapJsonLeaves(operation.value, (leaf) => (typeof leaf === "string" ? mask(leaf) : leaf)),
        }
      : operation;
  return {
    allowed,
    denials: masked(denials),
    warnings: masked(warnings),
    audits: masked(audits),
    patch: patch.map(maskValue),
    changedBy,
  };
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

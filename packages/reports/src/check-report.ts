import type { Case, Remark } from "./cases.js";
import {
  type Checked,
  describeFinding,
  describeSkip,
  type Findings,
  skipsOf,
  type Summary,
  summaryOf,
  toCheckResult,
} from "./check-result.js";
import { totalsOf } from "./check-totals.js";
import type { Report } from "./output.js";
import { redactionOf } from "./redaction.js";
import { titleOf } from "./resource.js";

/** Without a `redaction`, an input that is a Secret has its values masked. */
export function checkReport(inputs: readonly (Omit<Checked, "redaction"> & Partial<Checked>)[]): Report {
  const checked = inputs.map(({ document, outcome, redaction = redactionOf(outcome, document.object) }) => ({
    document,
    outcome,
    redaction,
  }));
  const summaries = (): Summary[] => checked.map(({ outcome, redaction }) => summaryOf(outcome, redaction));
  return {
    command: "check",
    summary: () => totalsOf(summaries()),
    text: async (colors) => (await import("./check-text.js")).renderCheck(checked, colors),
    json: () => ({ results: checked.map(toCheckResult) }),
    cases: () => summaries().map((summary, i) => ({ ...caseOf(summary), source: checked[i]?.document.source })),
  };
}

export function caseOf(result: Omit<Summary, "patch">): Case {
  const { resource, pods } = result;
  const skips = skipsOf(result).map((use): Remark => ({
    level: "note",
    about: "exception",
    rule: use.policy,
    message: describeSkip(use),
  }));
  return {
    name: titleOf(resource),
    resource,
    remarks: [...remarksOf(result, false), ...(pods ? remarksOf(pods, true) : []), ...skips],
  };
}

function remarksOf({ denials, warnings, audits }: Findings, isForPods: boolean): Remark[] {
  const levels = [
    ["error", denials, "its Pods would be denied: "],
    ["warning", warnings, "its Pods: "],
    ["note", audits, "its Pods: "],
  ] as const;
  return levels.flatMap(([level, findings, ofPods]) =>
    findings.map((finding) => ({
      level,
      rule: finding.policy,
      message: (isForPods ? ofPods : "") + describeFinding(finding),
      severity: finding.severity,
      parts: { text: describeFinding({ ...finding, field: undefined }), field: finding.field, isForPods },
    })),
  );
}

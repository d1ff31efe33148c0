import type { Case } from "./cases.js";
import { type Checked, type CheckResult, describeFinding, summaryOf, toCheckResult } from "./check-result.js";
import type { Report } from "./output.js";
import { titleOf } from "./resource.js";

export function checkReport(checked: Checked[]): Report {
  return {
    command: "check",
    text: async (colors) => (await import("./check-text.js")).renderCheck(checked, colors),
    json: () => ({ results: checked.map(toCheckResult) }),
    cases: () =>
      checked.map(({ document, outcome, redaction }) => ({
        ...caseOf(summaryOf(outcome, redaction)),
        source: document.source,
      })),
  };
}

export function caseOf(result: Pick<CheckResult, "resource" | "denials" | "warnings" | "audits">): Case {
  const levels = [
    ["error", result.denials],
    ["warning", result.warnings],
    ["note", result.audits],
  ] as const;
  return {
    name: titleOf(result.resource),
    remarks: levels.flatMap(([level, findings]) =>
      findings.map((finding) => ({ level, rule: finding.policy, message: describeFinding(finding) })),
    ),
  };
}

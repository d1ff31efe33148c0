import type { Case } from "./cases.js";
import { type Checked, type CheckResult, describeFinding, maskFor, toCheckResult } from "./check-result.js";
import type { Report } from "./output.js";
import { titleOf } from "./resource.js";
import type { Mask } from "./secret-mask.js";

export function checkReport(checked: Checked[]): Report {
  return {
    command: "check",
    text: async (colors) => (await import("./check-text.js")).renderCheck(checked, colors),
    json: () => ({ results: checked.map(toCheckResult) }),
    cases: () =>
      checked.map((one) => ({ ...caseOf(toCheckResult(one), maskFor(one.outcome)), source: one.document.source })),
  };
}

export function caseOf(result: Pick<CheckResult, "resource" | "denials" | "warnings" | "audits">, mask: Mask): Case {
  const levels = [
    ["error", result.denials],
    ["warning", result.warnings],
    ["note", result.audits],
  ] as const;
  return {
    name: titleOf(result.resource),
    remarks: levels.flatMap(([level, findings]) =>
      findings.map((finding) => ({ level, rule: finding.policy, message: mask(describeFinding(finding)) })),
    ),
  };
}

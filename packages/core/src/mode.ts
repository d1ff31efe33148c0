import type { PolicyFinding, Verdict } from "./admission.js";

export const MODES = ["enforce", "warn", "audit"] as const;

/** Under `warn` and `audit`, nothing is denied, changed or reserved: denials and changes become findings of that name. */
export type Mode = (typeof MODES)[number];

export function isEnforcing({ mode = "enforce" }: { mode?: Mode }): boolean {
  return mode === "enforce";
}

/** For verdicts that do not come from the runner, such as the refusal of an overloaded server. */
export function verdictInMode(verdict: Verdict, mode: Mode = "enforce"): Verdict {
  if (mode === "enforce") return verdict;
  const findings = verdict.findings.map((finding) => downgrade(finding, mode));
  return verdict.exceptions ? { findings, exceptions: verdict.exceptions } : { findings };
}

/** A denial as a warning or an audit finding. Any other finding stays as it is. */
export function downgrade(finding: PolicyFinding, action: "warn" | "audit", exception?: string): PolicyFinding {
  if (finding.action === "warn" || finding.action === "audit") return finding;
  const { code, ...rest } = finding;
  return exception === undefined ? { ...rest, action } : { ...rest, action, exception };
}

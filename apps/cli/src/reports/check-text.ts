import { type Checked, type CheckResult, describeFinding, maskFor, toCheckResult } from "./check-result.js";
import { renderSteps } from "./explanation.js";
import { renderDiff } from "./object-diff.js";
import { heading } from "./resource.js";
import type { Mask } from "./secret-mask.js";
import { type Colors, countOf, hanging } from "./terminal.js";

export function renderCheck(checked: Checked[], colors: Colors): string {
  const results: CheckResult[] = [];
  const blocks = checked.map((one) => {
    const result = toCheckResult(one);
    results.push(result);
    const mask = maskFor(one.outcome);
    const before = one.outcome.request.object;
    const showsDiff = before && result.object && result.patch.length > 0 && !result.explanation;
    const details = [
      ...findingLines(result, colors, mask),
      ...renderSteps(one.outcome, colors),
      ...(showsDiff ? renderDiff(before, result.object ?? {}, colors, mask) : []),
    ];
    const title = heading(statusOf(result, colors), result.resource, result.source, colors);
    return details.length > 0 ? `${title}\n${details.join("\n")}\n` : title;
  });
  return `${blocks.join("\n").trimEnd()}\n\n${colors.bold(summaryOf(results))}\n`;
}

function statusOf({ allowed, patch }: CheckResult, colors: Colors): string {
  if (!allowed) return colors.red("denied ");
  return patch.length > 0 ? colors.blue("mutated") : colors.green("allowed");
}

export function findingLines(
  result: Pick<CheckResult, "denials" | "warnings" | "audits">,
  colors: Colors,
  mask: Mask,
): string[] {
  const sorts = [
    [colors.red("deny "), result.denials],
    [colors.yellow("warn "), result.warnings],
    [colors.cyan("audit"), result.audits],
  ] as const;
  return sorts.flatMap(([label, findings]) =>
    findings.map(
      (one) => `  ${label} ${colors.bold(hanging(one.policy, 8))}: ${hanging(mask(describeFinding(one)), 8)}`,
    ),
  );
}

function summaryOf(results: CheckResult[]): string {
  const allowed = results.filter((result) => result.allowed);
  const mutated = allowed.filter(({ patch }) => patch.length > 0).length;
  const total = (key: "warnings" | "audits"): number => results.reduce((sum, result) => sum + result[key].length, 0);
  const parts = [
    `${allowed.length} allowed${mutated > 0 ? ` (${mutated} mutated)` : ""}`,
    `${results.length - allowed.length} denied`,
    ...(total("warnings") > 0 ? [countOf(total("warnings"), "warning")] : []),
    ...(total("audits") > 0 ? [countOf(total("audits"), "audit finding")] : []),
  ];
  return `${countOf(results.length, "object")}: ${parts.join(", ")}`;
}

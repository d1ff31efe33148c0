import { type Checked, type CheckResult, type ReportedFinding, toCheckResult } from "./check-result.js";
import { renderDiff } from "./object-diff.js";
import { heading } from "./resource.js";
import { type Colors, countOf, hanging } from "./terminal.js";

export function renderCheck(checked: Checked[], colors: Colors): string {
  const results: CheckResult[] = [];
  const blocks = checked.map((one) => {
    const result = toCheckResult(one);
    results.push(result);
    const before = one.outcome.request.object;
    const details = [
      ...result.denials.map((finding) => findingLine(colors.red("deny "), finding, colors)),
      ...result.warnings.map((finding) => findingLine(colors.yellow("warn "), finding, colors)),
      ...result.audits.map((finding) => findingLine(colors.cyan("audit"), finding, colors)),
      ...(before && result.object && result.patch.length > 0 ? renderDiff(before, result.object, colors) : []),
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

function findingLine(label: string, { policy, message, field }: ReportedFinding, colors: Colors): string {
  const reason = field && !message.includes(field) ? `${field}: ${message}` : message;
  return `  ${label} ${colors.bold(hanging(policy, 8))}: ${hanging(reason, 8)}`;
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

import { type Checked, describeFinding, type Summary, summaryOf } from "./check-result.js";
import { renderSteps } from "./explanation.js";
import { renderDiff } from "./object-diff.js";
import { heading } from "./resource.js";
import { type Colors, countOf, hanging } from "./terminal.js";

export function renderCheck(checked: Checked[], colors: Colors): string {
  const results: Summary[] = [];
  const blocks = checked.map(({ document, outcome, redaction }) => {
    const result = summaryOf(outcome, redaction);
    results.push(result);
    const before = outcome.request.object;
    const showsDiff = before && outcome.object && result.patch.length > 0 && !outcome.steps;
    const details = [
      ...findingLines(result, colors),
      ...renderSteps(outcome, colors, redaction),
      ...(showsDiff ? renderDiff(before, outcome.object ?? {}, colors, redaction) : []),
    ];
    const title = heading(statusOf(result, colors), result.resource, document.source, colors);
    return details.length > 0 ? `${title}\n${details.join("\n")}\n` : title;
  });
  return `${blocks.join("\n").trimEnd()}\n\n${colors.bold(totalsOf(results))}\n`;
}

function statusOf({ allowed, patch }: Summary, colors: Colors): string {
  if (!allowed) return colors.red("denied ");
  return patch.length > 0 ? colors.blue("mutated") : colors.green("allowed");
}

export function findingLines(result: Pick<Summary, "denials" | "warnings" | "audits">, colors: Colors): string[] {
  const sorts = [
    [colors.red("deny "), result.denials],
    [colors.yellow("warn "), result.warnings],
    [colors.cyan("audit"), result.audits],
  ] as const;
  return sorts.flatMap(([label, findings]) =>
    findings.map((one) => `  ${label} ${colors.bold(hanging(one.policy, 8))}: ${hanging(describeFinding(one), 8)}`),
  );
}

function totalsOf(results: Summary[]): string {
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

import {
  type Checked,
  describeFinding,
  describeSkip,
  type Findings,
  skipsOf,
  type Summary,
  summaryOf,
} from "./check-result.js";
import { totalsOf } from "./check-totals.js";
import { renderSteps } from "./explanation.js";
import { renderDiff } from "./object-diff.js";
import { heading } from "./resource.js";
import { type Colors, hanging } from "./terminal.js";

export function renderCheck(checked: Checked[], colors: Colors): string {
  const results: Summary[] = [];
  const blocks = checked.map(({ document, outcome, redaction }) => {
    const result = summaryOf(outcome, redaction);
    results.push(result);
    const before = outcome.request.object;
    const showsDiff = before && outcome.object && result.patch.length > 0 && !outcome.steps;
    const details = [
      ...ownLines(result, colors),
      ...renderSteps(outcome, colors, redaction),
      ...(showsDiff ? renderDiff(before, outcome.object ?? {}, colors, redaction) : []),
      ...podLines(result, colors, outcome.pods && renderSteps(outcome.pods, colors, redaction)),
    ];
    const title = heading(statusOf(result, colors), result.resource, document.source, colors);
    return details.length > 0 ? `${title}\n${details.join("\n")}\n` : title;
  });
  return `${blocks.join("\n").trimEnd()}\n\n${colors.bold(totalsOf(results))}\n`;
}

function statusOf({ allowed, pods, patch }: Summary, colors: Colors): string {
  if (!allowed) return colors.red("denied ");
  if (pods?.allowed === false) return colors.red(NO_PODS);
  return patch.length > 0 ? colors.blue("mutated") : colors.green("allowed");
}

/** The status of a workload that is admitted, and whose Pods are not. */
export const NO_PODS = "no Pods";

/** The object's own findings, and the policies that it was excepted from. */
export function ownLines(result: Findings & Pick<Summary, "exceptions">, colors: Colors): string[] {
  const skips = skipsOf(result).map((use) => `  skip  ${hanging(use.policy, 8)}: ${hanging(describeSkip(use), 8)}`);
  return [...findingLines(result, colors), ...skips.map((line) => colors.dim(line))];
}

export function podLines({ pods }: Pick<Summary, "pods">, colors: Colors, steps: string[] = []): string[] {
  const lines = [...(pods ? findingLines(pods, colors) : []), ...steps];
  if (lines.length === 0) return [];
  const title = pods?.allowed === false ? "  its Pods would be denied:" : "  its Pods:";
  return [title, ...lines.map((line) => line.replace(/^/gm, "  "))];
}

function findingLines(findings: Findings, colors: Colors): string[] {
  const sorts = [
    [colors.red("deny "), findings.denials],
    [colors.yellow("warn "), findings.warnings],
    [colors.cyan("audit"), findings.audits],
  ] as const;
  return sorts.flatMap(([label, those]) =>
    those.map((one) => `  ${label} ${colors.bold(hanging(one.policy, 8))}: ${hanging(describeFinding(one), 8)}`),
  );
}

import { type Checked, type Summary, summaryOf } from "./check-result.js";
import { totalsOf } from "./check-totals.js";
import { renderEffects } from "./effect-lines.js";
import { renderSteps } from "./explanation.js";
import { BLOCKED, ownLines, podLines } from "./finding-lines.js";
import { renderDiff } from "./object-diff.js";
import { heading } from "./resource.js";
import { type Colors } from "./terminal.js";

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
      ...renderEffects(outcome, colors, redaction),
      ...podLines(result, colors, outcome.pods && renderSteps(outcome.pods, colors, redaction)),
    ];
    const title = heading(statusOf(result, colors), result.resource, document.source, colors);
    return details.length > 0 ? `${title}\n${details.join("\n")}\n` : title;
  });
  return `${blocks.join("\n").trimEnd()}\n\n${colors.bold(totalsOf(results))}\n`;
}

function statusOf({ allowed, pods, patch }: Summary, colors: Colors): string {
  if (!allowed) return colors.red("denied ");
  if (pods?.allowed === false) return colors.red(BLOCKED);
  return patch.length > 0 ? colors.blue("mutated") : colors.green("allowed");
}

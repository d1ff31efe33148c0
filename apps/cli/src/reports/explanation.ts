import type { Outcome, Step } from "@pratique/engine";
import { maskFor } from "./check-result.js";
import { renderDiff } from "./object-diff.js";
import { type Colors, hanging } from "./terminal.js";

/** For each policy: why it did not run, or what it changed and noted. */
export function renderSteps(outcome: Outcome, colors: Colors): string[] {
  const mask = maskFor(outcome);
  const isSecret = outcome.request.kind.kind === "Secret";
  return (outcome.steps ?? []).flatMap((step) => {
    const title = `  ${step.phase.padEnd(8)} ${hanging(step.policy, 11)}: `;
    if (!step.matched) return [colors.dim(`${title}skipped, as ${hanging(step.reason ?? "", 11)}`)];
    // A note can show a part of a value, which no mask would recognise.
    const notes = isSecret && step.notes.length > 0 ? ["(the values of a Secret are masked)"] : step.notes;
    const diff = step.change ? renderDiff(step.change.before, step.change.after, colors, mask) : [];
    return [
      title + conclusionOf(step, outcome),
      ...notes.map((note) => `${" ".repeat(11)}${hanging(note, 11)}`),
      ...diff.map((line) => `${" ".repeat(9)}${line}`),
    ];
  });
}

function conclusionOf({ policy, phase, change }: Step, { findings }: Outcome): string {
  const actions = new Set(findings.filter((finding) => finding.policy === policy).map(({ action }) => action));
  if (actions.has("deny")) return "matched, and denied";
  if (change) return "matched, and changed the object";
  if (actions.size > 0) return `matched, and ${actions.has("warn") ? "warned" : "audited"}`;
  return phase === "mutate" ? "matched, and changed nothing" : "matched, and passed";
}

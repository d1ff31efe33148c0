import type { Outcome, Step } from "@pratique/engine";
import { renderDiff } from "./object-diff.js";
import type { Redaction } from "./redaction.js";
import { type Colors, hanging } from "./terminal.js";

/** For each policy: why it did not run, or what it changed and noted. Policies that share a name go by their ids. */
export function renderSteps(outcome: Outcome, colors: Colors, redaction: Redaction): string[] {
  const { steps = [] } = outcome;
  const lastIds = new Map(steps.map((step) => [nameOf(step), step.id]));
  const sharedNames = new Set(steps.filter((step) => lastIds.get(nameOf(step)) !== step.id).map(nameOf));
  return steps.flatMap((step) => {
    const title = `  ${step.phase.padEnd(8)} ${hanging(sharedNames.has(nameOf(step)) ? step.id : step.policy, 11)}: `;
    if (!step.matched) return [colors.dim(`${title}skipped, as ${hanging(redaction.text(step.reason ?? ""), 11)}`)];
    const diff = step.change ? renderDiff(step.change.before, step.change.after, colors, redaction) : [];
    return [
      title + conclusionOf(step, outcome),
      ...redaction.notes(step.notes).map((note) => `${" ".repeat(11)}${hanging(note, 11)}`),
      ...diff.map((line) => `${" ".repeat(9)}${line}`),
    ];
  });
}

const nameOf = ({ phase, policy }: Step): string => `${phase} ${policy}`;

function conclusionOf({ id, phase, change }: Step, { findings, repeated = [] }: Outcome): string {
  const actions = new Set(
    [...findings, ...repeated].filter((finding) => finding.id === id).map(({ action }) => action),
  );
  if (actions.has("deny")) return "matched, and denied";
  if (change) return "matched, and changed the object";
  if (actions.size > 0) return `matched, and ${actions.has("warn") ? "warned" : "audited"}`;
  return phase === "mutate" ? "matched, and changed nothing" : "matched, and passed";
}

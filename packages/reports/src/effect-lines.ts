import type { Outcome } from "@pratique/engine";
import { renderDiff } from "./object-diff.js";
import type { Redaction } from "./redaction.js";
import { resourceOf, titleOf } from "./resource.js";
import { type Colors, hanging } from "./terminal.js";

/** What policies would write in the background: a line for each object, and what it would hold or how it would change. */
export function renderEffects({ effects = [] }: Outcome, colors: Colors, redaction: Redaction): string[] {
  const ofOthers: Redaction = { ...redaction, object: (object, original) => redaction.other(object, original) };
  return effects.flatMap((effect) => {
    if (effect.action === "error") return [];
    const { action, policy, object } = effect;
    const label = (action === "delete" ? colors.red : colors.blue)(`would ${action}`);
    const title = `  ${label} ${hanging(titleOf(resourceOf(object)), 8)} (${colors.bold(hanging(policy, 8))})`;
    if (effect.action === "mutate") return [title, ...renderDiff(effect.before, object, colors, ofOthers)];
    if (action === "delete") return [title];
    const { apiVersion, kind, metadata } = object;
    return [title, ...renderDiff({ apiVersion, kind, metadata }, object, colors, ofOthers)];
  });
}

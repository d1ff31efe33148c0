import type { KubeObject } from "@pratique/core";
import type { Outcome } from "@pratique/engine";
import type { Redaction } from "./redaction.js";

/** What a policy would write in the background once an object has been admitted. */
export interface ReportedEffect {
  policy: string;
  id: string;
  action: "generate" | "mutate" | "delete";
  object: KubeObject;
  /** For `mutate`: the object as it is stored. */
  before?: KubeObject;
}

/** Those that failed are among the warnings. */
export function effectsOf({ effects = [] }: Outcome, redaction: Redaction): ReportedEffect[] {
  return effects.flatMap((effect): ReportedEffect[] => {
    if (effect.action === "error") return [];
    const { policy, id, action, object } = effect;
    if (effect.action !== "mutate") return [{ policy, id, action, object: redaction.other(object) }];
    const { before } = effect;
    return [{ policy, id, action, object: redaction.other(object, before), before: redaction.other(before) }];
  });
}

import {
  type AdmissionRequest,
  type ClusterView,
  type Phase,
  type Plugin,
  type Policy,
  type PolicyResult,
  toRunnables,
} from "@pratique/core";
import { explainMismatch } from "@pratique/matcher";
import { identifyPolicies } from "./policy-ids.js";

/** A line of an explanation: a policy's result, or why it has none. */
export interface Step extends Omit<PolicyResult, "findings"> {
  matched: boolean;
}

/** Accounts for every policy of one phase, in running order. `results` are those that the runner recorded. */
export async function explainPhase(
  phase: Phase,
  results: readonly PolicyResult[],
  { plugins, request, cluster }: { plugins: readonly Plugin[]; request: AdmissionRequest; cluster: ClusterView },
): Promise<Step[]> {
  const { mutators, validators, ids } = identifyPolicies(plugins);
  const pending = results.filter((one) => one.phase === phase).reverse();
  const steps: Step[] = [];
  let draft = phase === "mutate" ? (request.object ?? undefined) : undefined;
  for (const { id, policy } of toRunnables<Policy>(phase === "mutate" ? mutators : validators, ids[phase])) {
    const result = pending.at(-1)?.id === id ? pending.pop() : undefined;
    if (result) {
      steps.push(stepOf(result));
      draft = result.change?.after ?? draft;
      continue;
    }
    // A mutator that is written for another version runs out of its turn.
    if (results.some((one) => one.phase === phase && one.id === id)) continue;
    const mismatch = await explainMismatch(policy.match, request, cluster, draft);
    const reason =
      mismatch instanceof Error ? mismatch.message : (mismatch ?? "the request was denied before its turn");
    steps.push({ id, policy: policy.name, phase, matched: false, result: "skip", reason, notes: [] });
  }
  return [...steps, ...pending.reverse().map(stepOf)];
}

function stepOf({ findings, ...result }: PolicyResult): Step {
  const matched = result.result !== "skip";
  const { exception, reason, notes } = result;
  if (exception === undefined || !matched) return { ...result, matched };
  const note = result.result === "error" || !reason ? `the exception ${exception} applies` : reason;
  return { ...result, matched, notes: [note, ...notes] };
}

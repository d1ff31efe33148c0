import { kindOf, type KubeObject, listOf, recordOf } from "@pratique/core";
import { LEGACY_GROUP } from "./definitions.js";
import { describeRights, type Right } from "./rights.js";
import { activitiesOf } from "./stored-policies.js";
import { describeAll, type StoredPolicy } from "./stored-policy.js";

const MAX_MESSAGE_LENGTH = 2000;

export interface Readiness {
  reason: "Applied" | "Invalid" | "Overridden" | "MissingRights" | "Failing";
  message: string;
}

export function readinessOf(
  policy: StoredPolicy,
  { isOverridden, lacking, id }: { isOverridden: boolean; lacking: readonly Right[]; id: string },
): Readiness {
  if (isOverridden)
    return {
      reason: "Overridden",
      message: "a policy of the same kind and name in Pratique's files is applied instead",
    };
  if (policy.errors.length > 0)
    return { reason: "Invalid", message: `it is not applied: ${describeAll(policy.errors)}` };
  if (lacking.length > 0) {
    const advice = `allow that in a ClusterRole with the label pratique.dev/aggregate-to=${id}`;
    return { reason: "MissingRights", message: `Pratique may not ${describeRights(lacking)}; ${advice}` };
  }
  const [first, ...others] = activitiesOf(policy).flatMap(({ failures }) => [...failures]);
  if (!first) return { reason: "Applied", message: "Pratique applies it" };
  return { reason: "Failing", message: first.join(": ") + (others.length > 0 ? ` (and ${others.length} more)` : "") };
}

const timeOf = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+Z$/, "Z");

/** The merge patch that brings a status up to date, in Kyverno's layout. Undefined if it is. Conditions of others stay. */
export function statusPatch(
  policy: StoredPolicy,
  stored: KubeObject,
  { reason, message: whole }: Readiness,
  now: number,
): object | undefined {
  const status = recordOf(stored.status);
  const isLegacy = kindOf(stored).group === LEGACY_GROUP;
  const all = listOf((isLegacy ? status : recordOf(status.conditionStatus)).conditions).map(recordOf);
  const [before, others] = [all.find(({ type }) => type === "Ready"), all.filter(({ type }) => type !== "Ready")];
  const ready = reason === "Applied";
  // Kyverno has written it, and there is nothing to add.
  if (ready && (before ? before.reason === "Succeeded" : status.conditionStatus !== undefined)) return undefined;

  const message = whole.slice(0, MAX_MESSAGE_LENGTH);
  const { generation: observedGeneration } = stored.metadata ?? {};
  const ranAt = activitiesOf(policy)[0]?.lastRunAt;
  const lastExecutionTime = ranAt === undefined ? status.lastExecutionTime : timeOf(ranAt);
  const isSame =
    before?.reason === reason && before.message === message && before.observedGeneration === observedGeneration;
  if (isSame && lastExecutionTime === status.lastExecutionTime) return undefined;
  const truth = ready ? "True" : "False";
  const lastTransitionTime = before?.status === truth ? before.lastTransitionTime : timeOf(now);
  const condition = { type: "Ready", status: truth, reason, message, observedGeneration, lastTransitionTime };
  // `kubectl wait` reads the last. Each of Kyverno's own CRDs keeps only one of the two.
  const written = {
    conditionStatus: { ready, message, conditions: [...others, condition] },
    lastExecutionTime,
    conditions: [condition],
  };
  return { metadata: { resourceVersion: stored.metadata?.resourceVersion }, status: written };
}

import type { Evaluator } from "./evaluator.js";
import type { Flow } from "./fair-queue.js";
import { type Job, LARGE_BYTES } from "./job.js";

type Candidate = Pick<Evaluator, "flows" | "isHeldBy" | "isStuck" | "largeBytes" | "hasRoomFor" | "batchState">;

/** What one flow may have waiting inside the evaluators, so that a policy which hangs leaves room for the others. */
const MAX_ASSIGNED = 256;
const MAX_ASSIGNED_BYTES = 2 * 2 ** 20;
/** No large body begins while those at work come to this much, except one of another caller's up to the second size. */
const MAX_LARGE_BYTES = 600_000;
const MAX_SECOND_LARGE_BYTES = 2 ** 20;

/** Less work than this waits a moment for the usual evaluator, and goes in its next batch. */
export const WORTH_WAKING_MS = 0.25;

const isFilling = ({ batchState }: Candidate): boolean => batchState === "filling";
const NONE: readonly Candidate[] = [];

/** The evaluator that is to begin the job now, if any may. `workers` is how many the pool is meant to have. */
export function place<E extends Candidate>(job: Job, evaluators: readonly E[], workers: number): E | undefined {
  const { flow } = job;
  if (flow.assigned >= MAX_ASSIGNED || flow.assignedBytes >= MAX_ASSIGNED_BYTES) return undefined;
  const withLarge = job.size > LARGE_BYTES ? evaluators.filter(({ largeBytes }) => largeBytes > 0) : NONE;
  const isSecond = withLarge.reduce((sum, { largeBytes }) => sum + largeBytes, 0) >= MAX_LARGE_BYTES;
  if (isSecond && (withLarge.length > 1 || flow.assigned > 0 || job.size > MAX_SECOND_LARGE_BYTES)) return undefined;

  // The first is the usual choice, which keeps it warm. Heavy callers start from the other end.
  const isHeavy = flow.isHeavy || job.size > LARGE_BYTES;
  const isLittle = flow.isQuick && flow.waiting.length * flow.averageMs < WORTH_WAKING_MS;
  if (isLittle && evaluators[0]?.batchState === "nearly done" && !evaluators.some(isFilling)) return undefined;

  let shared: E | undefined;
  for (const evaluator of isHeavy ? evaluators.toReversed() : evaluators) {
    if (!evaluator.hasRoomFor(job, workers) || (isSecond && evaluator.largeBytes > 0)) continue;
    if (!job.culprit && !leavesOneToOthers(flow, evaluator, evaluators, workers)) continue;
    if (flow.isQuick || evaluator.flows.size === Number(evaluator.flows.has(flow))) return evaluator;
    shared ??= evaluator;
  }
  return shared;
}

/**
 * However quick a caller has been, its next request may never return. Heavy flows count as one, or two of them could take
 * turns to hold everyone else up.
 */
function leavesOneToOthers(flow: Flow<Job>, wanted: Candidate, all: readonly Candidate[], workers: number): boolean {
  const isAlike = ({ caller, isHeavy }: Flow<Job>): boolean => caller === flow.caller || (flow.isHeavy && isHeavy);
  const isTaken = (evaluator: Candidate): boolean => evaluator.isHeldBy(isAlike);
  if (wanted.flows.has(flow) || isTaken(wanted)) return true;
  const taken = all.filter(isTaken).length;
  return taken === 0 || (taken < workers && all.some((one) => one !== wanted && !one.isStuck && !isTaken(one)));
}

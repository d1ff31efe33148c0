const LEAST_WAIT_MS = 250;

/** Asks the queue for another look at the soonest of these delays, if any is finite. */
export function requeueAfter(...delaysMs: number[]): { requeueAfterMs: number } | undefined {
  const soonest = Math.min(...delaysMs);
  return Number.isFinite(soonest) ? { requeueAfterMs: Math.max(soonest, LEAST_WAIT_MS) } : undefined;
}

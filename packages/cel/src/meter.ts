/**
 * The API server's cost leaves some work unpriced: joining two lists costs 1 however long they are, and so does
 * comparing two that nest a billion items. This meter bounds that work, and with it time and memory.
 * A step is about the time of one comparison, or one byte allocated.
 */
const MAX_STEPS = 100_000_000;
const STEPS_PER_MICROSECOND = 50;

let stepsLeft = Infinity;

/** Ends a whole evaluation. No operator can absorb it. */
export class LimitExceeded extends Error {}

export function spend(steps: number): void {
  if ((stepsLeft -= steps) < 0) throw new LimitExceeded("operation cancelled: work limit exceeded");
}

/** To be called before a list or map of this size is made. */
export function spendOnItems(count: number): void {
  spend(count * 8);
}

/** To be called before a string of this length is made. */
export function spendOnText(length: number): void {
  spend(length * 2);
}

/** For work whose size cannot be known: each call of the result spends the processor time since the call before. */
export function stopwatch(): () => void {
  let before = process.cpuUsage().user;
  return () => {
    const now = process.cpuUsage().user;
    spend((now - before) * STEPS_PER_MICROSECOND);
    before = now;
  };
}

/** Runs synchronous work under the meter. Nested work shares the outer allowance. */
export function metered<A, R>(work: (argument: A) => R, argument: A): R {
  if (stepsLeft !== Infinity) return work(argument);
  stepsLeft = MAX_STEPS;
  try {
    return work(argument);
  } catch (error) {
    if (!(error instanceof RangeError && error.message.includes("call stack"))) throw error;
    throw new LimitExceeded("operation cancelled: nesting limit exceeded");
  } finally {
    stepsLeft = Infinity;
  }
}

/** A step is a byte allocated, or some ten nanoseconds of work. */
export const MAX_STEPS = 100_000_000;
const STEPS_PER_MICROSECOND = 100;

/**
 * The API server's cost leaves some work unpriced: joining two lists costs 1 however long they are, and so does
 * comparing two that nest a billion items. A meter bounds that work, and with it time and memory, for all the
 * evaluations that are given it.
 */
export class WorkMeter {
  stepsLeft = MAX_STEPS;

  /** False if there are not that many left, and then there are none. */
  take(steps: number): boolean {
    const isEnough = steps <= this.stepsLeft;
    this.stepsLeft = isEnough ? this.stepsLeft - (steps | 0) : 0;
    return isEnough;
  }
}

let running: WorkMeter | undefined;

/** Ends a whole evaluation. No operator can absorb it. */
export class LimitExceeded extends Error {}

export function spend(steps: number): void {
  if (running?.take(steps) === false) throw new LimitExceeded("operation cancelled: work limit exceeded");
}

/** To be called before a list or map of this size is made. */
export function spendOnItems(count: number): void {
  spend(count * 8);
}

/** To be called before a string of this length is made. */
export function spendOnText(length: number): void {
  spend(length * 2);
}

/** So much of a meter may go on worst cases, which spares ordinary evaluations the clock. */
export const MAX_UNTIMED_STEPS = MAX_STEPS / 10;

let timedUntil = 0;

function processorTime(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** For work that is nearly always far quicker than its worst case. It is charged that, or else the time it takes. */
export function timed<T>(worstCase: number, work: () => T): T {
  if (running === undefined || running.stepsLeft - worstCase >= MAX_STEPS - MAX_UNTIMED_STEPS) {
    spend(worstCase);
    return work();
  }
  timedUntil = processorTime();
  const result = work();
  spendTime();
  return result;
}

/** Lets `timed` work be stopped on its way, if its worst case is above `MAX_UNTIMED_STEPS`. */
export function spendTime(): void {
  const since = timedUntil;
  timedUntil = processorTime();
  // Reading the clock takes time too.
  spend((timedUntil - since + 1) * STEPS_PER_MICROSECOND);
}

/** Runs synchronous work under a meter: by default the one that is running, or else a new one. */
export function metered<T>(work: () => T, meter = running ?? new WorkMeter()): T {
  const outer = running;
  if (meter === outer) return work();
  running = meter;
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError && error.message.includes("call stack"))) throw error;
    throw new LimitExceeded("operation cancelled: nesting limit exceeded");
  } finally {
    running = outer;
  }
}

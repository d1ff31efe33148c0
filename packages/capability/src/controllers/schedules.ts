import { type Controller, type Host, InputError, messageOf, named } from "@pratique/core";
import { type Outcome, WorkQueue } from "@pratique/watch-queue";
import type { Store } from "../store/store.js";

const UNITS = { second: 1000, seconds: 1000, minute: 60_000, minutes: 60_000, hour: 3_600_000, hours: 3_600_000 };
const SHORTEST_MS = 10_000;

export interface Schedule {
  /** Its progress is stored under this name. */
  name: string;
  every: number;
  unit: keyof typeof UNITS;
  /** An error is logged, and the next run comes as usual. */
  run(attempt: { signal: AbortSignal }): unknown;
  /** The first run is one interval after this. By default, after the schedule was first started. */
  startTime?: Date;
  /** How many runs there are in all, across restarts. By default there is no end. */
  completions?: number;
}

/** Version 1 of what is stored for a schedule, as JSON. */
export interface Progress {
  version: 1;
  runs: number;
  /** When the last run was due or, before the first, when the schedule was first started. */
  since: string;
}

export function checkSchedule(schedule: Schedule, others: readonly Schedule[]): void {
  const { name, every, unit, startTime, completions } = schedule;
  if (typeof name !== "string" || name === "") throw new InputError("OnSchedule needs a name");
  const refuse = (fault: string): never => {
    throw new InputError(`OnSchedule "${name}": ${fault}`);
  };
  if (others.some((other) => other.name === name)) refuse("the capability has another schedule of this name");
  if (!Object.hasOwn(UNITS, unit)) refuse(`unit must be "seconds", "minutes" or "hours", not ${JSON.stringify(unit)}`);
  if (!Number.isFinite(every) || every * UNITS[unit] < SHORTEST_MS)
    refuse("every must be a number that comes to 10 seconds or more");
  if (typeof schedule.run !== "function") refuse("run must be a function");
  if (startTime !== undefined && !(startTime instanceof Date && startTime.getTime() >= 0))
    refuse("startTime must be a valid Date");
  if (completions !== undefined && !(Number.isInteger(completions) && completions >= 0))
    refuse("completions must be a whole number");
}

export function scheduleController(capability: string, schedules: readonly Schedule[], store: Store): Controller {
  const name = `${capability}/schedules`;
  return {
    name,
    run(host) {
      const queue = new WorkQueue<Schedule>({
        ...host,
        name,
        key: (schedule) => schedule.name,
        concurrency: Infinity,
        timeoutMs: Math.min(...schedules.map(intervalOf), 3_600_000),
        backoff: { firstMs: 200, maxMs: SHORTEST_MS },
        handle: (schedule, { signal }) =>
          named(`${capability}/${schedule.name}`, advance)(schedule, store, { ...host, signal }),
      });
      for (const schedule of schedules) queue.add(schedule);
      return queue.stopped;
    },
  };
}

function intervalOf({ every, unit }: Schedule): number {
  return every * UNITS[unit];
}

/** Takes a schedule's next step. A run is recorded before it starts, so two leaders cannot both make it. */
async function advance(schedule: Schedule, store: Store, { clock, log, signal }: Host): Promise<Outcome> {
  const { name, completions = Infinity, startTime } = schedule;
  const stored = store.getItem(name);
  const record = (runs: number, since: number): Promise<boolean> =>
    store.compareAndSet(
      name,
      stored,
      JSON.stringify({ version: 1, runs, since: new Date(since).toISOString() } satisfies Progress),
    );
  if (stored === null) {
    await record(0, clock.now());
    return { requeueAfterMs: 0 };
  }
  const { runs, since } = readProgress(name, stored);
  if (runs >= completions) return undefined;

  const interval = intervalOf(schedule);
  const from = Math.max(Date.parse(since), startTime?.getTime() ?? 0);
  const elapsed = clock.now() - from;
  if (elapsed < interval) return { requeueAfterMs: interval - elapsed };
  // Runs that were missed are made up for by one.
  if (await record(runs + 1, from + elapsed - (elapsed % interval))) {
    try {
      await schedule.run({ signal });
    } catch (error) {
      log.error({ schedule: name, reason: messageOf(error) }, "a scheduled run failed");
    }
  }
  return { requeueAfterMs: 0 };
}

export function readProgress(name: string, stored: string): Progress {
  const progress = JSON.parse(stored) as Partial<Progress> | null;
  if (progress?.version === 1 && Number.isInteger(progress.runs) && Date.parse(progress.since ?? "") >= 0)
    return progress as Progress;
  throw new Error(`the stored progress of schedule "${name}" is not in format 1; remove its key to start over`);
}

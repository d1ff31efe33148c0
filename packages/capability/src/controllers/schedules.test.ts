import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { lead, memoryConnection } from "../cluster.fixture.js";
import { Capability } from "../index.js";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const MINUTE = 60_000;
const pass = (minutes) => vi.advanceTimersByTimeAsync(minutes * MINUTE);

/** `runs` gets the minute of each run. */
function start(runs, schedule, host) {
  const capability = new Capability({ name: "caps" });
  const run = () => (runs.push(Math.round(Date.now() / MINUTE)), schedule.run?.());
  capability.OnSchedule({ name: "tick", every: 10, unit: "minutes", ...schedule, run });
  return lead([capability], host);
}

test.each([
  { name: "runs one interval after it starts", schedule: {}, want: [10, 20, 30, 40] },
  { name: "counts from startTime", schedule: { startTime: new Date(15 * MINUTE) }, want: [25, 35] },
  { name: "ends after its completions", schedule: { completions: 2 }, want: [10, 20] },
  { name: "goes on after an error", schedule: { run: () => Promise.reject(new Error("bad")) }, want: [10, 20, 30, 40] },
  {
    name: "never overlaps itself",
    schedule: { run: () => new Promise((resolve) => setTimeout(resolve, 22 * MINUTE)) },
    want: [10, 32],
  },
  { name: "waits longer than one timer can", schedule: { every: 1000, unit: "hours" }, want: [] },
])("a schedule $name", async ({ schedule, want }) => {
  const runs = [];
  await start(runs, schedule);
  await pass(41);
  expect(runs).toEqual(want);
});

test("it keeps its pace and its count across restarts, and makes up for missed runs with one", async () => {
  const [cluster, runs] = [memoryConnection(), []];
  for (const [up, down] of [
    [6, 0],
    [6, 33],
    [60, 0],
  ]) {
    const { stop } = await start(runs, { completions: 3 }, cluster);
    await pass(up);
    await Promise.all([stop(), pass(down + 0.001)]);
  }
  expect(runs).toEqual([10, 45, 50]);
});

test("two replicas that both think they lead make each run once", async () => {
  const [cluster, runs] = [memoryConnection(), []];
  await Promise.all([start(runs, {}, cluster), start(runs, {}, cluster)]);
  await pass(31);
  expect(runs).toEqual([10, 20, 30]);
});

test.each([
  { change: { every: 9, unit: "seconds" }, fault: "every must be a number that comes to 10 seconds or more" },
  { change: { unit: "days" }, fault: 'unit must be "seconds", "minutes" or "hours", not "days"' },
  { change: { startTime: "noon" }, fault: "startTime must be a valid Date" },
  { change: { completions: -1 }, fault: "completions must be a whole number" },
])("a schedule is refused: $fault", ({ change, fault }) => {
  const { OnSchedule } = new Capability({ name: "caps" });
  expect(() => OnSchedule({ name: "tick", every: 1, unit: "hour", run() {}, ...change })).toThrow(
    `OnSchedule "tick": ${fault}`,
  );
});

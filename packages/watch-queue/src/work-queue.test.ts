import { KEY_STRATEGIES, sleep, systemClock } from "@pratique/core";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LeadershipLost, type QueueOptions, queueKey, WorkQueue } from "./index.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);
const take = (ms: number) => sleep(systemClock, ms);
const keepBoth = () => undefined;

/** Items are a letter, which is the key, and a number. */
function queueOf(options: Partial<QueueOptions<string>> = {}) {
  const started: string[] = [];
  const controller = new AbortController();
  const queue = new WorkQueue<string>({
    name: "test",
    signal: controller.signal,
    key: (item) => item.charAt(0),
    ...options,
    handle(item, attempt) {
      started.push(item);
      return options.handle ? options.handle(item, attempt) : take(100);
    },
  });
  return { queue, started, controller, add: (items: string) => items.split(" ").forEach((item) => queue.add(item)) };
}

test("runs keys side by side, up to the limit", async () => {
  const { add, started } = queueOf({ concurrency: 2 });
  add("a1 b1 c1");
  await pass(50);
  expect(started).toEqual(["a1", "b1"]);
  await pass(100);
  expect(started).toEqual(["a1", "b1", "c1"]);
});

test("coalesces what waits, and keeps nothing afterwards", async () => {
  const { add, started, queue } = queueOf();
  add("a1");
  await pass(10);
  add("a2 a3 a4");
  expect(queue.depth).toBe(1);
  await pass(1000);
  expect(started).toEqual(["a1", "a4"]);
  expect([queue.depth, queue.size, vi.getTimerCount()]).toEqual([0, 0, 0]);
});

test("retries with delays that double up to the maximum, less their jitter", async () => {
  const times: number[] = [];
  const { add } = queueOf({
    backoff: { firstMs: 1000, maxMs: 4000 },
    handle: () => (times.push(Date.now()) < 6 ? Promise.reject(new Error("not yet")) : undefined),
  });
  add("a1");
  await pass(60_000);
  const shares = [1000, 2000, 4000, 4000, 4000].map((full, i) => (Number(times[i + 1]) - Number(times[i])) / full);
  expect(times).toHaveLength(6);
  expect(shares.filter((share) => share < 0.49 || share > 1.01)).toEqual([]);
  expect(new Set(shares).size).toBeGreaterThan(1);
});

test("a new item takes the place of one that waits for a retry, and runs at once", async () => {
  const { add, started } = queueOf({
    backoff: { firstMs: 9000, maxMs: 9000 },
    handle: (item) => (item === "a1" ? Promise.reject(new Error("bad")) : undefined),
  });
  add("a1");
  await pass(10);
  add("a2");
  await pass(10);
  expect(started).toEqual(["a1", "a2"]);
  await pass(60_000);
  expect(started).toEqual(["a1", "a2"]);
});

test("a failing subject keeps its own order, and holds up no other of its key", async () => {
  const { add, started } = queueOf({
    key: () => "all",
    subject: (item) => item.charAt(0),
    coalesce: keepBoth,
    shouldRetry: (_, failures) => failures < 3,
    handle: (item) => (item === "a1" ? Promise.reject(new Error("bad")) : undefined),
  });
  add("a1 a2 b1");
  await pass(10_000);
  expect(started).toEqual(["a1", "b1", "a1", "a1", "a2"]);
});

test("requeues after a delay, unless a newer item comes first", async () => {
  const { add, started } = queueOf({ coalesce: keepBoth, handle: () => ({ requeueAfterMs: 1000 }) });
  add("a1");
  await pass(1500);
  add("a2");
  await pass(900);
  expect(started).toEqual(["a1", "a1", "a2"]);
});

test("an attempt that hangs is aborted and gives up its place, but not its key", async () => {
  const signals: AbortSignal[] = [];
  const { add, started } = queueOf({
    concurrency: 1,
    timeoutMs: 1000,
    handle: (item, { signal }) => (signals.push(signal), take(item === "a1" ? 5000 : 0)),
  });
  add("a1 b1");
  await pass(10);
  add("a2");
  await pass(2000);
  expect(started).toEqual(["a1", "b1"]);
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
  await pass(4000);
  expect(started).toEqual(["a1", "b1", "a2"]);
});

test.each([
  { name: "drains on shutdown", reason: undefined, drainMs: 5000, want: ["a1", "b1", "c1"] },
  { name: "drains no longer than it may", reason: undefined, drainMs: 120, want: ["a1", "b1"] },
  { name: "starts nothing once leadership is lost", reason: new LeadershipLost(), drainMs: 5000, want: ["a1"] },
])("$name, and waits for what is running", async ({ reason, drainMs, want }) => {
  const { add, started, controller, queue } = queueOf({ concurrency: 1, drainMs });
  const stopped = vi.fn();
  void queue.stopped.then(stopped);
  add("a1 b1 c1");
  await pass(10);
  controller.abort(reason);
  add("d1");
  await pass(want.length * 100 - 30);
  expect(stopped).not.toHaveBeenCalled();
  await pass(100);
  expect(stopped).toHaveBeenCalled();
  expect(started).toEqual(want);
  expect(vi.getTimerCount()).toBe(0);
});

test("whatever fails and whenever items come, no key runs twice at once and each subject ends on its last item", async () => {
  const step = fc.record({ subject: fc.nat(5), after: fc.nat(150), takes: fc.nat(300), fails: fc.nat(2) });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 30 }), fc.boolean(), async (steps, coalesces) => {
    const busy = new Set<number>();
    const done: number[] = [];
    let overlaps = 0;
    const items = steps.map((given, order) => ({ ...given, order }));
    const queue = new WorkQueue<(typeof items)[number]>({
      name: "test",
      signal: new AbortController().signal,
      concurrency: 2,
      timeoutMs: 200,
      key: ({ subject }) => String(subject % 3),
      subject: ({ subject }) => String(subject),
      coalesce: coalesces ? undefined : keepBoth,
      async handle(item) {
        if (busy.has(item.subject % 3)) overlaps++;
        busy.add(item.subject % 3);
        await take(item.takes);
        busy.delete(item.subject % 3);
        if (item.fails-- > 0) throw new Error("again");
        done.push(item.order);
      },
    });
    for (const item of items) {
      await pass(item.after);
      queue.add(item);
    }
    await vi.runAllTimersAsync();
    expect([overlaps, queue.depth, queue.size]).toEqual([0, 0, 0]);
    for (let subject = 0; subject <= 5; subject++) {
      const added = items.filter((item) => item.subject === subject).map(({ order }) => order);
      const ran = done.filter((order) => added.includes(order));
      expect(ran).toEqual(added.filter((order) => !coalesces || ran.includes(order) || order === added.at(-1)));
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test("the strategies widen the key step by step", () => {
  const object = { apiVersion: "apps/v1", kind: "Deployment", metadata: { namespace: "shop", name: "web" } };
  expect(KEY_STRATEGIES.map((strategy) => queueKey(object, strategy))).toEqual([
    "Deployment.apps/shop/web",
    "Deployment.apps/shop",
    "Deployment.apps",
    "global",
  ]);
});

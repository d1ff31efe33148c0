import { createHost, KubeError } from "@pratique/core";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { recordingLogger } from "../../../core/src/requests.fixture.js";
import { lead, memoryConnection } from "../cluster.fixture.js";
import { Capability } from "../index.js";
import { SharedStores } from "../shared-stores.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 10) => vi.advanceTimersByTimeAsync(ms);
const unreachable = () => Promise.reject(new KubeError("cut off", { code: 0, reason: "Unreachable" }));
const contentsOf = (Store) => Object.fromEntries(Store.keys().map((key) => [key, Store.getItem(key)]));

/** A main thread. Each of its threads has two queues of messages, which `deliver` empties unless it `isHeld`. */
function replica(connection) {
  const log = recordingLogger();
  const stores = new SharedStores(createHost({ connection, log }));

  async function start({ setUp, ...host } = {}) {
    const life = new AbortController();
    const thread = { isHeld: false, toMain: [], toThread: [], end: () => life.abort() };
    thread.deliver = () => {
      while (!thread.isHeld && thread.toMain.length + thread.toThread.length > 0)
        (thread.toMain.shift() ?? thread.toThread.shift())();
    };
    const enqueue = (queue, take, message) => {
      const copy = structuredClone(message);
      queue.push(() => life.signal.aborted || take(copy));
      queueMicrotask(thread.deliver);
    };
    function open(first, onMessage) {
      const write = stores.open(first, (message) => enqueue(thread.toThread, onMessage, message), life.signal);
      let due;
      thread.answer = () => {
        if (due) enqueue(thread.toMain, write, due());
        due = undefined;
      };
      return { queue: (take) => (due = take), flushSoon: () => queueMicrotask(thread.answer) };
    }
    const capability = new Capability({ name: "caps" });
    setUp?.(capability.Store);
    const { stop } = await lead([capability], { connection, storeChannel: { open }, ...host });
    await pass();
    return Object.assign(thread, { Store: capability.Store, stop });
  }
  return { start, stores, log };
}

function failWrites({ connection: { client } }) {
  const spies = ["create", "update"].map((method) => vi.spyOn(client, method).mockImplementation(unreachable));
  return () => spies.forEach((spy) => spy.mockRestore());
}

test("a thread reads another's write before it is stored, and its own later one wins", async () => {
  const cluster = memoryConnection();
  const { start } = replica(cluster.connection);
  const [one, two] = [await start(), await start()];
  const recover = failWrites(cluster);
  one.Store.setItem("order", "open");
  one.Store.setItem("count", "1");
  await pass();
  expect(contentsOf(two.Store)).toEqual({ order: "open", count: "1" });
  const done = Promise.all([two.Store.removeItemAndWait("order"), two.Store.compareAndSet("count", "1", "2")]);
  await pass();
  expect(contentsOf(one.Store)).toEqual({ count: "1" });
  recover();
  await pass(5000);
  expect(await done).toEqual(["ok", true]);
  expect(cluster.list("PratiqueStore")[0].data).toEqual({ count: "2" });
});

test.each(["a cluster", "no cluster"])(
  "with %s, however messages are delayed, threads read their own writes and end with those of the main thread's order",
  async (where) => {
    const thread = fc.integer({ min: 0, max: 2 });
    const step = fc.oneof(
      fc.record({ thread, key: fc.constantFrom("a", "b"), value: fc.option(fc.constantFrom("1", "2", "3")) }),
      fc.record({ thread, deed: fc.constantFrom("clear", "toMain", "toMain", "toThread", "toThread", "wait") }),
    );
    const property = fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), async (steps) => {
      const cluster = memoryConnection();
      const { start, stores } = replica(where === "a cluster" ? cluster.connection : undefined);
      const threads = [await start(), await start(), await start()];
      for (const one of threads) Object.assign(one, { isHeld: true, edits: [] });
      const edited = (data, { key, value }) => (key ? { ...data, [key]: value ?? undefined } : {});
      let expected = {};
      const toMain = (one) => {
        if (one.toMain.length > 0) expected = edited(expected, one.edits.shift());
        one.toMain.shift()?.();
      };

      for (const { thread, deed, ...edit } of steps) {
        const one = threads[thread];
        if (deed === "toMain") toMain(one);
        else if (deed === "toThread") one.toThread.shift()?.();
        else if (deed === "wait") await pass();
        else {
          one.edits.push(edit);
          if (deed === "clear") one.Store.clear();
          else if (edit.value === null) one.Store.removeItem(edit.key);
          else one.Store.setItem(edit.key, edit.value);
          one.answer();
        }
        for (const { Store, edits, toThread } of threads) {
          const seen = contentsOf(Store);
          expect(seen).toEqual(edits.reduce(edited, toThread.length === 0 ? expected : seen));
        }
      }

      for (const one of threads) while (one.toMain.length > 0) toMain(one);
      for (const one of threads) Object.assign(one, { isHeld: false }).deliver();
      await pass();
      for (const { Store } of threads) expect(contentsOf(Store)).toEqual(expected);
      if (where === "a cluster") expect(cluster.list("PratiqueStore")[0]?.data ?? {}).toEqual(expected);
      await Promise.all([stores.close(), pass()]);
    });
    await fc.assert(property, { seed: 5, numRuns: 60 });
  },
);

test("with no cluster, one of two compare-and-sets wins, the data outlasts the threads, and another server has its own", async () => {
  const { start } = replica();
  const [one, two] = [await start(), await start()];
  const swaps = Promise.all([one.Store.compareAndSet("owner", null, "1"), two.Store.compareAndSet("owner", null, "2")]);
  await pass();
  expect([await swaps, two.Store.getItem("owner")]).toEqual([[true, false], "1"]);
  for (const thread of [one, two]) thread.end();
  await pass(1000);
  expect([contentsOf((await start()).Store), contentsOf((await replica().start()).Store)]).toEqual([
    { owner: "1" },
    {},
  ]);
});

test.each(["a cluster", "no cluster"])(
  "with %s, a thread that starts late does not repeat the module's first writes, and makes its later ones",
  async (where) => {
    const { start } = replica(where === "a cluster" ? memoryConnection().connection : undefined);
    const setUp = (Store) => {
      Store.setItem("mode", "default");
      Store.onReady(() => Store.setItemAndWait("count", "0"));
    };
    const first = await start({ setUp });
    expect(contentsOf(first.Store)).toEqual({ mode: "default", count: "0" });
    first.Store.setItem("mode", "strict");
    first.Store.setItem("count", "7");

    (await start({ setUp, isLateThread: true })).Store.setItem("later", "yes");
    await pass();
    expect(contentsOf(first.Store)).toEqual({ mode: "strict", count: "7", later: "yes" });
  },
);

test("a lost thread's writes are stored, and then the Store that nobody has open is no longer watched", async () => {
  const cluster = memoryConnection();
  const thread = await replica(cluster.connection).start();
  const recover = failWrites(cluster);
  thread.Store.setItem("last", "words");
  await pass();
  thread.end();
  await pass(60_000);
  expect(cluster.watches.size).toBe(1);
  recover();
  await pass(5000);
  expect([cluster.list("PratiqueStore")[0].data, cluster.watches.size]).toEqual([{ last: "words" }, 0]);
});

test("a thread learns why a write is late or refused, and a stop says what is lost", async () => {
  const cluster = memoryConnection();
  const { start, stores, log } = replica(cluster.connection);
  const [one, two] = [await start(), await start()];
  const halves = [one, two].map(({ Store }, i) => Store.setItemAndWait(`half ${i}`, "x".repeat(600_000)).catch(String));
  await pass();
  expect(await Promise.all(halves)).toEqual(["ok", expect.stringContaining("the Store is full")]);

  failWrites(cluster);
  const late = one.Store.setItemAndWait("a", "1").catch(({ message }) => message);
  await pass(20_000);
  expect(await late).toBe("the write was not confirmed in 15 s, and may still happen: cut off");
  await Promise.all([stores.close(), pass(10_000)]);
  expect(log.lines.at(-1)).toMatchObject({ msg: "1 writes to the Store were lost", reason: "cut off" });
});

test("an outage does not hold the writes that a later clear undoes, and those who wait for them are told", async () => {
  const cluster = memoryConnection();
  const { start, stores } = replica(cluster.connection);
  const one = await start();
  const recover = failWrites(cluster);
  const waits = [];
  for (let round = 0; round < 50; round++) {
    one.Store.clear();
    waits.push(one.Store.setItemAndWait("list", `round ${round}`));
    await pass();
  }
  const told = [];
  const place = { owner: "pratique", capability: "caps", purpose: "store" };
  stores.open({ place }, (message) => told.push(message), new AbortController().signal);
  const values = told.find(({ type }) => type === "settled").pending.flatMap(({ value }) => value ?? []);
  // The first is in the request that is being tried again.
  expect(values).toEqual(["round 0", "round 49"]);
  recover();
  await pass(5000);
  expect(new Set(await Promise.all(waits))).toEqual(new Set(["ok"]));
  expect(cluster.list("PratiqueStore")[0].data).toEqual({ list: "round 49" });
});

test("a thread cannot read a Store that has gone stale, or one that the main thread has stopped confirming", async () => {
  const cluster = memoryConnection();
  const { Store } = await replica(cluster.connection).start();
  cluster.isFresh = false;
  await pass(200);
  expect(() => Store.getItem("banned")).toThrow("the Store may be out of date");
  cluster.isFresh = true;
  await pass(200);
  expect(Store.getItem("banned")).toBeNull();
  vi.setSystemTime(Date.now() + 5000);
  expect(() => Store.getItem("banned")).toThrow("the Store may be out of date");
});

test("a policy that writes faster than the main thread reads sends a bounded number of messages, and loses nothing", async () => {
  const { start } = replica();
  const [one, two] = [await start(), await start()];
  one.isHeld = true;
  for (let i = 1; i <= 2000; i++) await Promise.resolve(one.Store.setItem("count", String(i)));
  expect(one.toMain).toHaveLength(4);
  one.isHeld = false;
  one.deliver();
  await pass();
  expect(two.Store.getItem("count")).toBe("2000");
});

import { onAbort } from "@pratique/core";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call, createRequest, pod, recordingLogger } from "../../core/src/requests.fixture.js";
import { Engine } from "./index.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);
const take = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Takes a second to prepare, and its controller another to stop. */
const slow = (name, story) => ({
  name,
  prepare: () => take(1000),
  stopped: () => void story.push(`${name} is stopped`),
  controllers: [
    {
      name,
      async run({ signal }) {
        story.push(`${name} runs`);
        await new Promise((resolve) => onAbort(signal, resolve));
        await take(1000);
        story.push(`${name} ends: ${signal.reason.name}`);
      },
    },
  ],
});

test("the first set serves while it prepares, but is not ready and runs no controller", async () => {
  const [engine, story] = [new Engine(), []];
  void engine.lead(new AbortController().signal);
  await engine.load([slow("a", story)]);
  expect([engine.validate(createRequest(pod()), call), engine.isReady, story]).toEqual([{ findings: [] }, false, []]);
  await pass(1000);
  expect([engine.isReady, story]).toEqual([true, ["a runs"]]);
});

test("a later set is swapped in once prepared, and its controllers start when the old ones have ended", async () => {
  const [engine, story] = [new Engine(), []];
  const kept = slow("kept", story);
  await engine.load([slow("old", story), kept]);
  await pass(1000);
  void engine.lead(new AbortController().signal);
  void engine.load([slow("new", story), kept]);
  await pass(999);
  expect([engine.isReady, engine.plugins[0].name]).toEqual([true, "old"]);
  await pass(5000);
  expect(story).toEqual(["old runs", "kept runs", "old ends: AbortError", "new runs", "old is stopped"]);
});

test("a later set that fails to prepare leaves the last good one serving", async () => {
  const engine = new Engine();
  await engine.load([{ name: "good" }]);
  const bad = { name: "bad", prepare: () => Promise.reject(new Error("no cache")) };
  await expect(engine.load([bad])).rejects.toThrow("the plugin bad did not prepare: no cache");
  expect([engine.isReady, engine.plugins[0].name]).toEqual([true, "good"]);
});

test("controllers run once in each term, and learn why it ended", async () => {
  const [engine, story] = [new Engine(), []];
  await engine.load([slow("a", story)]);
  await pass(1000);
  for (const reason of [new RangeError(), new TypeError()]) {
    const term = new AbortController();
    void engine.lead(term.signal).then(() => story.push("over"));
    await pass();
    term.abort(reason);
    await pass(1000);
  }
  expect(story).toEqual(["a runs", "a ends: RangeError", "over", "a runs", "a ends: TypeError", "over"]);
});

test("a controller that fails has its signal aborted, and is run again", async () => {
  const [log, signals] = [recordingLogger(), []];
  const engine = new Engine({ log });
  const run = ({ signal }) => (signals.push(signal) < 3 ? Promise.reject(new Error("not yet")) : undefined);
  await engine.load([{ name: "a", controllers: [{ name: "flaky", run }] }]);
  void engine.lead(new AbortController().signal);
  await pass(60_000);
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true, false]);
  expect(log.lines).toMatchObject([1, 2].map(() => ({ controller: "flaky", reason: "not yet" })));
});

test("hooks see every call and its verdict, and one that throws denies", async () => {
  const engine = new Engine();
  const hooks = { before: vi.fn(), after: vi.fn() };
  await engine.load([{ name: "a", hooks }]);
  const request = createRequest(pod());
  await engine.mutate(request, call);
  expect([hooks.before.mock.calls, hooks.after.mock.calls]).toEqual([
    [["mutate", request]],
    [["mutate", request, { findings: [] }]],
  ]);
  hooks.before.mockImplementation(() => JSON.parse("{"));
  expect(engine.validate(request, call).findings).toMatchObject([{ policy: "a", action: "deny", code: 500 }]);
});

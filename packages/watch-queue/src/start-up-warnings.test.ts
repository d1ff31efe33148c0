import { KubeError, silentLogger } from "@pratique/core";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { retryUntilDone, SharedInformers } from "./index.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** How many warnings `start` has logged after 4 s, and after a minute. */
async function warningsOf(start) {
  const log = { ...silentLogger, warn: vi.fn() };
  const life = new AbortController();
  onTestFinished(() => life.abort());
  start(log, life.signal);
  await vi.advanceTimersByTimeAsync(4000);
  const early = log.warn.mock.calls.length;
  await vi.advanceTimersByTimeAsync(56_000);
  return [early, log.warn.mock.calls.length];
}

test.each([
  { name: "a kind that is not served is given time to be installed", code: 404, reason: "KindNotServed", want: [0, 1] },
  { name: "a kind that is forbidden is warned of at once", code: 403, reason: "Forbidden", want: [1, 1] },
])("$name", async ({ code, reason, want }) => {
  const client = { list: () => Promise.reject(new KubeError("no", { code, reason })), request: async () => ({}) };
  const kind = { group: "example.com", version: "v1", kind: "Widget" };
  expect(await warningsOf((log, signal) => new SharedInformers({ client, log }).hold(kind, signal))).toEqual(want);
});

test.each([
  { quietMs: 5000, want: [0, 1] },
  { quietMs: undefined, want: [1, 1] },
])("a step that keeps failing is warned of once, after a quiet time of $quietMs ms", async ({ quietMs, want }) => {
  const fail = () => Promise.reject(new Error("no"));
  expect(await warningsOf((log, signal) => retryUntilDone("list", fail, { log, signal, quietMs }))).toEqual(want);
});

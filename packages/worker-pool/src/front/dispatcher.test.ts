import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Dispatcher } from "./dispatcher.js";

/** Submits one review in each turn of the event loop, at these times, and gives the sizes of the batches. */
async function batchesFor(times) {
  const now = vi.spyOn(performance, "now");
  onTestFinished(() => now.mockRestore());
  const batches = [0];
  const evaluator = {
    ...{ flows: new Map(), largeBytes: 0, hasRoomFor: () => true, isHeldBy: () => false },
    add: () => batches[0]++,
    flush: () => batches.unshift(0),
  };
  const dispatcher = new Dispatcher(1);
  dispatcher.set = { serving: [evaluator], suspensions: { failingFor: () => undefined } };
  for (const startedAt of times) {
    now.mockReturnValue(startedAt);
    dispatcher.submit({ chunks: [], size: 0, startedAt, dueAt: startedAt + 1000 });
    await nextTurn();
  }
  await nextTurn();
  return batches.toReversed().filter(Boolean);
}

test.each([
  ["reviews that come seldom go at once", [100, 200, 300], [1, 1, 1]],
  ["those that keep coming go together", [100, 100.1, 100.2, 100.3], [1, 3]],
  ["but the first waits a millisecond at most", [100, 100.1, 100.7, 101.3, 101.9], [1, 3, 1]],
])("%s", async (_, times, batches) => {
  expect(await batchesFor(times)).toEqual(batches);
});

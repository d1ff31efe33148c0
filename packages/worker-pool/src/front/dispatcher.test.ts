import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Dispatcher } from "./dispatcher.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** One evaluator, and a caller whose reviews have so far taken `reviewMs` each. */
function pool(reviewMs = 0.05) {
  const batches = [];
  let filling = 0;
  const evaluator = {
    ...{ flows: new Map(), largeBytes: 0, batchOutSize: 0, isHeldBy: () => false },
    hasRoomFor: () => evaluator.batchOutSize === 0,
    add({ flow }) {
      filling++;
      for (let i = 0; i < 100; i++) flow.charge(reviewMs);
    },
    flush() {
      if (filling > 0) batches.push((evaluator.batchOutSize = filling));
      filling = 0;
    },
  };
  const dispatcher = new Dispatcher(1);
  dispatcher.set = { serving: [evaluator], suspensions: { failingFor: () => undefined } };

  /** Each comes in a turn of the event loop of its own, and no time passes. */
  function submit(count = 1, username = "ada") {
    const chunks = [Buffer.from(JSON.stringify({ userInfo: { username } }))];
    for (let i = 0; i < count; i++) {
      dispatcher.submit({ chunks, size: 0, startedAt: 0, dueAt: 1000 });
      vi.advanceTimersByTime(0);
    }
  }
  function answer() {
    evaluator.batchOutSize = 0;
    dispatcher.freed();
    vi.advanceTimersByTime(0);
  }
  /** Has so many under way at once, and answers them all. */
  function burst(count) {
    submit(count);
    vi.advanceTimersByTime(1);
    while (evaluator.batchOutSize > 0) answer();
    batches.length = 0;
  }
  return { batches, submit, answer, burst };
}

test("a caller that sends one review at a time never waits", () => {
  const { batches, submit, answer } = pool();
  for (let i = 1; i <= 3; i++) {
    submit();
    expect(batches).toHaveLength(i);
    answer();
  }
});

test("as many as were under way at once go together, as soon as they have come", () => {
  const { batches, submit, answer } = pool();
  submit(4);
  answer();
  expect(batches).toEqual([1]);
  submit();
  answer();
  submit(4);
  expect(batches).toEqual([1, 4, 4]);
});

test("when the others stay away, the first waits a millisecond, and the next does not wait", () => {
  const { batches, submit, answer, burst } = pool();
  burst(4);
  submit();
  expect(batches).toEqual([]);
  vi.advanceTimersByTime(1);
  answer();
  submit();
  expect(batches).toEqual([1, 1]);
});

test("no more than eight are waited for", () => {
  const { batches, submit, burst } = pool();
  burst(50);
  submit(8);
  expect(batches).toEqual([8]);
});

test("a new caller's review does not wait, and neither does a slow one", () => {
  const quick = pool();
  quick.burst(4);
  quick.submit(1, "grace");
  const slow = pool(5);
  slow.burst(4);
  slow.submit();
  expect([quick.batches, slow.batches]).toEqual([[1], [1]]);
});

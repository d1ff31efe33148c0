import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { ReviewBatch } from "./review-batch.js";

function start() {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const batch = new ReviewBatch();
  const events = [];
  const add = (name, takesMs = 0) =>
    batch.add(() => {
      events.push(`run ${name}`);
      now += takesMs;
      batch.reply(() => events.push(`send ${name}`));
    });
  return { batch, events, add };
}

test("reviews of one turn are run before any is answered, and a later reply is not held", async () => {
  const { batch, events, add } = start();
  add("a");
  add("b");
  await nextTurn();
  batch.reply(() => events.push("send late"));
  expect(events).toEqual(["run a", "run b", "send a", "send b", "send late"]);
});

test("a reply waits for one slow review at most", async () => {
  const { events, add } = start();
  add("a");
  add("b", 50);
  add("c", 50);
  await nextTurn();
  expect(events).toEqual(["run a", "run b", "send a", "send b", "run c", "send c"]);
});

test("a full batch is run at once, and each review once", async () => {
  const { events, add } = start();
  for (let i = 0; i < 17; i++) add(i);
  expect(events).toHaveLength(2 * 16);
  await nextTurn();
  expect(events.slice(2 * 16)).toEqual(["run 16", "send 16"]);
});

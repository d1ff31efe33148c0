import fc from "fast-check";
import { expect, test } from "vitest";
import { Contents } from "./contents.js";
import { plan } from "./store-cache.js";
import { WriteQueue } from "./write-queue.js";

test("whichever writes are replaced, each ends as it would have if all were made in order", () => {
  const key = fc.constantFrom("a", "b");
  const value = fc.constantFrom(null, "1", "2");
  const edit = fc.oneof(fc.constant("clear"), fc.record({ key, value }), fc.record({ key, value, expected: value }));
  const property = fc.property(fc.array(edit, { maxLength: 12 }), (edits) => {
    const stored = new Contents([["a", "1"]]);
    const [queue, model, told] = [new WriteQueue(), stored.copy(), []];
    edits.forEach((one, i) => queue.add(one).waiters.add((outcome) => (told[i] = outcome)));
    const { contents, outcomes } = plan(stored, queue.drain());
    for (const [{ waiters }, outcome] of outcomes) for (const tell of waiters) tell(outcome);
    expect(told).toEqual(edits.map((one) => model.apply(one)));
    expect(contents.entries).toEqual(model.entries);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

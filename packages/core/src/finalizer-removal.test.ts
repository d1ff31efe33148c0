import { expect, test } from "vitest";
import { onlyRemovesFinalizers } from "./index.js";
import { pod, updateRequest } from "./requests.fixture.js";

const stored = { deletionTimestamp: "2025-01-01T00:00:00Z", resourceVersion: "7", finalizers: ["a", "b"] };

test.each([
  { name: "one of them going", change: { finalizers: ["b"] }, want: true },
  { name: "a list that is written as null", change: { finalizers: null }, want: true },
  { name: "the server's own fields changing too", change: { finalizers: [], resourceVersion: "8" }, want: true },
  { name: "no change", change: {}, want: false },
  { name: "two giving way to another", change: { finalizers: ["c"] }, want: false },
  { name: "a label that comes with it", change: { finalizers: [], labels: { a: "b" } }, want: false },
])("onlyRemovesFinalizers is $want for $name", ({ change, want }) => {
  expect(onlyRemovesFinalizers(updateRequest(pod(stored), pod({ ...stored, ...change })))).toBe(want);
});

test("an object that is not being deleted gets no such pass", () => {
  expect(onlyRemovesFinalizers(updateRequest(pod({ finalizers: ["a"] }), pod()))).toBe(false);
});

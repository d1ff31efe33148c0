import fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { expect, test } from "vitest";
import { diff } from "./patch.js";

// Few keys and values, so that two objects have much in common.
const key = fc.constantFrom("a", "b", "0", "x/y", "~", "constructor", "toString", "__proto__");
const { members } = fc.letrec((tie) => ({
  value: fc.oneof({ depthSize: "small" }, fc.constantFrom(null, 0, 1, "", "a", true), tie("items"), tie("members")),
  items: fc.array(tie("value"), { maxLength: 12 }),
  members: fc.array(fc.tuple(key, tie("value")), { maxLength: 5 }).map(Object.fromEntries),
}));

test("the patch has the operations that fast-json-patch gives for the whole objects", () => {
  const inOrder = (patch) => patch.map((operation) => JSON.stringify(operation)).sort();
  const property = fc.property(members, members, (before, after) => {
    expect(inOrder(diff(before, after))).toEqual(inOrder(jsonPatch.compare(before, after)));
    expect(diff(before, structuredClone(before))).toEqual([]);
  });
  fc.assert(property, { seed: 9, numRuns: 1500 });
});

test.each([
  { name: "a list that loses its tail", before: [...Array(12).keys()], after: [0], want: [0] },
  { name: "a list that grows", before: [0], after: [...Array(12).keys()], want: [...Array(12).keys()] },
  { name: "an undefined item, which JSON writes as null", before: [0], after: [0, undefined, 2], want: [0, null, 2] },
  { name: "an undefined member", before: { a: 1, b: 2 }, after: { a: undefined, b: 2, c: undefined }, want: { b: 2 } },
])("the operations for $name apply in their order", ({ before, after, want }) => {
  const patch = diff({ value: before }, { value: after });
  expect(jsonPatch.applyPatch({ value: before }, patch, true, false).newDocument).toEqual({ value: want });
});

test("a list in which very many items have changed is replaced whole", () => {
  const [before, after] = [{}, { size: 1 }].map((item) => Array(10_001).fill(item));
  expect(diff({ lists: [before] }, { lists: [after] })).toEqual([{ op: "replace", path: "/lists/0", value: after }]);
});

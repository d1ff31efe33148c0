import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  ["[].min()", "! min called on empty list", 0],
  ["[].sum()", "0", 0],
  ["dyn([]).sum()", "0", 0],
  ["[1.5].sum()", "1.500000", 1],
  ["dyn([1, 2]).max()", "2", 2],
  ["[dyn(1), dyn(2.5)].sum()", "! no such overload", 2],
  ["[dyn(1), dyn(2.5)].max()", "2.500000", 2],
  ["[dyn(1), dyn('a')].isSorted()", "true", 1],
  ["dyn([[1]]).min()", "! no such overload: min(list)", 1],
  ["[9223372036854775807, 1].sum()", "! integer overflow", 2],
  ["object.metadata.finalizers.isSorted()", "true", 4],
  ["object.metadata.finalizers.indexOf('a.b/c')", "0", 4],
  ["object.data.s.indexOf(object.data.n)", "-1", 8],
  ["[[1], [2]].lastIndexOf([2])", "1", 2],
  ["sets.equivalent([1, 1], [1])", "true", 5],
  ["sets.contains([dyn(1)], [dyn(1.0)])", "true", 2],
  ["sets.intersects(object.data, [1])", "! no such overload: sets.intersects(map, list)", 6],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});

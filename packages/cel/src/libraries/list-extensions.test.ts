import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

test.each([
  ["[1, 2, 3, 4].slice(1, 3)", "[2, 3]", 13],
  ["[1].slice(-1, 1)", "! cannot slice(-1, 1), negative indexes not supported", 12],
  ["[1].slice(1, 0)", "! cannot slice(1, 0), start index must be less than or equal to end index", 12],
  ["[1].slice(0, 2)", "! cannot slice(0, 2), list is length 1", 12],
  ["[[1], [2, 3]].flatten()", "[1, 2, 3]", 13],
  ["[[[1]], [[2], [3]]].flatten(2)", "[1, 2, 3]", 15],
  ["[[1]].flatten(-1)", "! level must be non-negative", 11],
  ["[3, 1, 2].sort()", "[1, 2, 3]", 29],
  ["['b', 'c', 'a', 'd'].sort()", '["a", "b", "c", "d"]', 44],
  ["[dyn(1), dyn(2.0)].sort()", "! list elements must have the same type", 1],
  ["[dyn([1])].sort()", "! list elements must be comparable", 1],
  ["['ccc', 'a', 'bb'].sortBy(s, size(s))", '["a", "bb", "ccc"]', 74],
  ["[1, 2].reverse()", "[2, 1]", 13],
  ["[1, 2, 1].distinct()", "[1, 2]", 29],
  ["lists.range(3)", "[0, 1, 2]", 14],
  ["lists.range(-1)", "[]", 11],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});

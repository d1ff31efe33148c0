import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  ["[1,2].transformMapEntry(i, v, {'a': v})", "! insert failed: key a already exists", 67],
  ["[1,2].transformMap(i, v, v > 1, v)", "{1:2}", 9],
  ["[1,0,2].transformMap(i, v, 1/v)", "! division by zero", 12],
  ["[1,0,2].transformMapEntry(i, v, {i: 1/v})", "! division by zero", 106],
  ["[1,2].transformMapEntry(i, v, dyn(1))", "! no such overload: cel.@mapInsert(map, int)", 5],
  ["[1,0,2].map(v, 1/v)", "! division by zero", 43],
  ["[1,0,2].map(v, 1)", "[1, 1, 1]", 7],
  ["[1,0,2].filter(v, 1/v > 0)", "! division by zero", 23],
  ["[1,0,1].exists_one(v, 1/v > 0)", "! division by zero", 15],
  ["[1,2].all(v, dyn(v))", "! no such overload", 11],
  ["[1].existsOne(v, true)", "1:14: undeclared reference to 'existsOne' (in container '')"],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});

import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  ["has((true ? object : oldObject).a)", "false", 0],
  ["(true ? object : oldObject).kind", '"ConfigMap"', 1],
  ["has(object.?a.b)", "false", 0],
  ["object.?a.b.c.orValue(1)", "1", 1],
  ["object.?data.s.?x.hasValue()", "false", 4],
  ["object.?data['s'].value()", '"héllo wörld 😀 long"', 4],
  ["object.?data[?object.nope]", "! no such key: nope", 3],
  ["optional.of(object).data.s.value()", '"héllo wörld 😀 long"', 6],
  ["{'a': optional.of({'b': 1})}.a.b", "! no such key: b", 34],
  ["[optional.of(quantity('1'))].all(o, o.hasValue())", "true", 18],
  ["[optional.of(ip('::1'))].all(o, o.hasValue())", "true", 18],
  ["[optional.of(null)].map(o, o.value())", "[null]", 26],
  ["optional.of(optional.of(1)).optMap(o, o.value()).value()", "1", 10],
  ["object.kind.orValue(1)", '"ConfigMap"', 2],
  ["object.kind.hasValue()", "! no such overload: hasValue(string)", 3],
  ["optional.none().value()", "! optional.none() dereference", 2],
  ["optional.ofNonZeroValue(timestamp(0)).hasValue()", "true", 2],
  ["optional.ofNonZeroValue(0.0).hasValue()", "false", 2],
  ["optional.ofNonZeroValue({}).hasValue()", "false", 2],
  ["optional.ofNonZeroValue(null).hasValue()", "false", 2],
  ["optional.of(1).optMap(x, 2).value()", "2", 4],
  ["[?object.?a, ?object.?kind]", '["ConfigMap"]', 13],
  ["{?'a': optional.none()}", "{}", 31],
  ["[optional.of(1), optional.none()].unwrapOpt()", "[1]", 13],
  ["object.metadata.finalizers.first().value()", '"a.b/c"', 5],
  ["has(object.?data.zz)", "false", 1],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});

import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  ["object.kind.a", "! no such key: a", 3],
  ["oldObject.a", "! no such key: a", 2],
  ["has(oldObject.a)", "false", 1],
  ["has(object.kind.a)", "false", 2],
  ["has(object.metadata.finalizers.a)", "! unsupported index type 'string' in list", 3],
  ["object.metadata.finalizers.a", "! unsupported index type 'string' in list", 4],
  ["object.metadata.finalizers.?a", "! unsupported index type 'string' in list", 3],
  ["object.metadata.finalizers[2]", "! index out of bounds: 2", 4],
  ["object.metadata.finalizers[-1]", "! index out of bounds: -1", 4],
  ["object.metadata.finalizers[1.0]", '"a.b/defghijklmnop"', 4],
  ["object.metadata.finalizers[1.5]", "! unsupported index value 1.5 in list", 4],
  ["object.metadata.finalizers[1u]", '"a.b/defghijklmnop"', 4],
  ["object.metadata.finalizers[true]", "! unsupported index type 'bool' in list", 4],
  ["object.data[1]", "! no such key: 1", 3],
  ["object.data[oldObject]", "! invalid qualifier type: <nil>", 3],
  ["object.data[object.data]", "! invalid qualifier type: map[string]interface {}", 4],
  ["object.data[object.metadata.finalizers]", "! invalid qualifier type: []interface {}", 5],
  ["object.kind[0]", "! no such key: 0", 3],
  ["object.kind.all(x, true)", "! got 'types.String', expected iterable type", 2],
  ["oldObject.all(x, true)", "! got 'types.Null', expected iterable type", 1],
  ["oldObject.all(k, v, true)", "! unsupported comprehension range type: types.Null", 1],
  ["object.constructor", "! no such key: constructor", 2],
  ["has(object.toString)", "false", 1],
  ["{1: 2, 1: 3}", "{1:3}", 0],
  ["{1: 2}[dyn(1u)]", "2", 2],
  ["{1.0: 2}[dyn(1)]", "! no such key: 1", 2],
  ["{1: 2} == dyn({1u: 2.0})", "true", 1],
  ["{[1]: 2}.size()", "1", 1],
  ["object.data in ['a']", "false", 2],
  ["dyn(1.0) in [1]", "true", 0],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});

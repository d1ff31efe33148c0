import { expect, test } from "vitest";
import { environment } from "../evaluation.fixture.js";
import { JSON_PATCH, listOf, misnamedInitializers, mutationLibrary, OBJECT, toJson } from "../index.js";

const mutating = environment.extend(mutationLibrary);
const run = (source, resultType) =>
  mutating.compile(source, { resultTypes: [resultType] }).evaluate({ object: { n: 1 } });

test("an apply configuration becomes JSON", () => {
  const { value, cost } = run(
    "Object{spec: Object.spec{replicas: object.n, ?paused: object.?paused, ratio: 2.0, key: b'a'}}",
    OBJECT,
  );
  expect(toJson(value)).toEqual({ spec: { replicas: 1, ratio: 2, key: "YQ==" } });
  expect(misnamedInitializers(value)).toEqual([]);
  expect(cost).toBe(83);
});

test("a patch keeps a null value, and leaves out what was not given", () => {
  const { value } = run(
    "[JSONPatch{op: 'add', path: '/a/' + jsonpatch.escapeKey('x/~y'), value: null}]",
    listOf(JSON_PATCH),
  );
  expect(toJson(value)).toStrictEqual([{ op: "add", path: "/a/x~1~0y", value: null }]);
});

test.each([
  ["Object{spec: Object.spec{ports: [Object.spec.port{}]}}", OBJECT],
  ["[JSONPatch{op: 'add', path: '/spec', value: Object.spec{ports: [Object.spec.port{}]}}]", listOf(JSON_PATCH)],
])("finds the initialiser in the wrong field of %s", (source, type) => {
  expect(misnamedInitializers(run(source, type).value)).toEqual([
    'unexpected type name "Object.spec.port", expected "Object.spec.ports", which matches field name path from root Object type',
  ]);
});

test.each([
  ["JSONPatch{op: 1}", "expected type of field 'op' is 'string' but provided type is 'int'"],
  ["JSONPatch{nope: 1}", "undefined field 'nope'"],
  ["Object.spec{}", "must evaluate to Object but got Object.spec"],
])("refuses %s", (source, message) => {
  expect(() => run(source, OBJECT)).toThrow(message);
});

test("there are no initialisers without the library", () => {
  expect(() => environment.compile("Object{}")).toThrow("undeclared reference to 'Object'");
});

test.each([
  ["Object{a: {1: 2}}", "map key 1 is of type int, not string"],
  ["Object{a: 0.0 / 0.0}", "NaN has no JSON form"],
  ["Object{a: optional.none()}", "optional.none() dereference"],
])("%s has no JSON form", (source, message) => {
  expect(() => toJson(run(source, OBJECT).value)).toThrow(message);
});

import { expect, test } from "vitest";
import { environment, evaluate } from "./evaluation.fixture.js";
import {
  BOOL,
  DYN,
  ErrorValue,
  INT,
  kubernetesEnvironment,
  LazyObject,
  method,
  NULL,
  objectType,
  STRING,
  walk,
} from "./index.js";

test("the README's example", () => {
  const program = kubernetesEnvironment({ version: "1.34" })
    .extend({ variables: { object: DYN } })
    .compile("object.spec.containers.all(c, !c.image.endsWith(':latest'))", { resultTypes: [BOOL] });
  expect(program.evaluate({ object: { spec: { containers: [{ image: "nginx:1.27" }] } } })).toEqual({
    value: true,
    cost: 11,
  });
  expect(program.evaluate({ object: {} })).toEqual({ error: "no such key: spec", cancelled: false, cost: 2 });
});

test("the README's library", () => {
  const count = method(
    "count",
    [STRING, STRING],
    INT,
    (text, part) => (part === "" ? new ErrorValue("nothing to count") : text.split(part).length - 1),
    {
      cost: ([text]) => (typeof text === "string" ? text.length : 1),
      estimate: (text) => ({ cost: text.size }),
    },
  );
  const extended = kubernetesEnvironment().extend({ overloads: [count] });
  const program = extended.compile("'banana'.count('a')");
  expect(program.evaluate()).toEqual({ value: 3, cost: 6 });
  expect(program.estimateCost()).toEqual({ min: 6n, max: 6n });
  expect(extended.compile("'a'.count(dyn(1))").evaluate().error).toBe("no such overload: count(string, int)");
  expect(() => kubernetesEnvironment().compile("'a'.count('a')")).toThrow("undeclared reference to 'count'");
});

test.each([
  [28, "[1][?0]"],
  [28, "1 < 2.0"],
  [28, "quantity('1')"],
  [29, "sets.contains([1], [1])"],
  [29, "'%d'.format([1])"],
  [30, "ip('::1')"],
  [31, "format.uri()"],
  [31, "self.namespace"],
  [32, "[1].all(i, v, true)"],
  [33, "semver('1.0.0')"],
  [34, "[1].sort()"],
])("1.%i runs %s if it is stored, but takes it as new only a version later", (minor, source) => {
  const variables = { self: objectType("Self", { __namespace__: STRING }) };
  const compile = (options) => () => kubernetesEnvironment(options).extend({ variables }).compile(source);
  expect(compile({ version: `1.${minor}` })).toThrow("ERROR");
  expect(compile({ version: `1.${minor}`, stored: true })).not.toThrow();
  expect(compile({ version: `v1.${minor + 1}.2-eks` })).not.toThrow();
});

test.each(["", "34", "2.1", "1.x"])("%j is not a version", (version) => {
  expect(() => kubernetesEnvironment({ version })).toThrow("is not a Kubernetes version");
});

test("an error shows its line, with a caret that allows for wide characters", () => {
  expect(() => environment.compile("true &&\n\t'é😀' == nope")).toThrow(
    "ERROR: <input>:2:10: undeclared reference to 'nope' (in container '')\n |  'é😀' == nope\n | ..．．.....^",
  );
});

test.each([
  ["1 +", [BOOL], "syntax", "Syntax error"],
  ["object.a", [BOOL], "result", "must evaluate to bool but got dyn"],
  ["1", [STRING, NULL], "result", "must evaluate to one of [string null_type] but got int"],
  ["true || int('x') > 0", [BOOL], "program", "type conversion error from 'string' to 'int'"],
  ["[?object.a] == []", [BOOL], "check", "expected type 'optional_type(dyn)' but found 'dyn'"],
])("%s fails for its %s", (source, resultTypes, stage, message) => {
  expect(() => environment.compile(source, { resultTypes })).toThrow(
    expect.objectContaining({ stage, message: expect.stringContaining(message) }),
  );
});

test("the cost limit is inclusive, and no operator absorbs it", () => {
  const source = "[1, 2, 3].all(i, i > 0) || true";
  expect(evaluate(source, { costLimit: 16 })).toEqual({ value: true, cost: 16 });
  expect(evaluate(source, { costLimit: 15 })).toMatchObject({
    error: "operation cancelled: actual cost limit exceeded",
    cancelled: true,
  });
});

test("JSON integers keep all 64 bits, and other numbers are doubles", () => {
  const program = environment.compile("[dyn(object[0] + 1), dyn(object.map(n, type(n) == int))]");
  expect(program.evaluate({ object: [2n ** 53n + 1n, 7, 0.5, 1e30, 2n ** 63n] }).value).toEqual([
    2n ** 53n + 2n,
    [true, true, false, false, false],
  ]);
});

test("keys that JavaScript objects inherit are ordinary keys", () => {
  const program = environment.compile(
    "[object.__proto__, {'__proto__': object.a}.__proto__, object.?constructor.orValue(3)]",
  );
  expect(program.evaluate({ object: JSON.parse('{"__proto__": 1, "a": 2}') }).value).toEqual([1, 2, 3]);
});

test("a lazy field is computed once, and only if it is read", () => {
  const type = objectType("Variables", { a: INT, b: INT, broken: INT });
  const computed = [];
  const variables = new LazyObject(type, ["a", "b", "broken"], (name) =>
    computed.push(name) && name === "broken" ? new ErrorValue("it broke") : 2,
  );
  const run = (source) =>
    environment
      .extend({ variables: { variables: type } })
      .compile(source)
      .evaluate({ variables });
  expect(run("variables.a + variables.a").value).toBe(4);
  expect(run("variables.broken").error).toBe("it broke");
  expect(computed).toEqual(["a", "broken"]);
});

test("a variable that is declared but not given is an error", () => {
  expect(environment.compile("object.a").evaluate().error).toBe("no such attribute(s): object");
});

test("the tree knows its place in the source, and an observer is told each part's value", () => {
  const source = "object.data.n == '13' || size(object.kind) < 2";
  const calls = [];
  walk(environment.parse(source), (node) => node.kind !== "call" || calls.push([node.name, node.at]));
  expect(calls).toEqual([
    ["_||_", 22],
    ["_==_", 14],
    ["_<_", 43],
    ["size", 29],
  ]);

  const seen = {};
  const observe = ({ start, end }, outcome) => (seen[source.slice(start, end)] = outcome);
  expect(evaluate(source, { observe })).toEqual(evaluate(source));
  expect(seen).toMatchObject({ "object.data.n": "12", "size(object.kind)": 9, [source]: false });
});

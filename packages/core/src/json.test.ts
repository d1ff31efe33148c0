import fc from "fast-check";
import { expect, test } from "vitest";
import {
  cloneJson,
  freezeJson,
  jsonEqual,
  mapJsonLeaves,
  NestingError,
  parseJson,
  setOwn,
  stringifyJson,
} from "./index.js";

test.each([
  '{"n":9007199254740993,"list":[-9223372036854775808,1.5,9007199254740991]}',
  '{"text":"9007199254740993 \\" 9007199254740993\\\\","n":18446744073709551615}',
  '{"__proto__":{"n":9007199254740993},"constructor":1,"toJSON":"x"}',
  "9007199254740993",
  "[1e+300,9007199254740993]",
])("%s survives parsing, copying and writing", (text) => {
  expect(stringifyJson(cloneJson(parseJson(text)))).toBe(text);
});

test("only integers that a number would round become bigints", () => {
  expect(parseJson("[9007199254740991, 9007199254740992, 1e20, 9007199254740993.5]")).toEqual([
    9007199254740991,
    9007199254740992n,
    1e20,
    9007199254740994,
  ]);
});

test("any JSON with a big integer beside it comes back whole", () => {
  fc.assert(
    fc.property(fc.json(), fc.bigInt({ min: 2n ** 53n, max: 2n ** 64n }), (json, big) => {
      const text = `[${json},${big}]`;
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([257, 100_000])("nesting of %i levels is refused", (depth) => {
  expect(() => parseJson("[".repeat(depth) + "]".repeat(depth))).toThrow(NestingError);
});

test("256 levels pass, and brackets in a long string do not count", () => {
  const text = `${"[".repeat(256)}"\\"${"[".repeat(100_000)}"${"]".repeat(256)}`;
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test("a copy of a frozen value is writable, and shares nothing with it", () => {
  const original = freezeJson(parseJson('{"a":[{"b":1}],"__proto__":{"c":2}}'));
  const copy = cloneJson(original);
  copy.a[0].b = 2;
  copy.__proto__.c = 3;
  expect(stringifyJson(original)).toBe('{"a":[{"b":1}],"__proto__":{"c":2}}');
  expect(() => (original.a[0].b = 2)).toThrow(TypeError);
});

test("setOwn writes __proto__ as a key", () => {
  const labels = {};
  setOwn(labels, "__proto__", "x");
  expect(JSON.stringify(labels)).toBe('{"__proto__":"x"}');
});

test.each([
  [{ a: 1, b: [2] }, { b: [2], a: 1 }, true],
  [{ a: 1 }, { a: 1, b: 2 }, false],
  [{ a: null }, { b: null }, false],
  [[], {}, false],
  [[1, 2], [2, 1], false],
])("jsonEqual(%j, %j) is %s", (left, right, equal) => {
  expect([jsonEqual(left, right), jsonEqual(right, left)]).toEqual([equal, equal]);
});

test("changing a leaf copies only what leads to it", () => {
  const given = freezeJson(parseJson('{"same":[{"a":"x"}],"__proto__":[{},1]}'));
  const mapped = mapJsonLeaves(given, (leaf) => (leaf === 1 ? 2 : leaf));
  expect(stringifyJson(mapped)).toBe('{"same":[{"a":"x"}],"__proto__":[{},2]}');
  expect(mapped.same).toBe(given.same);
});

test("a long text keeps its big integers, and is held to the same syntax", () => {
  const long = (json) => `[${json},"${"x".repeat(70_000)}"]`;
  expect(parseJson(long('[-9007199254740993,"9007199254740993"]'))[0]).toEqual([
    -9007199254740993n,
    "9007199254740993",
  ]);
  for (const json of ["{9007199254740993 :1}", "09007199254740993"])
    expect(() => parseJson(long(json))).toThrow(SyntaxError);
});

test("copies keep numbered keys, and gain none", () => {
  const numbered = { 7: 1, 1000: { 2147483648: 2, 2147483649: 3 }, "-1": 4, a: 5 };
  expect(stringifyJson(cloneJson(numbered))).toBe(JSON.stringify(numbered));
  const text = '{"7":9223372036854775807,"2147483648":2,"2147483649":3}';
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test("writing an index of a list leaves its length alone", () => {
  const list = ["a"];
  setOwn(list, "0", "b");
  expect(list.length).toBe(1);
});

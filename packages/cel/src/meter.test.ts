import fc from "fast-check";
import { expect, test } from "vitest";
import { environment, evaluate } from "./evaluation.fixture.js";
import { CompileError, toJson } from "./index.js";

const TEXT = `['a']${".map(a, a + a)".repeat(20)}[0]`;
const TREE = `[dyn(${TEXT})]${".map(a, dyn([a, a]))".repeat(60)}`;
const long = "a".repeat(1_000_000);

test.each([
  ["doubling a list", `[[1]]${".map(a, a + a)".repeat(60)}`],
  ["doubling a string", `[object]${".map(a, dyn(a + a))".repeat(60)}`],
  ["comparing vast trees", `${TREE} == ${TREE}`],
  ["formatting a vast tree", `'%s'.format([${TREE}])`],
  ["a vast range", "lists.range(1000000000000)"],
  ["a vast replacement", "object.replace('a', object)"],
  ["a vast width", "'%.999999999e'.format([1.5])"],
  ["a pattern with many states", "object.matches('a[ab]{999}c')"],
  ["measuring a long string over and over", "lists.range(10000).all(i, size(object) > 0)"],
])("%s is cancelled, whatever the cost limit", (_name, source) => {
  const result = environment
    .compile(`size([${source}]) == 0 || true`)
    .evaluate({ object: long }, { costLimit: Infinity });
  expect(result).toMatchObject({ error: "operation cancelled: work limit exceeded", cancelled: true });
  expect(evaluate("1 + 1").value).toBe(2);
});

test("a vast result is not converted", () => {
  expect(() => toJson(evaluate(TREE).value)).toThrow("too large");
});

test("a pattern that would backtrack does not", () => {
  expect(environment.compile("object.matches('^(a+)+$')").evaluate({ object: `${"a".repeat(5000)}!` }).value).toBe(
    false,
  );
});

test.each([
  ["100,001 code points", `'${"😀".repeat(99_999)}'`, "size: 100001, limit 100000"],
  ["250 parentheses", `${"(".repeat(250)}1${")".repeat(250)}`, "expression recursion limit exceeded: 250"],
  ["251 additions", `1${" + 1".repeat(251)}`, "max recursion depth exceeded"],
  ["251 selections", `object${".a".repeat(251)}`, "max recursion depth exceeded"],
  ["a type that doubles", `[1]${".map(a, {a: a})".repeat(60)}`, "too complex"],
  ["a macro that doubles", `optional.of(1)${".optMap(a, a)".repeat(60)}`, "too complex"],
])(
  "refuses %s",
  (_name, source, message) => {
    expect(() => environment.compile(source)).toThrow(message);
  },
  30_000,
);

test.each([
  `${"(".repeat(249)}true${")".repeat(249)}`,
  `0${" + 1".repeat(249)} == 249`,
  `true${" && true".repeat(1000)}`,
])("accepts what is within the limits (%#)", (source) => {
  expect(evaluate(source).value).toBe(true);
});

test("any run of tokens is refused or evaluated, and nothing else is thrown", () => {
  const token = fc.constantFrom(
    ..."( ) [ ] { } . ? : , ! - + == in && 1 2.5 1u 'a' b'a' ' \\ null object x .data .all(x, .size() has( dyn( string( é".split(
      " ",
    ),
  );
  fc.assert(
    fc.property(fc.array(token, { maxLength: 6 }), (tokens) => {
      try {
        expect(evaluate(tokens.join("")).cost).toBeGreaterThanOrEqual(0);
      } catch (error) {
        expect(error).toBeInstanceOf(CompileError);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
}, 30_000);

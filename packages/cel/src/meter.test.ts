import fc from "fast-check";
import { expect, test } from "vitest";
import { environment, evaluate } from "./evaluation.fixture.js";
import { CompileError, compileRegex, schemaValue, toJson, WorkMeter } from "./index.js";

const TEXT = `['a']${".map(a, a + a)".repeat(20)}[0]`;
const TREE = `[dyn(${TEXT})]${".map(a, dyn([a, a]))".repeat(60)}`;
const long = "a".repeat(1_000_000);

const CANCELLED = { error: "operation cancelled: work limit exceeded", cancelled: true };

/** With a hundredth of a meter, so that it ends soon. */
function evaluateBriefly(source, object) {
  const meter = new WorkMeter();
  meter.stepsLeft /= 100;
  return environment.compile(source).evaluate({ object }, { costLimit: Infinity, meter });
}

test.each([
  ["doubling a string", `[object]${".map(a, dyn(a + a))".repeat(60)}`],
  ["a vast range", "lists.range(1000000000000)"],
  ["a vast replacement", "object.replace('a', object)"],
  ["a vast width", "'%.999999999e'.format([1.5])"],
  ["measuring a long string over and over", "lists.range(10000).all(i, size(object) > 0)"],
  ["a pattern that is vast when written out", "''.matches(object.substring(0, 1000).replace('a', 'a{999}'))"],
  ["a pattern with vast tables", "''.matches(object.substring(0, 20).replace('a', r'\\pL{999}'))"],
  ["ignoring case in vast ranges", "''.matches('(?i)' + object.substring(0, 30).replace('a', '[Ā-𞥃]'))"],
])("%s is cancelled, whatever the cost limit", (_name, source) => {
  const program = environment.compile(`size([${source}]) == 0 || true`);
  expect(program.evaluate({ object: long }, { costLimit: Infinity })).toMatchObject(CANCELLED);
  expect(evaluate("1 + 1").value).toBe(2);
});

const TREE_OF_ONES = `[dyn(1)]${".map(a, dyn([a, a]))".repeat(60)}`;
const repeated = (times, source) => `lists.range(${times}).all(i, size([${source}]) == 1)`;

test.each([
  ["doubling a list", `[[1]]${".map(a, a + a)".repeat(60)}`],
  ["comparing vast trees", `${TREE_OF_ONES} == ${TREE_OF_ONES}`],
  ["formatting a vast tree", `'%s'.format([${TREE_OF_ONES}])`],
  ["a long body that costs nothing", repeated(1000, `true${" && true".repeat(1000)}`)],
  ["changing the case of text that is not ASCII", "object.lowerAscii()", "éA".repeat(100_000)],
  ["trimming", "object.trim()", " ".repeat(200_000)],
  ["quoting", "strings.quote(object)", "\n".repeat(100_000)],
  ["escaping a path", "url('/' + object)", "é".repeat(50_000)],
  ["sorting empty strings", repeated(100, "object.isSorted()"), Array(1000).fill("")],
  ["writing long numbers", repeated(100, "'%f'.format([1e308])")],
  ["reading vast quantities", repeated(100, "isQuantity(object)"), "1.0000000000000000001e9999"],
  ["adding vast quantities", repeated(100, "quantity('1e9999').add(1)")],
  ["reading addresses", repeated(5000, "ip(object)"), "1::1"],
  ["reading times", repeated(5000, "timestamp(object)"), "2020-01-01T00:00:00Z"],
  [
    "comparing fields that a schema does not know",
    repeated(100, "object == object"),
    schemaValue({ free: Array(10_000).fill(0) }, { type: "object", properties: {} }),
  ],
  [
    "comparing sets of long items",
    repeated(100, "object == object"),
    schemaValue([["a".repeat(10_000)]], { type: "array", items: { type: "array" }, "x-kubernetes-list-type": "set" }),
  ],
])("%s is metered", (_name, source, object = null) => {
  expect(evaluateBriefly(source, object)).toMatchObject(CANCELLED);
});

// Left to finish, each of these would take minutes.
test.each([
  ["one search", "object.find('[ab]{0,999}[cd]')", long.repeat(3)],
  ["many short searches", repeated(100_000, "object.findAll('[ab]*[cd]|a')"), "a".repeat(900)],
])("%s can be stopped half way", (_name, source, object) => {
  expect(evaluateBriefly(source, object)).toMatchObject(CANCELLED);
});

test("a search whose worst case is beyond the limit is let run", () => {
  const program = environment.compile("object.findAll('b[a-z]{1,253}') == ['bc'] && object.matches('b[a-z]{1,253}$')");
  expect(program.evaluate({ object: `${long}😀bc` }, { costLimit: Infinity }).value).toBe(true);
});

const numbered = (length, make) => Array.from({ length }, (_, i) => make(i));

test.each([
  ["many patterns", numbered(40, (i) => `^(AWS|GCP|AZURE)_SECRET_${i}_[A-Z0-9_]+_(KEY|TOKEN)$`)],
  ["one long pattern", [numbered(400, (i) => `^${i}_FORBIDDEN_VARIABLE$`).join("|")]],
])("%s from the data can be tried on a Pod's worth of names", (_, patterns) => {
  const program = environment.compile("object.names.all(name, !object.patterns.exists(p, name.matches(p)))");
  expect(program.evaluate({ object: { patterns, names: numbered(80, (i) => `SETTING_${i}`) } })).toMatchObject({
    value: true,
  });
});

test("a vast pattern is refused outside an evaluation too", () => {
  expect(compileRegex("a{999}".repeat(3000)).message).toContain("expression too large");
  expect(compileRegex("(((a{999}){999}){999})").message).toContain("invalid repeat count");
});

test("evaluations that share a meter share its limit", () => {
  const program = environment.compile("size([object + object]) == 1");
  const run = (meter) => program.evaluate({ object: long }, { meter });
  const shared = new WorkMeter();
  expect(Array.from({ length: 30 }, () => run(shared)).at(-1)).toMatchObject(CANCELLED);
  expect(Array.from({ length: 30 }, () => run(undefined)).at(-1).value).toBe(true);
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

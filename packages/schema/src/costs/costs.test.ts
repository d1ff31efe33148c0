import fc from "fast-check";
import { expect, test } from "vitest";
import { listOf, objectOf, ROOT, rules, SPEC, text, widgets } from "../crds.fixture.js";
import { lintCustomResourceDefinition } from "../index.js";

const lint = (spec, version) => {
  const { problems, costs } = lintCustomResourceDefinition(widgets(spec, version));
  return { messages: problems.map(({ message }) => message), problems, ...costs[0] };
};
const adviceFor = (spec) => lint(spec).bounds.map(({ advice }) => advice);
const counts = (rest) => listOf({ type: "integer", ...rules("self > 0") }, rest);
const DISTINCT = rules("self.all(a, self.exists_one(b, a == b))");

function withBounds(spec, bounds) {
  const root = objectOf({ spec: JSON.parse(JSON.stringify(spec)) });
  for (const { pointer, keyword, value } of bounds) {
    pointer
      .split("/")
      .slice(1)
      .reduce((schema, key) => schema[key], root)[keyword] = value;
  }
  return root.properties.spec;
}

test("a rule costs its estimate times its cardinality, and a message its estimate alone", () => {
  const item = { type: "integer", ...rules({ rule: "self > 0", messageExpression: "self < 0 ? 'negative' : 'zero'" }) };
  expect(lint(listOf(listOf(item, { maxItems: 10 }), { maxItems: 30 }))).toMatchObject({
    versions: ["v1"],
    total: 602n,
    expressions: [
      { field: "spec[*][*]", kind: "rule", estimate: 2n, cardinality: 300n, cost: 600n, share: 0.000_06 },
      { kind: "messageExpression", estimate: 2n, cardinality: 1n, cost: 2n },
    ],
    bounds: [],
  });
});

test("under a list without a bound, a value occurs as often as a request can hold it", () => {
  expect(lint(counts()).expressions[0].cardinality).toBe(3_145_728n / 2n);
});

test("the budget itself fits, and one more item does not", () => {
  expect(lint(counts({ maxItems: 5_000_000 })).problems).toEqual([]);
  expect(lint(counts({ maxItems: 5_000_001 })).problems).toEqual([
    {
      severity: "error",
      path: `${SPEC}.items.x-kubernetes-validations[0].rule`,
      message: expect.stringMatching(
        /factor of 1\.000000x .* To fit, lower maxItems of spec from 5000001 to 5000000\.$/,
      ),
    },
  ]);
});

test("a factor that ends in an exact half is rounded to even, as Go rounds it", () => {
  expect(lint(counts({ maxItems: 11_250_000 })).messages[0]).toContain("factor of 2.2x");
});

test("a total over budget blames the four most expensive, but none under 1% of it", () => {
  const lists = (sizes) => objectOf(Object.fromEntries(sizes.map((maxItems, i) => [`l${i}`, counts({ maxItems })])));
  const blamed = (sizes) => lint(lists(sizes)).problems.map(({ path }) => /\[(l\d+)\]/.exec(path)?.[1] ?? path);
  expect(blamed(Array.from({ length: 12 }, (_, i) => 4_500_000 + i))).toEqual(["l11", "l10", "l9", "l8", ROOT]);
  expect(blamed([500_000, ...Array(101).fill(499_999)])).toEqual(["l0", ROOT]);
});

test("adds a missing bound rather than lower one that the author chose", () => {
  const spec = listOf(text(), { maxItems: 1000, ...rules("self.all(x, x.matches('^[a-z]+$'))") });
  expect(adviceFor(spec)).toEqual([expect.stringMatching(/^add maxLength: \d{4,} to spec\[\*\]$/)]);
});

test("suggests no bound that would shut out a default or a minimum", () => {
  const fallback = "a".repeat(50_000);
  const { bounds } = lint(listOf(text({ default: fallback }), { minItems: 2, ...DISTINCT }));
  expect(bounds.find(({ keyword }) => keyword === "maxLength").value).toBeGreaterThanOrEqual(fallback.length);
  expect(lint(listOf({ type: "integer" }, { minItems: 5000, ...DISTINCT })).expressions[0].hopeless).toBe(true);
});

test.each([
  [{ type: "integer", ...rules("string(self).contains(string(self))") }, "whose size the API server cannot estimate"],
  [
    objectOf({ namespace: text({ maxLength: 9 }) }, rules("self.namespace.contains('a')")),
    "only if it is written __namespace__",
  ],
  [
    objectOf({ a: text() }, { "x-kubernetes-embedded-resource": true, ...rules("self.kind.contains(self.kind)") }),
    "counts only if the schema declares all of apiVersion, kind, metadata.name and metadata.generateName",
  ],
])("says why no bound can help (%#)", (spec, reason) => {
  const { messages, bounds } = lint(spec);
  expect(messages[0]).toContain("No bound can help: ");
  expect(messages[0]).toContain(reason);
  expect(bounds).toEqual([]);
});

test("the suggested bounds fit together, and each is the largest that does", () => {
  const bound = fc.option(fc.integer({ min: 1, max: 50_000 }), { nil: undefined, freq: 2 });
  const part = fc.tuple(bound, bound, bound, fc.boolean()).map(([outer, inner, maxLength, isQuadratic]) => {
    const names = listOf(text({ maxLength, ...rules("self.matches('^a+$')") }), {
      maxItems: inner,
      ...(isQuadratic && DISTINCT),
    });
    return { type: "object", additionalProperties: names, maxProperties: outer };
  });
  const property = fc.property(fc.array(part, { minLength: 1, maxLength: 14, size: "max" }), (parts) => {
    const spec = objectOf(Object.fromEntries(parts.map((schema, i) => [`p${i}`, schema])));
    const { bounds } = lint(spec);
    expect(lint(withBounds(spec, bounds)).problems).toEqual([]);
    for (const one of bounds.slice(0, 2)) {
      expect(lint(withBounds(spec, [...bounds, { ...one, value: one.value + 1 }])).problems).not.toEqual([]);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 25 });
});

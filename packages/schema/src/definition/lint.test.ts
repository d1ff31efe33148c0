import fc from "fast-check";
import { expect, test } from "vitest";
import { listOf, objectOf, ROOT, rules, SPEC, text, widgets } from "../crds.fixture.js";
import { lintCustomResourceDefinition } from "../index.js";

const problemsOf = (crd) => lintCustomResourceDefinition(crd).problems;
const RULE = `${SPEC}.x-kubernetes-validations[0]`;

test("a sound CRD has no problems", () => {
  const spec = objectOf({ "max-age": { type: "integer", default: 1 } }, rules("self.max__dash__age > 0"));
  expect(problemsOf(widgets(spec))).toEqual([]);
});

test.each(["constructor", "__proto__"])("the type %s is refused as any other, though a rule reads it", (type) => {
  for (const more of [{}, { default: { a: null } }]) {
    const lint = (name) =>
      JSON.stringify(
        problemsOf(widgets(objectOf({ a: { type: name } }, { ...more, ...rules("[self.a] == [self.a]") }))),
      );
    expect(lint(type)).toBe(lint("wrong").replaceAll("wrong", type));
  }
});

test.each([
  [
    "a field without a type",
    objectOf({ a: {} }),
    `${SPEC}.properties[a].type`,
    "Required value: must not be empty for specified object fields",
  ],
  [
    "a default that breaks its own rule",
    text({ default: "a", ...rules("self != 'a'") }),
    `${SPEC}.default`,
    `Invalid value: "string": failed rule: self != 'a'`,
  ],
  [
    "a default with an unknown field",
    objectOf({}, { default: { a: 1 } }),
    `${SPEC}.default`,
    'Invalid value: {"a":1}: must not have unknown fields',
  ],
  ["a pattern that RE2 lacks", text({ pattern: "(?=a)" }), `${SPEC}.pattern`, "invalid or unsupported Perl syntax"],
  [
    "a set of objects that merge",
    listOf(objectOf({}), { "x-kubernetes-list-type": "set" }),
    `${SPEC}.items.x-kubernetes-map-type`,
    "must be atomic",
  ],
  [
    "a rule on an unknown field",
    objectOf({}, rules("self.a")),
    `${RULE}.rule`,
    "compilation failed: ERROR: <input>:1:5: undefined field 'a'",
  ],
  ["a rule that is no boolean", text(rules("self")), `${RULE}.rule`, "cel expression must evaluate to a bool"],
  [
    "a function that only stored rules may use",
    text(rules("[1].reverse() == [1]")),
    `${RULE}.rule`,
    "undeclared reference to 'reverse'",
  ],
  [
    "a message that is no string",
    text(rules({ rule: "true", messageExpression: "1" })),
    `${RULE}.messageExpression`,
    "must evaluate to a string",
  ],
  [
    "a fieldPath to nowhere",
    objectOf({}, rules({ rule: "true", fieldPath: ".a" })),
    `${RULE}.fieldPath`,
    "must be a valid path",
  ],
  [
    "oldSelf in a list without keys",
    listOf({ type: "boolean", ...rules("self == oldSelf") }),
    `${SPEC}.items.x-kubernetes-validations[0].rule`,
    `uncorrelatable portion of the schema within ${SPEC}`,
  ],
  [
    "a rule on a value without a type",
    { "x-kubernetes-preserve-unknown-fields": true, ...rules("true") },
    `${SPEC}.x-kubernetes-validations`,
    "CEL cannot reach a value without a type",
  ],
  ["a bound in quotes", text({ maxLength: "5" }), `${SPEC}.maxLength`, "must be an integer, not a string"],
  ["properties as a list", objectOf([]), `${SPEC}.properties`, "must be an object, not a list"],
])("refuses %s", (_, spec, path, message) => {
  expect(problemsOf(widgets(spec))).toEqual([{ severity: "error", path, message: expect.stringContaining(message) }]);
});

test("warns of what the API server ignores", () => {
  expect(problemsOf(widgets(text({ maxlength: 5, format: "colour" })))).toEqual([
    {
      severity: "warning",
      path: `${SPEC}.maxlength`,
      message: 'unknown field, which the API server drops and kubectl refuses; did you mean "maxLength"?',
    },
    { severity: "warning", path: `${SPEC}.format`, message: 'unrecognized format "colour"' },
  ]);
});

test("a schema is reported on once if all versions share it, and under its version if not", () => {
  const crd = widgets({});
  const [first] = crd.spec.versions;
  crd.spec.versions.push({ ...first, name: "v2", storage: false });
  expect(problemsOf(crd).map(({ path }) => path)).toEqual([`${ROOT}.properties[spec].type`]);
  first.schema = { openAPIV3Schema: objectOf({}) };
  expect(problemsOf(crd).map(({ path }) => path)).toEqual([
    "spec.versions[1].schema.openAPIV3Schema.properties[spec].type",
  ]);
});

test("refuses a CRD that is too deep or too large, and reads one just less deep", () => {
  const nested = (depth) =>
    Array.from({ length: depth }).reduce((items) => listOf(items, { maxItems: 1 }), text(rules("true")));
  expect(problemsOf(widgets(nested(100_000)))).toMatchObject([{ message: "is nested more than 256 levels deep" }]);
  expect(problemsOf(widgets(nested(240)))).toEqual([]);
  expect(problemsOf(widgets(text({ description: "a".repeat(4e6) })))[0].message).toContain("takes at most 3145728");
});

test("whatever is put anywhere in a CRD, the answer is problems with paths", () => {
  const keyed = {
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["a"],
    maxItems: 3,
    default: [{ a: "x" }],
  };
  const item = objectOf(
    { a: text({ enum: ["x"], pattern: "x" }) },
    { required: ["a"], anyOf: [{ not: { maxProperties: 0 } }] },
  );
  const embedded = objectOf(
    { metadata: objectOf({ name: text({ default: "a" }) }) },
    { "x-kubernetes-embedded-resource": true },
  );
  const rule = { rule: "self.l.all(x, x.a != '')", messageExpression: "'no'", fieldPath: ".l" };
  const sound = widgets(
    objectOf({ l: listOf(item, keyed), embedded, n: { type: "number", multipleOf: 2, default: 2 } }, rules(rule)),
    {
      subresources: { status: {}, scale: { specReplicasPath: ".spec.n", statusReplicasPath: ".status.n" } },
      additionalPrinterColumns: [{ name: "A", type: "string", jsonPath: ".a" }],
      selectableFields: [{ jsonPath: ".spec.embedded.metadata.name" }],
    },
  );
  sound.spec.conversion = {
    strategy: "Webhook",
    webhook: { conversionReviewVersions: ["v1"], clientConfig: { service: { name: "a", namespace: "b", path: "/c" } } },
  };
  expect(problemsOf(sound)).toEqual([]);

  const placesIn = (value, path = []) =>
    typeof value === "object"
      ? Object.keys(value).flatMap((key) => [[...path, key], ...placesIn(value[key], [...path, key])])
      : [];
  const oddities = [
    null,
    "",
    "constructor",
    -1,
    1e308,
    2n ** 63n - 1n,
    true,
    [],
    [null],
    {},
    JSON.parse('{"__proto__":{}}'),
  ];
  const put = (place, value) => {
    const crd = structuredClone(sound);
    place.slice(0, -1).reduce((parent, key) => parent[key], crd)[place.at(-1)] = value;
    for (const { path } of problemsOf(crd)) expect(path).not.toBe("");
  };
  for (const place of placesIn(sound)) for (const value of oddities) put(place, value);
  fc.assert(fc.property(fc.constantFrom(...placesIn(sound)), fc.jsonValue({ maxDepth: 2 }), put), {
    seed: 4,
    numRuns: 200,
  });
});

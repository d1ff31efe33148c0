import { Engine, Rehearsal } from "@pratique/engine";
import { MemoryCluster } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest } from "../../../core/src/requests.fixture.js";
import { listOf, objectOf, rules, SPEC, text, widgets } from "../crds.fixture.js";
import { customResourcePlugin } from "../index.js";

const widget = (spec, rest = {}) => ({
  apiVersion: "example.com/v1",
  kind: "Widget",
  metadata: { name: "w" },
  spec,
  ...rest,
});

async function admit(crd, object, { old, others = [], ...overrides } = {}) {
  const cluster = new MemoryCluster();
  const engine = new Engine({ cluster });
  await engine.load([...others, customResourcePlugin(crd)]);
  const request = createRequest(object, { ...(old && { operation: "UPDATE", oldObject: old }), ...overrides });
  const outcome = await new Rehearsal({ engine, cluster }).review(request);
  const messages = (action) => outcome.findings.filter((one) => one.action === action).map(({ message }) => message);
  return { ...outcome, denials: messages("deny"), warnings: messages("warn") };
}

const sized = objectOf({ size: { type: "integer", default: 1, maximum: 5 }, name: text({ maxLength: 3 }) });

test("prunes with a warning for each unknown field, and fills in defaults", async () => {
  const given = widget({ size: null, name: null, colour: "red" }, { metadata: { name: "w", lables: {} } });
  const { object, warnings, allowed } = await admit(widgets(sized), given);
  expect(object).toEqual(widget({ size: 1 }));
  expect(warnings).toEqual(['unknown field "spec.colour"', 'unknown field "metadata.lables"']);
  expect(allowed).toBe(true);
});

test("other mutators see the defaults, and what they leave is pruned and defaulted again", async () => {
  const mutate = ({ object }) => void (object.spec = { name: `n${object.spec.size}`, stray: true });
  const others = [{ name: "other", mutators: [{ name: "other", match: {}, mutate, reinvoke: true }] }];
  const { object, warnings } = await admit(widgets(sized), widget({}), { others });
  expect(object.spec).toEqual({ name: "n1", size: 1 });
  expect(warnings).toEqual(['unknown field "spec.stray"']);
});

test("a denial starts with its field, and only some keep the rules from running", async () => {
  const crd = widgets({
    ...sized,
    ...rules({ rule: "self.size < 3", messageExpression: "'too big: %d'.format([self.size])", fieldPath: ".size" }),
  });
  const { denials, findings } = await admit(crd, widget({ size: 9 }));
  expect(denials).toEqual([
    "spec.size: Invalid value: 9: spec.size in body should be less than or equal to 5",
    'spec.size: Invalid value: "object": too big: 9',
  ]);
  expect(findings[0]).toMatchObject({ policy: "widgets.example.com", field: "spec.size", code: 422 });
  expect((await admit(crd, widget({ size: 4, name: "long" }))).denials).toEqual([
    "spec.name: Too long: may not be more than 3 bytes",
    expect.stringContaining("some validation rules were not checked"),
  ]);
});

test("an update may leave an invalid value as it is, even if its keyed list is reordered", async () => {
  const entry = objectOf(
    { key: text({ maxLength: 9 }), n: { type: "integer", minimum: 0, ...rules("self != 3") } },
    { required: ["key"] },
  );
  const crd = widgets(
    listOf(entry, { maxItems: 9, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["key"] }),
  );
  const [negative, three] = [
    { key: "a", n: -1 },
    { key: "b", n: 3 },
  ];
  const old = widget([negative, three]);
  expect(await admit(crd, widget([three, { key: "c" }, negative]), { old })).toMatchObject({
    denials: [],
    warnings: ['spec[0].n: Invalid value: "integer": failed rule: self != 3'],
  });
  expect((await admit(crd, widget([{ key: "a", n: -2 }, three, three]), { old })).denials).toEqual([
    "spec[0].n: Invalid value: -2: spec[0].n in body should be greater than or equal to 0",
    'spec[2]: Duplicate value: {"key":"b"}',
  ]);
});

test("a transition rule runs only when there is an old value, unless that is optional", async () => {
  const startsNew = {
    rule: "oldSelf.hasValue() || self == 'New'",
    optionalOldSelf: true,
    message: "must start as New",
  };
  const crd = widgets(
    text({
      maxLength: 9,
      ...rules({ rule: "self == oldSelf", message: "is fixed", reason: "FieldValueForbidden" }, startsNew),
    }),
  );
  expect((await admit(crd, widget("Old"))).denials).toEqual(['spec: Invalid value: "string": must start as New']);
  expect((await admit(crd, widget("New"), { old: widget("Old") })).denials).toEqual(["spec: Forbidden: is fixed"]);
});

test("with a status subresource, a write changes the status or the rest", async () => {
  const crd = widgets(sized, { root: { status: { ...sized, default: {} } }, subresources: { status: {} } });
  const [old, next] = [2, 3].map((size) => widget({ size }, { status: { size } }));
  expect((await admit(crd, next)).object).toMatchObject({ spec: { size: 3 }, status: { size: 1 } });
  expect((await admit(crd, next, { old })).object).toMatchObject({ spec: { size: 3 }, status: { size: 2 } });
  expect((await admit(crd, next, { old, subResource: "status" })).object).toMatchObject({
    spec: { size: 2 },
    status: { size: 3 },
  });
});

test("the rules of one object share a budget", async () => {
  const expensive = text({ maxLength: 900, ...rules("self.contains(self)") });
  const crd = widgets(listOf(expensive, { maxItems: 50 }));
  const old = widget(Array(2000).fill("a".repeat(900)));
  expect((await admit(crd, old, { old })).denials).toEqual([expect.stringContaining("running out of cost budget")]);
});

test("the rules of one object share a limit on work that costs nothing", async () => {
  const free = { type: "boolean", ...rules(`self${" && '' == ''".repeat(2000)}`) };
  const { denials } = await admit(widgets(listOf(free, { maxItems: 10_000 })), widget(Array(10_000).fill(true)));
  expect(denials).toEqual([expect.stringContaining("work limit exceeded")]);
}, 30_000);

const SLOW_PATTERN = "a[ab]{999}[cd]";
/** Counting in binary, so that a search never meets the same state twice. */
const slowText = Array.from({ length: 20_000 }, (_, i) => i.toString(2).replaceAll("0", "a").replaceAll("1", "b")).join(
  "",
);

test.each([
  ["a pattern", text({ pattern: SLOW_PATTERN })],
  ["a pattern under `not`", text({ not: { pattern: SLOW_PATTERN } })],
])(
  "%s that is too much work denies the object",
  (_, value) => {
    // Without an Engine, whose deadline would come first on a busy machine.
    const [{ validate }] = customResourcePlugin(widgets(objectOf({ value }))).validators;
    expect(validate(createRequest(widget({ value: slowText })), {}).map(({ message }) => message)).toEqual([
      `spec.value: Invalid value: could not be checked against '${SLOW_PATTERN}': work limit exceeded`,
    ]);
  },
  30_000,
);

test("a value that is too much work for its pattern may stay as it is", async () => {
  const crd = widgets(objectOf({ values: listOf(text({ pattern: SLOW_PATTERN })), size: { type: "integer" } }));
  const [old, next] = [1, 2].map((size) => widget({ values: [slowText], size }));
  expect((await admit(crd, next, { old })).denials).toEqual([]);
});

test("ordinary patterns admit a long string and many items", async () => {
  const name = text({ pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$" });
  const crd = widgets(objectOf({ names: listOf(name), blob: text({ pattern: "^[A-Za-z0-9+/]*={0,2}$" }) }));
  const spec = { names: Array.from({ length: 20_000 }, (_, i) => `name-${i}`), blob: "aB3+".repeat(500_000) };
  expect((await admit(crd, widget(spec))).denials).toEqual([]);
}, 30_000);

test("big integers and a key named __proto__ pass through whole", async () => {
  const crd = widgets({ type: "object", additionalProperties: { type: "integer", ...rules("self % 2 == 1") } });
  const spec = { ...JSON.parse('{"__proto__": 1}'), big: 2n ** 62n + 1n };
  expect(await admit(crd, widget(spec))).toMatchObject({ allowed: true, patch: [] });
  expect((await admit(crd, widget(JSON.parse('{"__proto__": 2}')))).denials).toEqual([
    expect.stringContaining("spec[__proto__]: "),
  ]);
});

test("metadata that does not decode, and a version that is not served, are refused", async () => {
  const unlabelled = widget({}, { metadata: { name: "w", finalizers: "a" } });
  expect((await admit(widgets(sized), unlabelled)).denials).toEqual([
    "metadata.finalizers: Invalid value: must be a list",
  ]);
  expect((await admit(widgets(sized), { ...widget({}), apiVersion: "example.com/v2" })).denials).toEqual([
    "apiVersion: widgets.example.com does not serve v2, only: v1",
  ]);
});

test("a deprecated version points to the best newer one", async () => {
  const crd = widgets(sized, { deprecated: true });
  const later = (name) => ({ ...crd.spec.versions[0], name, storage: false, deprecated: false });
  crd.spec.versions.push(later("v3beta1"), later("v2"), later("v10"));
  expect((await admit(crd, widget({}))).warnings).toEqual([
    "example.com/v1 Widget is deprecated; use example.com/v10 Widget",
  ]);
});

test("a CRD that the API server would refuse does not load", () => {
  expect(() => customResourcePlugin(widgets({}), "crd.yaml:1")).toThrow(`crd.yaml:1: ${SPEC}.type: Required value`);
});

test("problems past the ten thousandth are left out, but all is pruned and none that counts is missed", async () => {
  const crd = widgets(objectOf({ parts: listOf({ ...sized, required: ["name"] }), name: text({ maxLength: 3 }) }));
  const parts = Array.from({ length: 10_050 }, () => ({ stray: 1 }));
  const { object, denials, warnings } = await admit(crd, widget({ parts }));
  expect(object.spec.parts.at(-1)).toEqual({ size: 1 });
  for (const said of [denials, warnings])
    expect(said.slice(10_000)).toEqual(["no more than 10000 such problems are listed"]);

  const updated = await admit(crd, widget({ parts, name: "long" }), { old: widget({ parts }) });
  expect(updated.denials).toEqual([expect.stringContaining("spec.name: Too long")]);
});

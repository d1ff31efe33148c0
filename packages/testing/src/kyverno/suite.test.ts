import { expect, test } from "vitest";
import { pod, secret } from "../../../core/src/requests.fixture.js";
import { document, matching } from "../../../kyverno/src/policies.fixture.js";
import { folderWith } from "../../../loader/src/folder.fixture.js";
import { describeFailure } from "../expectation.js";
import { readTests, TestRunner } from "../index.js";

const PODS = matching("pods", { apiGroups: [""], apiVersions: ["v1"] });
const list = (...items) => JSON.stringify({ apiVersion: "v1", kind: "List", items });
const validating = (expression, spec = {}, metadata = {}) =>
  document("ValidatingPolicy", { ...PODS, validations: [{ expression }], ...spec }, metadata);
const applying = (expression) => [{ patchType: "ApplyConfiguration", applyConfiguration: { expression } }];
const good = pod({ name: "good", labels: { team: "a" } });
const bad = pod({ name: "bad" });

/** The failures of each result, as text. */
async function run(policies, results, { resources = [good, bad, secret()], files = {}, ...fields } = {}) {
  const suite = {
    apiVersion: "cli.kyverno.io/v1alpha1",
    kind: "Test",
    policies: ["../p.json"],
    resources: ["r.json"],
    ...fields,
  };
  const folder = folderWith({
    "p.json": list(...policies),
    ".t/r.json": list(...resources),
    ".t/kyverno-test.yaml": JSON.stringify({
      ...suite,
      results: results.map((result) => ({ policy: "p", ...result })),
    }),
    ...Object.fromEntries(Object.entries(files).map(([name, value]) => [`.t/${name}`, JSON.stringify(value)])),
  });
  const runner = new TestRunner();
  const texts = [];
  for (const one of await readTests([folder])) {
    const { failures, isBroken } = await runner.run(one);
    texts.push((isBroken ? "broken: " : "") + failures.map(describeFailure).join("\n"));
  }
  return texts;
}
const says = (text) => expect.stringContaining(text);
const gives = (result, name, rest = {}) => ({ result, resources: [name], ...rest });

test("a right expectation passes, and a wrong one fails", async () => {
  const policy = validating("has(object.metadata.labels)", {
    validationActions: ["Audit"],
    auditAnnotations: [{ key: "k", valueExpression: "'v'" }],
  });
  const results = [gives("pass", "good"), gives("fail", "shop/bad"), gives("skip", "keys")];
  expect(await run([policy], results)).toEqual(["", "", ""]);
  const wrong = [
    gives("fail", "good"),
    gives("pass", "bad"),
    gives("fail", "keys"),
    gives("pass", "typo"),
    gives("pass", "good", { policy: "q" }),
  ];
  expect(await run([policy], wrong)).toEqual([
    "Pod shop/good: expected fail, but got pass",
    says("expected pass, but got fail: CEL expression validation failed"),
    says("expected fail, but the policy does not match it"),
    says("holds typo"),
    says("holds q"),
  ]);
});

test.each([
  ["objects get no defaults", "!has(object.spec.restartPolicy)", {}],
  ["a Namespace that is not given is null", "dyn(namespaceObject) == null", {}],
  [
    "values give a Namespace",
    "namespaceObject.metadata.labels.a == 'b'",
    { values: { namespaceSelector: [{ name: "shop", labels: { a: "b" } }] } },
  ],
  [
    "values give the operation",
    "request.operation == 'DELETE' && object == null",
    { values: { globalValues: { "request.operation": "DELETE" } } },
  ],
  [
    "userinfo gives the user",
    "request.userInfo.username == 'ann'",
    { userinfo: "u.json", files: { "u.json": { userInfo: { username: "ann" } } } },
  ],
  [
    "a context answers lookups",
    "resource.Get('v1', 'secrets', 'shop', 'keys').kind == 'Secret'",
    { context: "c.json", files: { "c.json": { spec: { resources: [secret()] } } } },
  ],
])("%s", async (_, expression, fields) => {
  expect(await run([validating(expression)], [gives("pass", "good")], fields)).toEqual([""]);
});

test("errors, unscored failures and exceptions have results of their own", async () => {
  expect(await run([validating("object.absent == 1")], [gives("error", "good")])).toEqual([""]);
  const unscored = validating("false", {}, { annotations: { "policies.kyverno.io/scored": "false" } });
  expect(await run([unscored], [gives("warn", "good")])).toEqual([""]);
  const excepting = (name, reportResult) => {
    const matchConditions = [{ name, expression: `object.metadata.name == '${name}'` }];
    return document(
      "PolicyException",
      { policyRefs: [{ name: "p", kind: "ValidatingPolicy" }], matchConditions, reportResult },
      { name },
    );
  };
  const files = { "a.json": excepting("good", "pass"), "b.json": excepting("bad") };
  const results = [gives("pass", "good"), gives("skip", "bad")];
  expect(await run([validating("false")], results, { exceptions: ["a.json", "b.json"], files })).toEqual(["", ""]);
});

test("a patched object is compared in full", async () => {
  const policy = document("MutatingPolicy", {
    ...PODS,
    mutations: applying("Object{spec: Object.spec{hostname: 'a'}}"),
  });
  const files = {
    "right.json": pod({ name: "bad", labels: {} }, { hostname: "a" }),
    "wrong.json": bad,
    "stray.json": pod({ name: "bad", namespace: "typo" }),
  };
  const results = [
    gives("pass", "bad", { patchedResources: "right.json" }),
    gives("pass", "bad", { patchedResources: "wrong.json" }),
    gives("pass", "good", { patchedResources: "right.json", failOnMissingResources: true }),
    gives("pass", "good", { patchedResources: "right.json" }),
    gives("pass", "bad", { patchedResources: "stray.json" }),
    gives("pass", "keys"),
  ];
  expect(await run([policy], results, { files })).toEqual([
    "",
    expect.stringMatching(/\+ +hostname: a/),
    says("is not in patchedResources"),
    "",
    says("is not in patchedResources"),
    says("the policy does not match it"),
  ]);
});

test("a generated object is compared, with a Secret's values masked", async () => {
  const expression =
    "generator.Apply('shop', [{'apiVersion': 'v1', 'kind': 'Secret', 'metadata': {'name': 'keys'}, 'data': {'a': 'aHVudGVyMg=='}}])";
  const policy = document("GeneratingPolicy", { ...PODS, generate: [{ expression }] });
  const files = { "right.json": secret({ a: "aHVudGVyMg==" }), "wrong.json": secret({ a: "b3RoZXI=" }) };
  const results = ["right.json", "wrong.json"].map((generatedResource) => gives("pass", "good", { generatedResource }));
  const [right, wrong] = await run([policy], results, { files, resources: [good] });
  expect([right, wrong]).toEqual(["", says("it differs")]);
  expect(wrong).not.toMatch(/aHVudGVyMg|b3RoZXI/);
});

test("an expected object must be generated, though it may be for another entry", async () => {
  const value = "{apiVersion: v1, kind: ConfigMap, metadata: {name: (( object.metadata.name )), namespace: shop}}";
  const policy = document("GeneratingPolicy", { ...PODS, generate: [{ template: { interpolate: "cel", value } }] });
  const maps = (...names) => ({
    apiVersion: "v1",
    kind: "List",
    items: names.map((name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: "shop" } })),
  });
  const files = { "shared.json": maps("good", "bad"), "more.json": maps("good", "third") };
  const results = Object.keys(files).map((generatedResource) => gives("pass", "good", { generatedResource }));
  expect(await run([policy], results, { files })).toEqual(["", says("shop/third: it is in generatedResource, but")]);
});

test("for a DeletingPolicy, pass is deleted and fail is kept", async () => {
  const conditions = [{ name: "c", expression: "!has(object.metadata.labels)" }];
  const policy = document("DeletingPolicy", { ...PODS, schedule: "0 3 * * *", conditions });
  expect(await run([policy], [gives("pass", "bad"), gives("fail", "good"), gives("pass", "good")])).toEqual([
    "",
    "",
    says("got fail"),
  ]);
});

test("mutateExisting is tested on the targets", async () => {
  const policy = document("MutatingPolicy", {
    ...PODS,
    evaluation: { mutateExisting: { enabled: true } },
    targetMatchConstraints: matching("secrets", { apiGroups: [""], apiVersions: ["v1"] }).matchConstraints,
    mutations: applying("Object{type: 'a'}"),
  });
  const files = { "t.json": secret(), "right.json": { ...secret(), type: "a" } };
  const results = ["right.json", "t.json"].map((patchedResources) => gives("pass", "keys", { patchedResources }));
  expect(await run([policy], results, { files, resources: [good], targetResources: ["t.json"] })).toEqual([
    "",
    says("it differs"),
  ]);
});

test("a ClusterPolicy is tested rule by rule", async () => {
  const rule = (name, expression) => ({
    name,
    match: { resources: { kinds: ["Pod"] } },
    validate: { cel: { expressions: [{ expression }] } },
  });
  const policy = {
    ...document("ClusterPolicy", { rules: [rule("a", "true"), rule("b", "false")] }),
    apiVersion: "kyverno.io/v1",
  };
  const results = [
    gives("pass", "good", { rule: "a" }),
    gives("fail", "good", { rule: "b" }),
    gives("fail", "good", { rule: "a" }),
    gives("pass", "good", { rule: "c" }),
  ];
  expect(await run([policy], results)).toEqual(["", "", says("got pass"), "p has no rule c"]);
});

test("what cannot be run is never a pass", async () => {
  expect(await run([validating("http.Get('a').b == 1")], [gives("pass", "good")])).toEqual([
    expect.stringMatching(/^broken: .*http.Get is not supported/),
  ]);
  expect(await run([], [gives("pass", "good")], { jsonPayload: "a.json" })).toEqual([
    expect.stringMatching(/^broken: .*jsonPayload: is not supported/),
  ]);
  await expect(run([], [], { checks: [{}] })).rejects.toThrow("checks: is not supported");
  await expect(run([], [gives("pass", "good", { patchedResource: "a" })])).rejects.toThrow(
    "results[0].patchedResource: unknown field",
  );
});

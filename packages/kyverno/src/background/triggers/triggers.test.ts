import { expect, test } from "vitest";
import { Engine } from "../../../../engine/src/engine.js";
import { compile } from "../../policies.fixture.js";
import { creation, document, object, rule } from "../background.fixture.js";
import { recordFor, wentThrough } from "./record.js";

const generating = (constraints, expression = "true") =>
  document("GeneratingPolicy", {
    matchConstraints: constraints,
    matchConditions: [{ name: "c", expression }],
    generate: [{ template: { value: "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop}}" } }],
  });
const BY_USER = 'request.userInfo.username != "robot"';
const map = (data, metadata) => object("ConfigMap", "c", "shop", { data }, metadata);
const record = (request) =>
  recordFor(
    request,
    { policy: "p", isStored: true, readsOldObject: true },
    { id: "pratique", namespace: "own", now: 0 },
  );

test.each([
  [
    "a watch tells all",
    rule("configmaps", ["CREATE", "UPDATE"]),
    "request.namespace == request.object.kind",
    undefined,
  ],
  ["it reads the user", rule("configmaps", ["CREATE"]), BY_USER, ["CREATE"]],
  ["it reads the old object", rule("configmaps", ["UPDATE"]), "oldObject.data != object.data", ["UPDATE"]],
  ["it matches deletions too", rule("configmaps", ["CREATE", "DELETE"]), "true", ["DELETE"]],
  ["it matches any operation", rule("configmaps", ["*"]), "true", undefined],
  ["it matches a subresource", rule("pods/exec", ["CONNECT"]), "true", ["CONNECT"]],
])("the webhook's share if %s", async (_, constraints, expression, operations) => {
  const [{ validators }] = (await compile([generating(constraints, expression)])).plugins;
  expect(validators?.[0].match.resourceRules[0].operations).toEqual(operations);
});

async function recordedOf(
  request,
  { rules = rule("configmaps"), others = [], mode = "enforce", create = () => Promise.resolve() } = {},
) {
  const created = [];
  const client = {
    create: (one) => (created.push(one), create()),
    get: () => Promise.resolve(object("Pod", "web", "shop")),
    list() {},
    pages() {},
    watch() {},
    resourceOf() {},
    groups() {},
    resourcesIn() {},
  };
  const engine = new Engine({ mode, connection: { client } });
  await engine.load([...(await compile([generating(rules, BY_USER)])).plugins, ...others]);
  return { created, ...(await engine.validate(request, { timeoutMs: 30_000 })) };
}

test("a request is recorded only if it is real, passes every policy and meets the conditions", async () => {
  const request = creation(map({}));
  const denying = {
    name: "no",
    validators: [{ name: "no", match: {}, validate: () => [{ action: "deny", message: "no" }] }],
  };
  const outcomes = await Promise.all([
    recordedOf(request),
    recordedOf({ ...request, dryRun: true }),
    recordedOf(request, { others: [denying] }),
    recordedOf(request, { mode: "audit" }),
    recordedOf({ ...request, userInfo: { username: "robot" } }),
  ]);
  expect(outcomes.map(({ created }) => created.length)).toEqual([1, 0, 0, 0, 0]);
});

test("an eviction is not recorded if its own options make it a dry run", async () => {
  const countFor = async (deleteOptions) => {
    const request = {
      ...creation(object("Pod", "web", "shop")),
      subResource: "eviction",
      kind: { group: "policy", version: "v1", kind: "Eviction" },
      object: { ...object("Eviction", "web", "shop", { deleteOptions }), apiVersion: "policy/v1" },
    };
    return (await recordedOf(request, { rules: rule("pods/eviction") })).created.length;
  };
  expect([await countFor({}), await countFor({ dryRun: ["All"] })]).toEqual([1, 0]);
});

test("a request that cannot be recorded passes with a warning", async () => {
  const { findings } = await recordedOf(creation(map({})), { create: () => Promise.reject(new Error("full")) });
  expect(findings).toMatchObject([{ action: "warn", message: "it will not act on this request: full" }]);
});

test("only the request's own effect shows that it went through", () => {
  const [old, wanted] = [map({ a: "1" }), map({ a: "2" })];
  const verdicts = (request, ...stored) => stored.map((one) => wentThrough(record(request), one));
  expect(verdicts(creation(wanted), wanted, map({}, { uid: "another" }), undefined)).toEqual([true, false, false]);
  expect(verdicts(creation(wanted, old), map({ a: "2", b: "later" }), old, map({ a: "1", b: "someone's" }))).toEqual([
    true,
    false,
    false,
  ]);
  const deletion = { ...creation(old), operation: "DELETE", object: null, oldObject: old };
  expect(verdicts(deletion, undefined, map({}, { deletionTimestamp: "now" }), old)).toEqual([true, true, false]);
  expect(record(creation(old, old))).toBeUndefined();
});

test("a record holds none of a Secret's values", () => {
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "b2xk" };
  const secret = (value) => object("Secret", "s", "shop", { data: { key: value } }, { annotations });
  expect(JSON.stringify(record(creation(secret("bmV3"), secret("b2xk"))))).not.toMatch(/b2xk|bmV3/);
});

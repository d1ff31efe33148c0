import { MemoryCluster } from "@pratique/core";
import { expect, test, vi } from "vitest";
import { createRequest, execRequest, pod, secret } from "../../core/src/requests.fixture.js";
import { compile, denying, exception, rule, serving, when } from "./exceptions.fixture.js";
import { exceptionFormat } from "./index.js";

const web = createRequest(pod({ labels: { app: "web" }, generateName: "web-5d-" }));
const role = createRequest({
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind: "ClusterRole",
  metadata: { name: "r" },
});
const legacy = { namespaceSelector: { matchLabels: { stage: "legacy" } } };
const generateName = 'object.metadata.?generateName.orValue("")';

test.each([
  [true, { policies: ["no-root"] }],
  [true, { policies: ["rules/validate/no-root"] }],
  [true, { policies: ["other", "r*/*-root"] }],
  [false, { policies: ["no-roo", "root", "no-root*t", "no.root"] }],
  [true, { match: legacy }],
  [false, { match: { namespaceSelector: { matchLabels: { stage: "new" } } } }],
  [true, { match: legacy }, execRequest()],
  [false, { match: legacy }, role],
  [false, { match: { ...legacy, resourceRules: [rule("*")] } }, role],
  [true, { match: { ...legacy, resourceRules: [rule("clusterroles")] } }, role],
  [true, { match: { resourceRules: [rule("pods", { resourceNames: ["db", "web"] })] } }],
  [false, { match: { resourceRules: [rule("pods", { resourceNames: ["db"] })] } }],
  [false, { match: { excludeResourceRules: [rule("pods")] } }],
  [false, { match: { objectSelector: { matchLabels: { app: "db" } } } }],
  [true, when('request.namespace == "shop" && "web" == object.metadata.labels["app"]')],
  [false, when('request.namespace == "shop" && object.metadata.name == "db"')],
  [true, when('object.metadata.name == "db" || request.userInfo.username in ["ada", "bob"]')],
  [true, when('object.metadata.?labels.tier.orValue("none") == "none"')],
  [true, when('object.metadata.name.startsWith("we")')],
  [true, when(`${generateName}.matches("^web-[a-z0-9]+-$")`)],
  [true, when(`${generateName}.matches("^webs?-")`)],
  [true, when(`${generateName}.matches("^db|web")`)],
  [false, when(`${generateName}.matches("^web-[0-9]+-$")`)],
  [true, when('namespaceObject.metadata.labels.stage == "legacy"')],
  [false, when('authorizer.group("").resource("nodes").check("delete").allowed()')],
])("it is %s that %j excuses a request", async (excuses, spec, request = web) => {
  const { actions } = await serving({ validators: [denying("no-root")] }, [exception(spec)]);
  expect(await actions(request)).toEqual(excuses ? [] : ["deny"]);
});

test("one that cannot be evaluated does not apply, and the log says why, but not of a Secret", async () => {
  const { actions, log } = await serving({ validators: [denying("a"), denying("b")] }, [
    exception(when("object.nothing > 1")),
  ]);
  expect(await actions(web)).toEqual(["deny", "deny"]);
  await actions(createRequest(secret()));
  expect(log.lines).toMatchObject([
    { exception: "legacy", reason: expect.stringContaining("no such key: nothing") },
    { reason: expect.stringContaining("withheld") },
  ]);
});

test.each([
  ["is refused", () => Promise.reject(new Error("forbidden"))],
  ["never comes", () => new Promise(() => undefined)],
])("one for a namespace whose read %s does not apply", async (_, get) => {
  const cluster = Object.assign(new MemoryCluster(), { get: vi.fn(get) });
  const selector = { matchExpressions: [{ key: "stage", operator: "DoesNotExist" }] };
  const { validate } = await serving(
    { validators: [denying("a"), denying("b")] },
    [exception({ match: { namespaceSelector: selector } })],
    { cluster },
  );
  expect((await validate(web, { timeoutMs: 40 })).findings).toMatchObject([{ message: "no" }, { message: "no" }]);
  expect(cluster.get).toHaveBeenCalledOnce();
});

test("a request evaluates none of the conditions that ask for another value, and waits for nothing", async () => {
  const others = Array.from({ length: 50 }, (_, i) =>
    exception(when(`request.namespace == "shop" && object.metadata.name == "app-${i}"`), `e${i}`),
  );
  const { engine, validate } = await serving({ validators: [denying("a")] }, others);
  const tests = engine.plugins[1].exceptions.list().map((one) => vi.spyOn(one, "test"));
  expect(validate(web).findings).toHaveLength(1);
  expect(validate(createRequest(pod({ name: "app-7" }))).findings).toEqual([]);
  expect(tests.flatMap(({ mock }, i) => (mock.calls.length > 0 ? i : []))).toEqual([7]);
});

test("it ends at expiresAt, with no reload, and a metric counts down to then", async () => {
  const { actions, time, gauges, engine } = await serving({ validators: [denying("a")] }, [
    exception({ expiresAt: "2030-01-01T02:01:00+02:00" }),
  ]);
  expect([await actions(web), gauges.get("legacy")()]).toEqual([[], 60]);
  time.now += 60_000;
  expect([await actions(web), gauges.get("legacy")()]).toEqual([["deny"], 0]);
  await engine.stop();
  expect(gauges.size).toBe(0);
});

test.each([
  ["spec.reason", { reason: undefined }],
  ["spec.reason", { reason: " " }],
  ["spec.policies", { policies: [] }],
  ["spec.policies", { policies: "no-root" }],
  ["spec.policies[0]", { policies: [""] }],
  ["spec.action", { action: "skip" }],
  ["spec.existingViolations", { existingViolations: "true" }],
  ["spec.expiresAt", { expiresAt: "next week" }],
  ["spec.expiresAt", { expiresAt: "" }],
  ["spec.expiresAt", { expiresAt: "2031-02-30T00:00:00Z" }],
  ["spec.expiresAt", { expiresAt: "2031-03-01T00:00:00" }],
  ["spec.expiresAt", { expiresAt: 2031 }],
  ["spec.matches", { matches: {} }],
  ["spec.match.namespaces", { match: { namespaces: ["shop"] } }],
  ["spec.match.resourceRules[0].operations", { match: { resourceRules: [rule("pods", { operations: [] })] } }],
  ["spec.matchConditions[0].expression", when("object.")],
  ["spec.matchConditions[0].expression", when("'text'")],
])("%s is named as the fault in %j", (path, spec) => {
  const object = JSON.parse(JSON.stringify(exception(spec)));
  expect(exceptionFormat().lint({ source: "", object })).toMatchObject([{ severity: "error", path }]);
  expect(() => compile([object])).toThrow(`e.yaml:1: PolicyException legacy: ${path}: `);
});

test("a namespace, which would limit nothing, and a name that is taken are refused", () => {
  expect(() => compile([{ ...exception(), metadata: { name: "e", namespace: "shop" } }])).toThrow("metadata.namespace");
  expect(() => compile([exception(), exception()])).toThrow("the name is taken already in e.yaml:1");
});

test("one that has expired loads, with a notice", () => {
  const notice = vi.fn();
  void compile([exception({ expiresAt: "2001-01-01T00:00:00Z" })], notice);
  expect(notice.mock.calls).toEqual([
    ["e.yaml:1: PolicyException legacy expired at 2001-01-01T00:00:00Z, so it excuses nothing"],
  ]);
});

import { describe, expect, test, vi } from "vitest";
import { MemoryCluster } from "@pratique/core";
import { call, createRequest, pod } from "../../core/src/requests.fixture.js";
import { Engine, Rehearsal } from "./index.js";

test.each(["warn", "audit"])("in the mode %s, nothing is reserved and no fault of Pratique's denies", async (mode) => {
  const engine = new Engine({ mode });
  const actions = async () => (await engine.validate(createRequest(pod()), call)).findings.map(({ action }) => action);
  expect(await actions()).toEqual([mode]);

  const reserve = vi.fn();
  await engine.load([{ name: "quota", validators: [{ name: "quota", match: {}, validate: () => [], reserve }] }]);
  expect([await actions(), reserve.mock.calls]).toEqual([[], []]);

  await engine.load([{ name: "hooked", hooks: { before: () => JSON.parse("") } }]);
  expect(await actions()).toEqual([mode]);
});

test("in the mode audit, only a plugin that is for every mode runs controllers and really writes", async () => {
  const sent = [];
  const client = new Proxy(
    {},
    {
      get:
        (_, method) =>
        (...args) =>
          void sent.push([method, ...args]),
    },
  );
  const engine = new Engine({ mode: "audit", connection: { client } });
  const plugin = (name, more) => ({
    name,
    start({ connection }) {
      void connection.client.create({ kind: name });
      void connection.client.request("DELETE", "/pod?x=1", { body: { gracePeriodSeconds: 0 } });
    },
    controllers: [{ name, run: vi.fn() }],
    ...more,
  });
  const plugins = [plugin("usual"), plugin("reports", { everyMode: true })];
  await engine.load(plugins);
  const term = new AbortController();
  const leading = engine.lead(term.signal);
  await vi.waitFor(() => expect(plugins[1].controllers[0].run).toHaveBeenCalled());
  term.abort();
  await leading;
  expect(plugins[0].controllers[0].run).not.toHaveBeenCalled();
  expect(sent).toEqual([
    ["create", { kind: "usual" }, { dryRun: true }],
    ["request", "DELETE", "/pod?x=1&dryRun=All", { body: { gracePeriodSeconds: 0, dryRun: ["All"] } }],
    ["create", { kind: "reports" }],
    ["request", "DELETE", "/pod?x=1", { body: { gracePeriodSeconds: 0 } }],
  ]);
});

test("a result has its policy's metadata, and is `skip` if the policy says that it does not apply", async () => {
  const [engine, results] = [new Engine(), []];
  const validate = (_, context) => (context.skip("not for this one"), []);
  await engine.load([{ name: "p", validators: [{ name: "v", match: {}, severity: "high", category: "C", validate }] }]);
  await engine.validate(createRequest(pod()), { ...call, results });
  expect(results).toMatchObject([{ result: "skip", reason: "not for this one", severity: "high", category: "C" }]);
});

describe("in the mode audit, policies see the changes that enforce would make", () => {
  const kindRule = (group, kind) => ({ group, kind, operations: ["CREATE"] });
  const pods = { kindRule: kindRule("", "Pod") };
  const label = (name, match, key) => ({
    name,
    match,
    mutate: ({ object }) => void (((object.spec.template ?? object).metadata.labels ??= {})[key] = "yes"),
  });
  const requires = (key) => ({
    name: `needs-${key}`,
    match: pods,
    validate: ({ object }) => (object.metadata.labels?.[key] ? [] : [{ action: "deny", message: "no" }]),
  });
  const mutators = [
    label("first", pods, "a"),
    label("second", { ...pods, objectSelector: { matchLabels: { a: "yes" } } }, "b"),
    label("excepted", pods, "c"),
    label("template", { kindRule: kindRule("apps", "Deployment") }, "d"),
  ];
  const list = [{ name: "trial", action: "Audit", reason: "new" }];
  const exceptions = { list: () => list, lookupFor: () => (policy) => (policy.name === "excepted" ? list : []) };
  const namesIn = ({ findings }) => findings.map(({ policy }) => policy);
  async function serving() {
    const cluster = new MemoryCluster();
    const engine = new Engine({ mode: "audit", cluster });
    await engine.load([{ name: "rules", mutators, validators: ["a", "b", "c", "d"].map(requires), exceptions }]);
    return { engine, rehearsal: new Rehearsal({ engine, cluster }) };
  }

  test("in a Pod, though the two calls share nothing", async () => {
    const { engine, rehearsal } = await serving();
    const mutation = await engine.mutate(createRequest(pod()), call);
    expect([namesIn(mutation), mutation.patch]).toEqual([["first", "second", "excepted"], undefined]);
    expect(namesIn(await engine.validate(createRequest(pod()), call))).toEqual(["needs-c", "needs-d"]);

    const outcome = await rehearsal.review(createRequest(pod()));
    expect(namesIn(outcome)).toEqual(["first", "second", "excepted", "needs-c", "needs-d"]);
    expect([outcome.patch, outcome.object]).toEqual([[], pod()]);
  });

  test("in a workload's template", async () => {
    const { engine, rehearsal } = await serving();
    const spec = { template: { metadata: {}, spec: pod().spec } };
    const request = () => createRequest({ ...pod(), apiVersion: "apps/v1", kind: "Deployment", spec });
    const expected = ["first", "second", "excepted", "needs-c"];
    expect(namesIn(await engine.validate(request(), call))).toEqual(expected);
    expect(namesIn((await rehearsal.review(request())).pods)).toEqual(expected);
  });
});

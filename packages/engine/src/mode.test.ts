import { expect, test, vi } from "vitest";
import { call, createRequest, pod } from "../../core/src/requests.fixture.js";
import { Engine } from "./index.js";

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

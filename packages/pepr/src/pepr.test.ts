import { once } from "node:events";
import { createServer } from "node:http";
import { attachHost } from "@pratique/capability";
import { createHost } from "@pratique/core";
import { installFiles } from "@pratique/registration";
import { loadAll } from "js-yaml";
import pino from "pino";
import { expect, test } from "vitest";
import * as pepr from "./index.js";

const { a, Capability, fetch, Log, PeprModule, PeprUtils } = pepr;

test("has every name that a Pepr file imports", () => {
  expect(Object.keys(pepr).sort().join(" ")).toBe(
    "Capability K8s Log PeprModule PeprMutateRequest PeprUtils PeprValidateRequest R RegisterKind a fetch fetchStatus kind metricsCollector sdk",
  );
});

test("fetch gives JSON parsed, other replies as text, and a network error as a value", async () => {
  const server = createServer(({ url }, reply) => {
    reply
      .writeHead(url === "/json" ? 200 : 404, { "content-type": `application${url}`, connection: "close" })
      .end("[1]");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  expect(await fetch(`${url}/json`)).toMatchObject({ ok: true, status: 200, data: [1] });
  expect(await fetch(`${url}/yaml`)).toMatchObject({ ok: false, status: 404, data: "[1]" });
  await once(server.close(), "close");
  expect(await fetch(url)).toMatchObject({ ok: false, status: 400, e: expect.any(Error) });
});

test("a Secret's text is decoded and encoded again, and its binary values are left", () => {
  const secret = { data: { text: btoa("word"), binary: "AP8=" } };
  const left = PeprUtils.convertFromBase64Map(secret);
  expect([left, secret.data]).toEqual([["binary"], { text: "word", binary: "AP8=" }]);
  PeprUtils.convertToBase64Map(secret, left);
  expect(secret.data).toEqual({ text: btoa("word"), binary: "AP8=" });
});

test.each([
  { config: { admission: { alwaysIgnore: { namespaces: ["a"] } } }, want: ["a"] },
  { config: { watch: { alwaysIgnore: { namespaces: ["w"] } } }, want: undefined },
  {
    config: { alwaysIgnore: { namespaces: ["all"] }, admission: { alwaysIgnore: { namespaces: ["a"] } } },
    want: ["all"],
  },
])("under $config, admission ignores $want", ({ config, want }) => {
  const capability = new Capability({ name: "caps" });
  capability
    .When(a.Pod)
    .IsCreated()
    .Mutate(() => undefined);
  const [{ mutators }] = new PeprModule({ pepr: { uuid: "id", ...config } }, [capability]).toPlugins();
  expect(mutators[0].match.filters.excludedNamespaces).toEqual(want);
});

test.each([
  { config: undefined, fault: "pepr: is required" },
  { config: {}, fault: "pepr.uuid: is required" },
  { config: { uuid: "id", onError: "allow" }, fault: "pepr.onError: must be one of reject, audit, ignore" },
  { config: { uuid: "id", alwaysIgnore: { namespaces: "a" } }, fault: "pepr.alwaysIgnore.namespaces: must be a list" },
  { config: { uuid: "id", rbac: {} }, fault: "pepr.rbac: must be a list" },
  { config: { uuid: "id", rbac: [{ apiGroups: [""], resources: "pods" }] }, fault: "pepr.rbac[0].resources: must be" },
  { config: { uuid: "id", rbac: [{ resourceNames: "one" }] }, fault: "pepr.rbac[0].resourceNames: must be a list" },
  { config: { uuid: "id" }, fault: "capabilities: must be a list of one or more capabilities" },
])("a module is refused: $fault", ({ config, fault }) => {
  expect(() => new PeprModule({ pepr: config }, [undefined])).toThrow(fault);
});

test("a module's rbac is in the ClusterRole, where an empty list of names is every name", async () => {
  const rbac = [
    { apiGroups: ["", "x.io"], resources: ["octopodes", "pods/log"], resourceNames: [], verbs: ["get"] },
    { apiGroups: ["*"], resources: ["*/scale"], resourceNames: ["one"], verbs: ["patch"] },
  ];
  const plugins = new PeprModule({ pepr: { uuid: "id", rbac } }, [new Capability({ name: "caps" })]).toPlugins();
  const model = { id: "hook", namespace: "own", values: { image: "a" }, needs: plugins.flatMap(({ needs }) => needs) };
  const manifests = loadAll((await installFiles(model, "1.0.0"))["manifests/3-pratique.yaml"]);
  const { rules } = manifests.find(({ kind }) => kind === "ClusterRole");
  expect(rules.slice(-3)).toEqual([
    { apiGroups: [""], resources: ["octopodes", "pods/log"], verbs: ["get"] },
    { apiGroups: ["x.io"], resources: ["octopodes", "pods/log"], verbs: ["get"] },
    rbac[1],
  ]);
});

test("Log takes pino's calls, and leaves the level to the server", () => {
  const lines = [];
  const log = pino({ base: undefined, timestamp: false }, { write: (line) => lines.push(JSON.parse(line)) });
  attachHost(createHost({ log }));
  Log.level = "trace";
  Log.debug("unseen");
  Log.silent("unseen");
  Log.info("%s of %d", "one", 2);
  Log.child({ part: 1 }, { msgPrefix: "> " }).warn({ n: 2 }, "got %j", [3]);
  Log.error(new Error("bad"));
  Log.flush();
  expect(lines).toMatchObject([{ msg: "one of 2" }, { part: 1, n: 2, msg: "> got [3]" }, { err: { message: "bad" } }]);
  expect([Log.level, Log.isLevelEnabled("debug"), Log.child({ a: 1 }).bindings()]).toEqual(["info", false, { a: 1 }]);
});

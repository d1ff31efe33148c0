import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { pratiqueJson, scratchFolder } from "./command.fixture.js";
import { registerWebhooks, startReplica } from "./replicas.fixture.js";

const MODULE = join(import.meta.dirname, "policies/pepr-module");
const MERGE = { "content-type": "application/merge-patch+json" };
const CAKES = "/apis/example.com/v1/namespaces/bakery/cakes";
const BAKERY = "/api/v1/namespaces/bakery";
const SOON = { timeout: 60_000 };

const cake = (name, namespace = "bakery") => ({
  apiVersion: "example.com/v1",
  kind: "Cake",
  metadata: { name, namespace, labels: { order: "1", draft: "" }, annotations: { note: "" } },
  spec: { layers: 3 },
});

test.each([
  { name: "its entry file", path: join(MODULE, "pepr.fixture.ts") },
  { name: "its whole folder", path: MODULE },
])("a Pepr module runs offline, given $name", async ({ path }) => {
  const input = [cake("lemon-cake"), cake("lemon-cake", "closed")].map((object) => JSON.stringify(object)).join("\n");
  const { results } = await pratiqueJson(["check", "-", "--policies", path], { input });
  expect(results[0].warnings.map(({ message }) => message)).toEqual(["mind the icing"]);
  expect(results[0].object.metadata).toMatchObject({
    labels: { size: "tall" },
    annotations: { "bakery.pratique.dev/bakery": "succeeded" },
    finalizers: ["pratique.dev/finalizer"],
  });
  expect(results[1].patch).toEqual([]);
});

test("a module takes its settings from package.json, and reads the --cluster files as it loads and later", async () => {
  const scratch = scratchFolder({
    "module/package.json": { name: "shop", pepr: { uuid: "from-json", onError: "reject" } },
    "module/pepr.ts": `
      import { a, Capability, K8s, kind, PeprModule } from "pepr";
      import cfg from "./package.json";
      const read = async () => (await K8s(kind.ConfigMap).InNamespace("default").Get("prices")).data.cake;
      const atLoad = await read();
      const Prices = new Capability({ name: "prices" });
      Prices.When(a.Secret).IsCreated().Mutate(async (request) => request.SetLabel("price", atLoad + (await read())));
      new PeprModule(cfg, [Prices]);`,
    "cluster.json": { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "prices" }, data: { cake: "4" } },
    "input.json": { apiVersion: "v1", kind: "Secret", metadata: { name: "bill" } },
  });
  onTestFinished(scratch.remove);
  const args = ["check", "input.json", "--policies", "module", "--cluster", "cluster.json"];
  const { results } = await pratiqueJson(args, { cwd: scratch.path });
  expect(results[0].object.metadata).toMatchObject({
    labels: { price: "44" },
    annotations: { "from-json.pratique.dev/prices": "succeeded" },
  });
});

describe.skipIf(!hasPrograms())("a Pepr module, behind a real API server", () => {
  let plane, replica;
  const get = async (path) => (await plane.request("GET", path)).body;
  const messages = () => replica.logs.map(({ msg }) => msg);
  const storedKeys = () => String(messages().filter((msg) => msg.startsWith("stored")));

  beforeAll(async () => {
    plane = await ControlPlane.start();
    await plane.request("POST", "/api/v1/namespaces", { metadata: { name: "bakery" } });
    replica = await startReplica(["--policies", join(MODULE, "pepr.fixture.ts"), "--kubeconfig", plane.kubeconfig]);
    await replica.ready();
    await registerWebhooks(plane, replica, "bakery", ["cakes", "secrets", "pods"]);
    await eventually("both webhooks", async () => {
      const { body, warnings } = await plane.request("POST", `${CAKES}?dryRun=All`, cake("dry-cake"));
      return body.spec?.icing && warnings.length;
    });
  });
  afterAll(async () => {
    await replica?.stop();
    await plane.stop();
  });

  test("an object is mutated, validated, reconciled and finalized", async () => {
    const made = await plane.request("POST", CAKES, cake("lemon-cake"));
    expect(made.body).toMatchObject({
      metadata: { finalizers: ["pratique.dev/finalizer"] },
      spec: { layers: 3, icing: "LEMON" },
    });
    expect(made.body.metadata.labels).toEqual({ order: "1", size: "tall" });
    expect(made.body.metadata.annotations).toEqual({ baker: "admin", "bakery.pratique.dev/bakery": "succeeded" });
    expect(await replica.logged("ADDED lemon-cake")).toMatchObject({ alias: "oven" });
    expect((await get(`${CAKES}/lemon-cake`)).status).toEqual({ baked: 3 });
    expect(await get(`${BAKERY}/configmaps/recipe-for-lemon-cake`)).toMatchObject({
      metadata: { ownerReferences: [{ uid: made.body.metadata.uid, blockOwnerDeletion: true }] },
      data: { text: "layers:\n  3" },
    });
    expect((await get(`${BAKERY}/events`)).items[0]).toMatchObject({
      reason: "Baked",
      involvedObject: { kind: "Cake" },
    });
    await expect
      .poll(replica.metrics, { timeout: 30_000 })
      .toMatch(/^pratique_cakes_baked 1$[^]*^pratique_layers\{cake="lemon-cake"\} 3$/m);
    expect(messages()).toEqual(
      expect.arrayContaining(["before CREATE lemon-cake", "after true JSONPatch", "after true undefined"]),
    );

    // The API server holds back the first objects of a new CRD for 2 s, and a removal replaces a write that is waiting.
    await expect.poll(storedKeys, SOON).toContain("v2-ordered lemon-cake");

    const patch = (body) => plane.request("PATCH", `${CAKES}/lemon-cake`, body, MERGE);
    expect(await patch({ spec: { layers: 1 } })).toMatchObject({
      status: 409,
      body: { message: expect.stringContaining("taken off") },
    });
    await patch({ metadata: { annotations: { keep: "yes" } } });
    await plane.request("DELETE", `${CAKES}/lemon-cake`);
    await replica.logged("kept");
    await replica.logged("going lemon-cake");
    expect((await patch({ metadata: { annotations: { keep: null } } })).status).toBe(200);
    await replica.logged("DELETED lemon-cake");
    expect((await get(`${BAKERY}/configmaps/recipe-for-lemon-cake`)).code).toBe(404);
  });

  test("the dry run wrote neither to the Store nor through K8s()", async () => {
    expect((await get(`${BAKERY}/configmaps`)).items.map(({ metadata }) => metadata.name)).toEqual([
      "ticket-lemon-cake",
    ]);
    expect(storedKeys()).toContain("v2-ordered lemon-cake");
    expect(storedKeys()).not.toContain("dry-cake");
  });

  test("an object that has lost its label is not taken for deleted, and is still finalized", async () => {
    await plane.request("POST", CAKES, cake("plain-cake"));
    await replica.logged("ADDED plain-cake");
    await plane.request("PATCH", `${CAKES}/plain-cake`, { metadata: { labels: { order: null } } }, MERGE);
    await plane.request("DELETE", `${CAKES}/plain-cake`);
    await expect.poll(async () => (await get(`${CAKES}/plain-cake`)).code, SOON).toBe(404);
    expect((await get(`${BAKERY}/configmaps/recipe-for-plain-cake`)).code).toBe(404);
    expect(messages()).not.toContain("DELETED plain-cake");
  });

  test("Secrets are decoded, and the module's onError lets a failed Mutate pass", async () => {
    const metadata = { name: "recipe", annotations: { secret: "yes" } };
    const secret = await plane.request("POST", `${BAKERY}/secrets`, { metadata, stringData: { word: "zest" } });
    expect(secret.body.data).toEqual({ word: btoa("zest"), shouted: btoa("ZEST"), twice: btoa(btoa("zest")) });
    const pod = await plane.request("POST", `${BAKERY}/pods`, {
      metadata: { name: "oven" },
      spec: { containers: [{ name: "a", image: "a" }] },
    });
    expect([pod.body.spec.containers[0].workingDir, pod.body.metadata.labels]).toEqual(["/kitchen", undefined]);
    expect(pod.warnings).toEqual([expect.stringContaining("Action failed: burnt")]);
    expect(await replica.metrics()).toContain(
      'pratique_policy_failures_total{policy="bakery/mutate-4",cause="error"} 1',
    );
  });

  test("every call of K8s() and fetch does its work", async () => {
    const site = createServer((_, reply) => reply.setHeader("content-type", "application/json").end('{"open":true}'));
    await once(site.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => site.close().closeAllConnections());
    await plane.request("POST", "/api/v1/namespaces", {
      metadata: { name: "errands", labels: { port: String(site.address().port) } },
    });
    expect((await replica.logged("ran the errands")).results).toEqual({
      finalizers: ["example.com/hold"],
      byLabel: ["Pod one"],
      byField: ["Pod two"],
      replicas: 3,
      // No kubelet runs, so the API server has no lines to give and no endpoint to reach.
      logs: [],
      proxy: [expect.any(Number), expect.stringContaining("depot")],
      raw: "1",
      missing: [404, 'pods "none" not found'],
      typo: expect.stringContaining("dta"),
      fetched: [{ open: true }, true],
      aborted: true,
      heard: ["ADDED", "DELETED"].flatMap((phase) => ["one", "two", "three"].map((name) => `${phase} ${name}`)),
    });
  });

  test("the schedule runs, and its progress is stored in format 1", async () => {
    await replica.logged("swept ok");
    const { items } = await get("/apis/pratique.dev/v1/namespaces/pratique-system/pratiquestores");
    const byName = Object.fromEntries(items.map(({ metadata, data }) => [metadata.name, data]));
    expect(Object.keys(byName)).toEqual(["bakery-bakery-e1f15451bd-schedule", "bakery-bakery-e1f15451bd-store"]);
    expect(JSON.parse(byName["bakery-bakery-e1f15451bd-schedule"].sweep)).toEqual({
      version: 1,
      runs: 1,
      since: expect.any(String),
    });
    // Once in each of two evaluators, and in the thread of the controllers.
    expect(messages().filter((msg) => msg === "the Store is ready")).toHaveLength(3);
  });
});

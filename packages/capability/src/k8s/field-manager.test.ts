import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { call, createRequest, pod } from "../../../core/src/requests.fixture.js";
import { lead, memoryConnection } from "../cluster.fixture.js";
import { a, Capability, K8s } from "../index.js";
import { fieldManagerOf } from "./field-manager.js";
import { handedOver } from "./managed-fields.js";

const write = (name) => K8s(a.ConfigMap).Apply({ metadata: { name, namespace: "shop" } });
const writeLater = (name) => sleep(1).then(() => write(name));

// It must come first, while nothing in this process has had a capability followed through an await.
test("the first action to wait is known by its capability, though it is no async function", async () => {
  const [cluster, capability] = [memoryConnection(), new Capability({ name: "first", store: false })];
  const apply = vi.spyOn(cluster.connection.client, "apply");
  capability
    .When(a.Pod)
    .IsCreated()
    .Mutate(() => writeLater("a"));
  const { engine, stop } = await lead([capability], { connection: cluster.connection });
  await engine.mutate(createRequest(pod()), call);
  await stop();
  expect(apply.mock.calls).toMatchObject([[{}, { fieldManager: "pratique/first" }]]);
});

test("a write is its capability's, wherever in its code it is made", async () => {
  const cluster = memoryConnection();
  const apply = vi.spyOn(cluster.connection.client, "apply");
  const capabilities = ["one", "two"].map((name) => {
    const capability = new Capability({ name });
    const { When, Store, OnSchedule } = capability;
    When(a.Pod)
      .IsCreated()
      .Mutate(() => void write(`${name} mutate`))
      .Validate(({ Approve }) => (void writeLater(`${name} validate`), Approve()))
      .Reconcile(() => writeLater(`${name} reconcile`))
      .Finalize(() => writeLater(`${name} finalize`));
    Store.onReady(async () => {
      await writeLater(`${name} listener`);
      await K8s(a.Pod)
        .Watch(() => writeLater(`${name} own-watch`))
        .start();
    });
    OnSchedule({ name: "once", every: 1, unit: "hours", completions: 1, run: () => writeLater(`${name} schedule`) });
    capability.ScheduleStore.setItem("once", '{"version":1,"runs":0,"since":"2000-01-01T00:00:00Z"}');
    return capability;
  });
  const { engine } = await lead(capabilities, { connection: cluster.connection });
  await engine.mutate(createRequest(pod()), call);
  await engine.validate(createRequest(pod()), call);
  cluster.put(pod({ finalizers: ["pratique.dev/finalizer"], deletionTimestamp: "2030-01-01T00:00:00Z" }));
  await writeLater("outside");

  const managers = () =>
    apply.mock.calls.flatMap(([{ kind, metadata }, { fieldManager }]) =>
      kind === "ConfigMap" ? `${metadata.name}: ${fieldManager}` : [],
    );
  const places = ["mutate", "validate", "reconcile", "finalize", "listener", "own-watch", "schedule"];
  const want = ["one", "two"].flatMap((name) => places.map((place) => `${name} ${place}: pratique/${name}`));
  await expect
    .poll(() => new Set(managers()), { timeout: 20_000 })
    .toEqual(new Set([...want, "outside: pratique-module"]));
});

test("each capability of each installation has a manager of its own, which the API server accepts", () => {
  const managers = [
    fieldManagerOf({ name: "a" }, "pratique"),
    fieldManagerOf({ name: "a" }, "staging"),
    fieldManagerOf({ name: "a", moduleId: "module" }, "pratique"),
    ...["a\n", "a\t", "x".repeat(200), "x".repeat(201)].map((name) => fieldManagerOf({ name }, "pratique")),
  ];
  expect(managers.slice(0, 3)).toEqual(["pratique/a", "pratique/staging/a", "pratique/module/a"]);
  expect(new Set(managers.filter((manager) => /^[ -~]{1,128}$/.test(manager))).size).toBe(7);
});

const entry = (manager, fieldsV1) => ({ manager, operation: "Apply", apiVersion: "v1", fieldsV1 });
const port = (...fields) => ({
  "f:ports": { 'k:{"port":80}': Object.fromEntries([".", "f:port", ...fields].map((field) => [field, {}])) },
});

test.each([
  { name: "has nothing left, and goes", old: port("f:name"), want: [] },
  { name: "keeps another's field with its item's key", old: port("f:name", "f:x"), want: [entry("old", port("f:x"))] },
])("after a takeover, the old manager $name", ({ old, want }) => {
  const own = entry("new", port("f:name"));
  const entries = handedOver([own, entry("old", old)], { from: ["old"], to: "new" });
  expect(entries).toEqual([own, ...want]);
  expect(handedOver(entries, { from: ["old"], to: "new" })).toBeUndefined();
});

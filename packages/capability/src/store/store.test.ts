import { createHost, KubeError } from "@pratique/core";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call, createRequest, pod } from "../../../core/src/requests.fixture.js";
import { lead, memoryConnection } from "../cluster.fixture.js";
import { a, Capability } from "../index.js";
import { ReplicatedStore } from "./store.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 10) => vi.advanceTimersByTimeAsync(ms);
const unreachable = () => Promise.reject(new KubeError("cut off", { code: 0, reason: "Unreachable" }));

async function open(host, name = "caps") {
  const capability = new Capability({ name });
  const { Store } = capability;
  const running = await lead([capability], host);
  await pass();
  return { Store, ...running };
}

test.each([
  { place: "in memory", hostOf: () => ({}) },
  { place: "in a cluster", hostOf: memoryConnection },
])("$place, any writes read back at once and end as on a Map", async ({ hostOf }) => {
  const step = fc.record({
    does: fc.constantFrom("set", "set", "remove", "clear", "swap"),
    key: fc.constantFrom("a", "__proto__", ""),
    value: fc.constantFrom("", "A", "B"),
    expected: fc.constantFrom(null, "A"),
    waits: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 15 }), async (steps) => {
    const { Store } = await open(hostOf());
    const model = new Map();
    let stored = {};
    Store.subscribe((data) => (stored = data));
    for (const { does, key, value, expected, waits } of steps) {
      if (does === "set") Store.setItem(key, model.set(key, value).get(key));
      if (does === "remove") Store.removeItem((model.delete(key), key));
      if (does === "clear") Store.clear(model.clear());
      if (does === "swap") {
        const [isSwapped] = await Promise.all([Store.compareAndSet(key, expected, value), pass()]);
        expect(isSwapped).toBe((model.get(key) ?? null) === expected);
        if (isSwapped) model.set(key, value);
      }
      expect(Store.getItem(key)).toBe(model.get(key) ?? null);
      if (waits) await pass();
    }
    await pass();
    expect(Store.keys().sort()).toEqual([...model.keys()].sort());
    expect(stored).toEqual(Object.fromEntries([...model].map(([key, value]) => [`v2-${key}`, value])));
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});

test("a compare-and-set whose reply is lost is known to have happened, though another has written since", async () => {
  const cluster = memoryConnection();
  const [one, other] = [await open(cluster), await open(cluster)];
  cluster.afterWrite = () => {
    cluster.afterWrite = () => undefined;
    other.Store.setItem("count", "2");
    return unreachable();
  };
  const [isSwapped] = await Promise.all([one.Store.compareAndSet("count", null, "1"), pass(5000)]);
  expect([isSwapped, one.Store.getItem("count")]).toEqual([true, "2"]);
});

test("writes outlast an outage, and one that is awaited says why it is late", async () => {
  const cluster = memoryConnection();
  const { Store } = await open(cluster);
  const create = vi.spyOn(cluster.connection.client, "create").mockImplementation(unreachable);
  const late = Store.setItemAndWait("a", "1").catch(({ message }) => message);
  await pass(600_000);
  Store.setItem("b", "2");
  expect(await late).toBe("the write was not confirmed in 15 s, and may still happen: cut off");
  create.mockRestore();
  await pass(5000);
  expect(cluster.list("PratiqueStore")[0].data).toEqual({ a: "1", b: "2" });
});

test("a Store in format 1 opens, under the name that it has always had", async () => {
  const cluster = memoryConnection();
  const metadata = { name: "pratique-caps-671c5c0b5e-store", namespace: "pratique-system" };
  cluster.put({ apiVersion: "pratique.dev/v1", kind: "PratiqueStore", metadata, capability: "caps", data: { a: "1" } });
  expect((await open(cluster)).Store.getItem("a")).toBe("1");
});

test("capabilities whose names read alike have Stores of their own", async () => {
  const cluster = memoryConnection();
  for (const name of ["x", "x-y", "X y"]) (await open(cluster, name)).Store.setItem("owner", name);
  await pass();
  expect(cluster.list("PratiqueStore").map(({ data }) => data)).toEqual(
    ["x", "x-y", "X y"].map((owner) => ({ owner })),
  );
});

test("a write that would not fit, or is not text, is refused and changes nothing", async () => {
  const { Store } = await open();
  Store.setItem("big", "é".repeat(500_000));
  expect(() => Store.setItem("more", "x".repeat(50_000))).toThrow(
    /^the Store is full: writing "more" would take it to 1050\d+ bytes, and the limit is 1048576$/,
  );
  expect(() => Store.setItem("count", 1)).toThrow("a value in the Store must be a string, not number");
  await expect(Store.setItemAndWait("half", "😀".slice(0, 1))).rejects.toThrow("half of a surrogate pair");
  expect(Store.keys()).toEqual(["big"]);
});

test("a write fits in the room that a removal freed, though the removed key is set again before either is sent", async () => {
  const cluster = memoryConnection();
  const { Store } = await open(cluster);
  const big = "x".repeat(600_000);
  await Promise.all([Store.setItemAndWait("current", big), pass()]);
  Store.removeItem("current");
  Store.setItem("previous", big);
  Store.setItem("current", "new");
  await pass();
  expect(Object.keys(cluster.list("PratiqueStore")[0].data).sort()).toEqual(["current", "previous"]);
});

test("in audit mode, a Store whose kind is installed after the start is read from then on", async () => {
  const cluster = memoryConnection();
  const missing = vi.spyOn(cluster.connection.client, "resourceOf").mockResolvedValue(undefined);
  const store = new ReplicatedStore();
  const place = { owner: "pratique", capability: "caps", purpose: "store" };
  await store.open(createHost({ connection: cluster.connection, mode: "audit" }), place);
  await pass(60_000);
  expect([store.api.keys(), cluster.watches.size]).toEqual([[], 0]);
  missing.mockRestore();
  (await open({ connection: cluster.connect() })).Store.setItem("banned", "ada");
  await pass(10_000);
  expect(store.api.getItem("banned")).toBe("ada");
});

test("a dry run writes nothing, even later, and does not affect a request beside it", async () => {
  const capability = new Capability({ name: "caps" });
  capability
    .When(a.Pod)
    .IsCreated()
    .Validate(async ({ Raw, Approve }) => {
      await new Promise((resolve) => setTimeout(resolve, 5));
      capability.Store.setItem(Raw.metadata.name, "seen");
      return Approve();
    });
  const { engine } = await lead([capability]);
  expect(engine.plugins[0].needs).toMatchObject([{ kind: { kind: "PratiqueStore" } }]);
  for (const name of ["dry", "real"])
    void engine.validate(createRequest(pod({ name }), { dryRun: name === "dry" }), call);
  await pass();
  expect(capability.Store.keys()).toEqual(["real"]);
});

test("a capability that says it has no Store asks nothing of the cluster", async () => {
  const cluster = memoryConnection();
  const capability = new Capability({ name: "caps", store: false });
  const { engine } = await lead([capability], cluster);
  expect(() => capability.Store).toThrow("remove its `store: false`");
  await pass();
  expect([engine.plugins[0].needs, cluster.list("CustomResourceDefinition")]).toEqual([[], []]);
});

async function reload({ engine }) {
  const capability = new Capability({ name: "caps" });
  const { Store } = capability;
  await Promise.all([engine.load(capability.toPlugins()), pass()]);
  return Store;
}

test("a request or a callback that outlasts a reload still has its writes stored", async () => {
  const old = await open(memoryConnection());
  const Store = await reload(old);
  old.Store.setItem("plain", "1");
  await pass();
  await Promise.all([old.Store.setItemAndWait("awaited", "2"), pass()]);
  expect(Store.keys().sort()).toEqual(["awaited", "plain"]);
});

test("a reload loses no write that the API server is refusing at the time", async () => {
  const cluster = memoryConnection();
  const old = await open(cluster);
  const create = vi.spyOn(cluster.connection.client, "create").mockImplementation(unreachable);
  old.Store.setItem("a", "1");
  const reloading = reload(old);
  await pass(60_000);
  create.mockRestore();
  await pass(5000);
  expect((await reloading).getItem("a")).toBe("1");
});

test("a Store that may have missed writes cannot be read, and still takes them", async () => {
  const cluster = memoryConnection();
  const { Store } = await open(cluster);
  cluster.isFresh = false;
  expect(() => Store.getItem("banned")).toThrow("the Store may be out of date");
  Store.setItem("a", "1");
  await pass();
  cluster.isFresh = true;
  expect([Store.getItem("banned"), Store.getItem("a")]).toEqual([null, "1"]);
});

test("a write that a restore of etcd has undone is forgotten, though the watch never saw it", async () => {
  const cluster = memoryConnection();
  const { Store } = await open(cluster);
  await Promise.all([Store.setItemAndWait("a", "backed up"), pass()]);
  const undone = async (object) => ({ ...object, metadata: { ...object.metadata, generation: 9 } });
  vi.spyOn(cluster.connection.client, "update").mockImplementationOnce(undone);
  await Promise.all([Store.setItemAndWait("a", "undone"), pass()]);
  await pass(15_000);
  expect(Store.getItem("a")).toBe("backed up");
});

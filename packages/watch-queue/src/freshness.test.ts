import { PassThrough } from "node:stream";
import { KubeError, NAMESPACE_KIND, noMetrics, onAbort, silentLogger, sleep, systemClock } from "@pratique/core";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { LiveCluster, SharedInformers } from "./index.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);
const failure = (code, reason = "Any") => new KubeError(reason, { code, reason });
const shop = (stage, resourceVersion = "50") => ({
  metadata: { name: "shop", uid: "shop", resourceVersion, labels: { stage } },
});

/**
 * A cached view of one Namespace. The API server's watches are quiet, and end on time. While `server.fault` is an
 * error every call fails with it, and while it is "silence" none is answered; `server.refusal` spares `/livez`.
 */
async function watched(options = {}) {
  const server = { items: [shop("old")], revision: "100", fault: undefined, refusal: undefined, livez: undefined };
  server.served = [NAMESPACE_KIND];
  const calls = [];
  const streams = new Set();
  async function answer(name, { signal, timeoutMs = 30_000, freshConnection }) {
    calls.push(name);
    if (server.delayMs) await sleep(systemClock, Math.min(server.delayMs, timeoutMs), signal);
    if (server.delayMs > timeoutMs) throw failure(0, "DeadlineExceeded");
    if (server.fault === "silence" || (server.deadConnections > 0 && !freshConnection && server.deadConnections--)) {
      await sleep(systemClock, timeoutMs, signal);
      throw signal?.reason ?? failure(0, "DeadlineExceeded");
    }
    const error = server.fault ?? (name === "livez" ? server.livez : server.refusal);
    if (error) throw error;
    return { items: structuredClone(server.items), resourceVersion: server.revision };
  }
  const client = {
    request: (_method, _path, options) => answer("livez", options),
    list: (_, options) => answer("list", options),
    get: async (_, options) => (await answer("get", options)).items[0],
    resourcesIn: async () => server.served,
    async *pages(_, options) {
      yield await answer("page", options);
    },
    async watch(_, options) {
      await answer("watch", options);
      const stream = new PassThrough({ objectMode: true });
      if (server.replayed) stream.write(server.replayed);
      streams.add(stream.on("close", () => streams.delete(stream)));
      onAbort(options.signal, () => stream.destroy(options.signal.reason));
      setTimeout(() => server.fault !== "silence" && stream.end(), options.timeoutSeconds * 1000);
      return stream;
    },
  };
  const gauges = {};
  const gauge = ({ name }) => ({ track: (read) => ((gauges[name] = read), () => undefined) });
  const log = { ...silentLogger, warn: vi.fn() };
  const informers = new SharedInformers({ ...options, client, log, metrics: { ...noMetrics, gauge } });
  const view = new LiveCluster({ client, informers });
  const life = new AbortController();
  onTestFinished(() => life.abort());
  await view.cache([{ kind: NAMESPACE_KIND, cached: true }], life.signal);
  const informer = informers.hold(NAMESPACE_KIND, life.signal);
  const heard = [];
  informer.subscribe(({ type }) => heard.push(type));
  await pass(3000);
  heard.length = calls.length = 0;

  /** Where an answer came from and what it was. */
  async function read() {
    const found = view.get(NAMESPACE_KIND, "shop");
    if (!(found instanceof Promise)) return `cached ${found.metadata.labels.stage}`;
    const outcome = found.then(
      (object) => `direct ${object?.metadata.labels.stage}`,
      ({ message }) => message,
    );
    await pass(1000);
    return outcome;
  }
  const reset = () => streams.forEach((stream) => stream.destroy(failure(0, "Unreachable")));
  const endWatch = () => streams.forEach((stream) => stream.end());
  const count = (name) => calls.filter((call) => call === name).length;
  return { server, informers, informer, view, heard, gauges, log, life, read, reset, endWatch, count };
}

test.each([
  { name: "refused", fault: failure(0, "Unreachable") },
  { name: "dropped in silence", fault: "silence" },
  { name: "answered by a load balancer", fault: failure(503) },
  { name: "not authenticated", fault: failure(401) },
])("when requests are $name, reads fail within 5 s, and it recovers by itself", async ({ fault }) => {
  const { server, informers, gauges, read, count } = await watched();
  server.fault = fault;
  server.items = [shop("new", "101")];
  await pass(5000);
  expect(gauges.watch_staleness_seconds()).toBeGreaterThanOrEqual(5);
  const reading = read();
  await pass(10_000);
  expect(await reading).toMatch(/^the cache of v1\/Namespace is out of date, and a direct read failed/);
  await pass(600_000);
  expect([informers.isConnected, gauges.api_server_reachable()]).toEqual([false, 0]);
  expect(count("livez") + count("watch") + count("list")).toBeLessThan(800);

  server.fault = undefined;
  expect(await read()).toBe("direct new");
  await pass(7000);
  expect([informers.isConnected, await read(), gauges.watch_staleness_seconds()]).toEqual([true, "cached new", 0]);
});

test("one reset connection costs no list and no direct read", async () => {
  const { informers, informer, reset, count } = await watched();
  reset();
  for (let i = 0; i < 100; i++) {
    await pass(100);
    expect([informer.isFresh, informers.isConnected]).toEqual([true, true]);
  }
  expect([count("list"), count("watch")]).toEqual([0, 1]);
});

test.each([2200, 5000])(
  "an API server that takes %i ms to answer keeps its watches, and counts as there",
  async (ms) => {
    const { server, informers, log, count } = await watched({ watchSeconds: 600 });
    server.delayMs = ms;
    for (let i = 0; i < 120; i++) {
      await pass(500);
      expect(informers.isConnected).toBe(true);
    }
    expect([count("watch"), count("list"), log.warn.mock.calls]).toEqual([0, 0, []]);
  },
);

test("a dead connection to an API server that answers a new one reopens the watches", async () => {
  const { server, informers, read, count } = await watched();
  server.deadConnections = 1;
  await pass(5000);
  expect([count("watch"), informers.isConnected, await read()]).toEqual([1, true, "cached old"]);
});

test("a cut in the middle of a routine list is noticed as soon", async () => {
  const { server, informer, endWatch, count } = await watched({ relistMs: 1000 });
  server.fault = "silence";
  endWatch();
  await pass(5000);
  expect([count("list"), informer.isFresh]).toEqual([1, false]);
});

test("an etcd that fails a check now and then is sent no lists", async () => {
  const { server, count } = await watched();
  for (let i = 0; i < 20; i++) {
    server.livez = i % 2 ? undefined : failure(500);
    await pass(2000);
  }
  expect(count("list")).toBe(0);
});

test("in good health it asks once in 2 s, and for one object with each watch; once let go, nothing", async () => {
  const { life, count } = await watched();
  await pass(600_000);
  life.abort();
  await pass(600_000);
  expect([count("livez"), count("list")]).toEqual([300, 0]);
  expect(count("page")).toBeLessThanOrEqual(count("watch"));
  expect(count("watch")).toBeLessThan(28);
});

test.each([403, 404, 429, 500])("a %i from /livez shows that the API server is there", async (code) => {
  const { server, informers, read } = await watched();
  server.livez = failure(code);
  await pass(60_000);
  expect([informers.isConnected, await read()]).toEqual([true, "cached old"]);
});

test.each([
  [403, "Forbidden"],
  [404, "KindNotServed"],
  [500, "InternalError"],
])("a kind that turns to %i %s fails its reads, deletes nothing, and disconnects nothing", async (code, reason) => {
  const { server, informers, informer, view, heard, read } = await watched();
  server.refusal = failure(code, reason);
  await pass(50_000);
  expect(await read()).toContain(reason);
  await expect(view.list(NAMESPACE_KIND)).rejects.toMatchObject({ reason });
  expect([heard, informer.list().length, informers.isConnected]).toEqual([[], 1, true]);
  server.refusal = undefined;
  await pass(10_000);
  expect([await read(), heard]).toEqual(["cached old", []]);
});

test("a kind whose CRD is deleted during an outage has no objects afterwards, as for a new replica", async () => {
  const { server, view, read, reset } = await watched();
  server.fault = failure(0, "Unreachable");
  reset();
  await pass(10_000);
  Object.assign(server, { fault: undefined, refusal: failure(404, "KindNotServed"), served: [] });
  await pass(10_000);
  expect([await read(), await view.list(NAMESPACE_KIND)]).toEqual(["direct undefined", []]);
});

test("requests that find a cache stale share one list", async () => {
  const { server, view, count } = await watched();
  server.refusal = failure(429);
  await pass(50_000);
  server.refusal = undefined;
  const before = count("list");
  await Promise.all(Array.from({ length: 100 }, () => view.list(NAMESPACE_KIND)));
  expect(count("list") - before).toBe(1);
});

test("a restore that breaks no connection is noticed within a minute", async () => {
  const { server, log, read } = await watched();
  Object.assign(server, { items: [shop("restored", "20")], revision: "30" });
  await pass(55_000);
  expect(await read()).toBe("cached restored");
  expect(log.warn.mock.calls).toMatchObject([
    [{ reason: expect.stringContaining("from resourceVersion 100 to 30") }, expect.any(String)],
  ]);
});

test("the watches of an API server that ran through a restore are not believed until it is restarted", async () => {
  const { server, informer, heard, read } = await watched();
  Object.assign(server, { items: [], revision: "30" });
  while (informer.isFresh) await pass(100);
  server.replayed = { type: "ADDED", object: shop("lost") };
  for (let i = 0; i < 100; i++) expect(await read()).toBe("direct undefined");
  server.replayed = undefined;
  await pass(15_000);
  expect([heard, informer.isFresh]).toEqual([["DELETED"], true]);
});

test.each([
  {
    name: "the API server was down",
    async interrupt({ server, reset }) {
      server.fault = failure(0, "Unreachable");
      reset();
      await pass(300);
      server.fault = undefined;
    },
  },
  {
    name: "only etcd was down",
    async interrupt({ server }) {
      server.livez = failure(500);
      await pass(8000);
      server.livez = undefined;
    },
  },
  {
    name: "this process was suspended",
    interrupt({ reset }) {
      vi.setSystemTime(Date.now() + 60_000);
      reset();
    },
  },
])("after $name, a restore is found though every version is as before", async ({ interrupt }) => {
  const cluster = await watched();
  await interrupt(cluster);
  cluster.server.items = [shop("restored")];
  await pass(5000);
  expect([await cluster.read(), cluster.heard]).toEqual(["cached restored", ["MODIFIED"]]);
});

test("a cache of part of a kind answers its index while it is fresh, and no other read", async () => {
  const { server, informers, life, reset } = await watched();
  const client = { list: vi.fn(async () => ({ items: [shop("direct")] })) };
  const hold = vi.spyOn(informers, "hold");
  const view = new LiveCluster({ client, informers });
  const index = { kind: NAMESPACE_KIND, keys: ({ metadata }) => [metadata.name] };
  await Promise.all([view.cacheIndex(index, "stage", life.signal), pass(3000)]);
  expect(hold.mock.calls).toEqual([[NAMESPACE_KIND, life.signal, { labelSelector: "stage" }]]);
  expect(view.lookup(index, "shop")).toEqual([shop("old")]);
  expect(await view.list(NAMESPACE_KIND)).toEqual([shop("direct")]);

  server.fault = failure(0, "Unreachable");
  reset();
  await pass(20_000);
  expect(await view.lookup(index, "shop")).toEqual([shop("direct")]);
});

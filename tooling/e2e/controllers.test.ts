import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually, FaultyProxy, hasPrograms } from "../control-plane/index.js";
import { root, scratchFolder } from "./command.fixture.js";
import { kubeconfigFor, startReplica } from "./replicas.fixture.js";

describe.skipIf(!hasPrograms())("pratique serve, connected to a real API server", () => {
  let plane, proxy, scratch;

  beforeAll(async () => {
    plane = await ControlPlane.start();
    proxy = await FaultyProxy.start(plane.port);
    scratch = scratchFolder({
      kubeconfig: kubeconfigFor(plane, { port: proxy.port }),
      nobody: kubeconfigFor(plane, { as: "nobody" }),
    });
  });
  beforeEach(() => void (proxy.isRefusing = false));
  afterAll(async () => {
    scratch.remove();
    await proxy.stop();
    await plane.stop();
  });

  async function start(policy, { id = policy, kubeconfig = "kubeconfig", env } = {}) {
    const policies = join(import.meta.dirname, `policies/${policy}.fixture.ts`);
    const args = [
      "--policies",
      policies,
      "--kubeconfig",
      join(scratch.path, kubeconfig),
      "--no-tenants",
      "--id",
      id,
      "--lease-seconds",
      "5",
    ];
    const replica = await startReplica(args, { env: { ...env, TMPDIR: scratch.path } });
    onTestFinished(() => replica.stop("SIGKILL"));
    return replica;
  }

  async function startReady(policy, options) {
    const replica = await start(policy, options);
    await replica.ready();
    return replica;
  }

  async function ask(replica, command, data, more) {
    const { warnings, status } = await replica.validate(command, data, more);
    return status?.message ?? warnings[0].replace("store/validate-1: ", "");
  }

  async function storedData(id) {
    const { body } = await plane.request("GET", "/apis/pratique.dev/v1/namespaces/pratique-system/pratiquestores");
    return body.items.find(({ metadata }) => metadata.name.startsWith(`${id}-`))?.data;
  }

  test("a server that starts during an outage answers what it can, and is ready once that is over", async () => {
    proxy.isRefusing = true;
    const replica = await start("store", { id: "outage" });
    expect(await ask(replica, "ping")).toBe("pong");
    expect(await ask(replica, "get", { key: "any" })).toContain("the Store has not loaded yet");
    expect(await ask(replica, "set", { key: "early", value: "kept" })).toBe("kept");
    expect(await replica.isReady()).toBe(false);

    proxy.isRefusing = false;
    await replica.ready();
    expect(await ask(replica, "get", { key: "any" })).toBe("null");
    await expect.poll(() => storedData("outage"), { timeout: 30_000 }).toEqual({ early: "kept" });
  });

  test("a Store that is forbidden fails only the actions that read it", async () => {
    const replica = await startReady("store", { kubeconfig: "nobody" });
    expect(await ask(replica, "ping")).toBe("pong");
    expect(await ask(replica, "get", { key: "any" })).toContain("the Store has not loaded yet");
  });

  test("two replicas each add 1 to a key 200 times while their connections are cut, and it reads 400", async () => {
    const replicas = await Promise.all([1, 2].map(() => startReady("store", { id: "count" })));
    let lost = 0;
    for (let round = 0; round < 8; round++) {
      const counting = Promise.all(replicas.map((replica) => ask(replica, "count", { times: "25" })));
      await sleep(40);
      proxy.cut();
      for (const answer of await counting) lost += Number(answer);
    }
    expect(await storedData("count")).toEqual({ count: "400" });
    expect(lost).toBeGreaterThan(0);
    for (const replica of replicas)
      await expect.poll(() => ask(replica, "get", { key: "count" }), { timeout: 30_000 }).toBe("400");
  });

  test("an awaited write survives kill -9, any other survives SIGTERM, and a dry run writes nothing", async () => {
    const first = await startReady("store", { id: "kept" });
    expect(await ask(first, "set", { key: "dry", value: "run" }, { dryRun: true })).toBe("null");
    await expect(ask(first, "set-and-die", { key: "__proto__", value: "" })).rejects.toThrow("socket hang up");

    const second = await startReady("store", { id: "kept" });
    expect(await second.validate("get", { key: "__proto__" })).toMatchObject({ allowed: true });
    expect(await ask(second, "fill", { key: "tags", text: "<", times: "170000" })).toBe("ok");
    expect(await ask(second, "fill", { key: "more", text: "<", times: "10000" })).toContain("the Store is full");
    proxy.isRefusing = true;
    proxy.cut();
    await ask(second, "set", { key: "last", value: "words" });
    const stopping = second.stop("SIGTERM");
    await second.logged("stopping");
    proxy.isRefusing = false;
    await stopping;
    expect(second.child.exitCode).toBe(0);
    expect(Object.keys(await storedData("kept"))).toEqual(["__proto__", "last", "tags"]);
  });

  test("a callback that throws, rejects or hangs stops nothing else", async () => {
    const create = (name) => plane.request("POST", "/api/v1/namespaces/faults/configmaps", { metadata: { name } });
    await plane.request("POST", "/api/v1/namespaces", { metadata: { name: "faults" } });
    for (const name of ["hangs", "rejects", "strays", "throws"]) await create(name);
    const replica = await startReady("faults");
    await replica.logged("an error that nothing caught");
    await create("later");

    const doneBy = () => new Set(replica.logs.filter(({ msg }) => msg === "did later").map(({ alias }) => alias));
    await expect.poll(doneBy, { timeout: 30_000 }).toEqual(new Set(["watch", "reconcile"]));
    expect(await replica.validate("any", {}, { namespace: "faults" })).toMatchObject({ allowed: true });
    await replica.logged("a listener of the Store failed");
    const scraped = () => expect.poll(replica.metrics, { timeout: 30_000 });
    await scraped().toMatch(/^pratique_queue_retries_total\{queue="faults\/v1\/ConfigMap"\} [1-9]/m);
    await scraped().toMatch(/^pratique_queue_depth\{queue="faults\/v1\/ConfigMap"\} \d/m);
    const metrics = await replica.metrics();
    expect(metrics).toMatch(/^pratique_watch_staleness_seconds\{kind="v1\/ConfigMap".* \d/m);
    expect(metrics).toMatch(
      /^pratique_policy_duration_seconds_count\{policy="faults\/reconcile",phase="validate"\} 1$/m,
    );
  });

  test("the example in the docs reconciles and finalizes", async () => {
    const [, code] = /```ts\n(.*?)```/s.exec(readFileSync(join(root, "docs/controllers.md"), "utf8"));
    const replica = await startReplica([
      "--policies",
      scratch.write("teams.ts", code),
      "--kubeconfig",
      plane.kubeconfig,
    ]);
    onTestFinished(() => replica.stop());
    const metadata = { name: "shop", labels: { team: "sales" }, finalizers: ["pratique.dev/finalizer"] };
    await plane.request("POST", "/api/v1/namespaces", { metadata });
    await expect.poll(() => storedData("pratique"), { timeout: 60_000 }).toEqual({ shop: "sales" });
    expect((await plane.request("GET", "/api/v1/namespaces/shop/resourcequotas/team")).body.spec.hard).toEqual({
      pods: "50",
    });
    await plane.request("DELETE", "/api/v1/namespaces/shop");
    await expect.poll(() => storedData("pratique"), { timeout: 60_000 }).toEqual({});
  });

  test("1,000 objects are reconciled and finalized while the API server, the connections and the leader fail", async () => {
    const objects = "/api/v1/namespaces/chaos/configmaps";
    const names = Array.from({ length: 1000 }, (_, i) => `object-${String(i).padStart(3, "0")}`);
    const env = { JOURNAL: scratch.write("journal", ""), RELEASE: join(scratch.path, "release") };
    const journal = () =>
      readFileSync(env.JOURNAL, "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    const lastSteps = (wanted) =>
      new Map(
        journal()
          .filter(({ event }) => event === wanted)
          .map(({ name, step }) => [name, step]),
      );
    const remaining = async () => (await plane.request("GET", objects)).body.items.map(({ metadata }) => metadata.name);

    await plane.request("POST", "/api/v1/namespaces", { metadata: { name: "chaos" } });
    const replicas = new Set(await Promise.all([1, 2, 3].map(() => startReady("journal", { env }))));
    const leader = () =>
      eventually("a leader", async () => {
        for (const replica of replicas) if (await replica.isLeader()) return replica;
      });
    async function killLeader() {
      const victim = await leader();
      replicas.delete(victim);
      await victim.stop("SIGKILL");
      appendFileSync(env.JOURNAL, `${JSON.stringify({ event: "killed", pid: victim.child.pid })}\n`);
    }
    async function restartApiServer() {
      await plane.killApiServer();
      await plane.startApiServer();
    }
    /** Sends a request for each object until it gets one of the statuses, and sets off each fault on the way. */
    async function forAll(send, statuses, faults) {
      const waiting = names.entries();
      const worker = async () => {
        for (const [i, name] of waiting) {
          await faults[i]?.();
          await eventually(`a request for ${name}`, async () => statuses.includes((await send(name)).status), 150_000);
        }
      };
      await Promise.all(Array.from({ length: 12 }, worker));
    }

    await leader();
    const metadata = { finalizers: ["journal.pratique.dev/finalizer"] };
    const create = (name) => plane.request("POST", objects, { metadata: { ...metadata, name }, data: { step: "1" } });
    await forAll(create, [201, 409], { 300: () => proxy.cut(), 600: () => proxy.cut() });
    const merge = { "content-type": "application/merge-patch+json" };
    const change = (name) => plane.request("PATCH", `${objects}/${name}`, { data: { step: "2" } }, merge);
    await forAll(change, [200], { 200: killLeader, 700: restartApiServer });
    const reconciled = () => [...lastSteps("reconciled").values()].filter((step) => step === "2").length;
    await expect.poll(reconciled, { timeout: 90_000, interval: 250 }).toBe(1000);

    await forAll((name) => plane.request("DELETE", `${objects}/${name}`), [200, 404], {
      200: () => proxy.cut(),
      500: killLeader,
    });
    const held = names.filter((name) => name.endsWith("00"));
    await expect.poll(remaining, { timeout: 90_000, interval: 500 }).toEqual(held);
    expect([...lastSteps("finalized").keys()].sort()).toEqual(names.filter((name) => !held.includes(name)));
    scratch.write("release", "");
    await expect.poll(remaining, { timeout: 90_000, interval: 250 }).toEqual([]);
    expect(lastSteps("finalized").size).toBe(1000);

    const running = new Map();
    const overlaps = [];
    for (const { event, name, pid } of journal()) {
      if (event === "start" && running.has(name)) overlaps.push(name);
      if (event === "start") running.set(name, pid);
      if (event === "end") running.delete(name);
      if (event === "killed") for (const [key, runner] of running) if (runner === pid) running.delete(key);
    }
    expect(overlaps).toEqual([]);
    expect(new Set(journal().map(({ pid }) => pid)).size).toBe(3);
  }, 400_000);
});

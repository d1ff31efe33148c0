import { setTimeout as sleep } from "node:timers/promises";
import { createHost, MemoryCluster, noMetrics } from "@pratique/core";
import { Engine } from "@pratique/engine";
import { expect, onTestFinished, test } from "vitest";
import { call, createRequest, pod, recordingLogger } from "../../core/src/requests.fixture.js";
import { a, Capability, K8s, Log, metricsCollector, policyImports } from "./index.js";

const clusterIn = (region) =>
  new MemoryCluster([
    { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "site", namespace: "shop" }, data: { region } },
  ]);
const regionBy = async (api) => (await api(a.ConfigMap).InNamespace("shop").Get("site")).data.region;

async function engineIn(region, plugins) {
  const [log, counted] = [recordingLogger(), []];
  const metrics = { ...noMetrics, counter: ({ name }) => ({ add: () => name === "seen" && counted.push(name) }) };
  const engine = new Engine({ cluster: clusterIn(region), log, metrics });
  onTestFinished(() => engine.stop());
  await engine.load(plugins);
  const ask = async () => (await engine.validate(createRequest(pod()), call)).findings[0].message;
  return { engine, log, counted, ask };
}

function validating(action) {
  const capability = new Capability({ name: "site" });
  capability.When(a.Pod).IsCreated().Validate(action);
  return capability;
}

/** No async function, so that nothing tells in advance that it will wait. */
const reading = () =>
  validating(({ Deny }) =>
    sleep(1).then(async () => {
      const region = await regionBy(K8s);
      Log.info(region);
      metricsCollector.incCounter("seen");
      return Deny(region);
    }),
  );

test.each([
  ["a capability each", () => [reading().toPlugins(), reading().toPlugins()]],
  ["one capability", (one = reading()) => [one.toPlugins(), one.toPlugins()]],
  ["the same plugins", (plugins = reading().toPlugins()) => [plugins, plugins]],
])("two engines with %s keep their own cluster, log and metrics", async (_, make) => {
  metricsCollector.addCounter("seen", "Pods");
  const [first, second] = make();
  const [east, west] = [await engineIn("east", first), await engineIn("west", second)];
  expect(await Promise.all([east.ask(), west.ask(), east.ask()])).toEqual(["east", "west", "east"]);
  await west.engine.stop();
  expect(await east.ask()).toBe("east");
  expect([east.counted.length, west.counted.length]).toEqual([3, 1]);
  expect(JSON.stringify(east.log.lines)).toMatch(/^(?!.*west).*east/);
  expect(JSON.stringify(west.log.lines)).toMatch(/^(?!.*east).*west/);
});

test("each engine has a Store of its own, which starts with what the module did to it", async () => {
  const capability = validating(({ Deny }) => {
    Store.setItem("count", `${Store.getItem("count")}+`);
    return Deny(`${Store.getItem("count")} ${Store.getItem("region")}`);
  });
  const { Store } = capability;
  Store.setItem("count", "0");
  let ready = 0;
  Store.onReady(async () => {
    Store.setItem("region", await regionBy(K8s));
    ready++;
  });
  const plugins = capability.toPlugins();
  const [east, west] = [await engineIn("east", plugins), await engineIn("west", plugins)];
  await expect.poll(() => ready).toBe(2);
  expect([await east.ask(), await east.ask(), await west.ask()]).toEqual(["0+ east", "0++ east", "0+ west"]);
});

test("code outside any action gets the host that it was given, and never a guess between two", async () => {
  const { pratique: given } = await policyImports(createHost({ cluster: clusterIn("north") }));
  await engineIn("east", reading().toPlugins());
  expect(await regionBy(K8s)).toBe("east");
  await engineIn("west", reading().toPlugins());
  await expect(regionBy(K8s)).rejects.toThrow("outside any action while several engines run");
  expect(await regionBy(given.K8s)).toBe("north");
});

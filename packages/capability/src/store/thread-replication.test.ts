import { expect, onTestFinished, test } from "vitest";
import { lead, memoryConnection } from "../cluster.fixture.js";
import { Capability } from "../index.js";

async function open(storeChannel) {
  const capability = new Capability({ name: "caps" });
  const { Store } = capability;
  Store.setItem("mode", "default");
  const { stop } = await lead([capability], { storeChannel });
  onTestFinished(stop);
  await new Promise((ready) => Store.onReady(ready));
  return Store;
}

test("with no cluster, the threads of one server share a Store, and another server's do not", async () => {
  const [one, two, other] = [await open("a"), await open("a"), await open("b")];
  await one.setItemAndWait("mode", "strict");
  expect([two.getItem("mode"), other.getItem("mode")]).toEqual(["strict", "default"]);
  expect(await two.compareAndSet("count", null, "1")).toBe(true);
  expect(await one.compareAndSet("count", null, "2")).toBe(false);
  await one.removeItemAndWait("count");

  const late = await open("a");
  await expect
    .poll(() => [late.getItem("mode"), late.keys(), one.getItem("mode")])
    .toEqual(["strict", ["mode"], "strict"]);
});

test("a thread that starts late does not repeat the module's first writes, and makes its later ones", async () => {
  const { connection } = memoryConnection();
  async function start(isLateThread) {
    const capability = new Capability({ name: "caps" });
    const { Store } = capability;
    Store.setItem("mode", "default");
    const ready = new Promise((resolve) => Store.onReady(() => resolve(Store.setItemAndWait("count", "0"))));
    onTestFinished((await lead([capability], { connection, isLateThread })).stop);
    await ready;
    return Store;
  }
  const first = await start(false);
  expect([first.getItem("mode"), first.getItem("count")]).toEqual(["default", "0"]);
  await Promise.all([first.setItemAndWait("mode", "strict"), first.setItemAndWait("count", "7")]);

  await (await start(true)).setItemAndWait("later", "yes");
  await expect.poll(() => ["mode", "count", "later"].map(first.getItem)).toEqual(["strict", "7", "yes"]);
});

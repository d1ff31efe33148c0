import { expect, onTestFinished, test } from "vitest";
import { lead } from "../cluster.fixture.js";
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

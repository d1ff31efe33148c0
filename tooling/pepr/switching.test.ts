// Follows the steps of docs/coming-from-pepr.md, from a cluster that the real Pepr runs in.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually } from "../control-plane/index.js";
import { pratique, scratchFolder } from "../e2e/command.fixture.js";
import { Installation, mustSucceed } from "./installation.fixture.js";
import { PEPR_STORES } from "./pepr-stores.fixture.js";
import { startPepr } from "./real-pepr.fixture.js";

const SHOP = join(import.meta.dirname, "shop");
const API = "/api/v1/namespaces/shop";
const STORES = "/apis/pepr.dev/v1/namespaces/pepr-system/peprstores";
const MERGE = { "content-type": "application/merge-patch+json" };
const SOON = { timeout: 90_000 };

test.skipIf(!process.env.REAL_PEPR)("a cluster moves from Pepr, and loses nothing", { timeout: 900_000 }, async () => {
  const [plane, folder, installation] = [
    await ControlPlane.start(),
    scratchFolder(),
    new Installation(SHOP, "pepr.fixture.ts"),
  ];
  const processes = [];
  onTestFinished(async () => {
    await Promise.all([installation.remove(), ...processes.map((one) => one.stop())]);
    await plane.stop();
    folder.remove();
  });
  const get = async (path) => (await plane.request("GET", path)).body;
  const order = (name, clients) =>
    plane.request("POST", `${API}/configmaps`, { metadata: { name, labels: { order: "" } }, data: { clients } });
  const forbidden = () => plane.request("POST", `${API}/configmaps?dryRun=All`, { metadata: { name: "forbidden" } });
  const migrate = (...args) =>
    pratique(["migrate", "pepr", "--policies", "pepr.fixture.ts", "--kubeconfig", plane.kubeconfig, ...args], {
      cwd: SHOP,
    });
  const stored = async (capability) => {
    const { items } = await get("/apis/pratique.dev/v1/namespaces/pratique-system/pratiquestores");
    const own = items.filter((one) => one.capability === capability && !one.metadata.name.endsWith("-from-pepr"));
    return Object.assign({}, ...own.map(({ data }) => data));
  };

  for (const name of ["shop", "pepr-system"]) await plane.request("POST", "/api/v1/namespaces", { metadata: { name } });
  await plane.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", PEPR_STORES);
  const pepr = await startPepr(plane, join(SHOP, "capabilities.fixture.ts"), folder);
  processes.push(pepr.admission);
  await eventually("Pepr's webhooks", async () => /not this one/.test((await forbidden()).body.message));
  await order("kept", "ann,bob");
  await order("cancelled", "cy");

  // 1. Beside Pepr, in audit mode.
  await mustSucceed(installation.build("--exclude-namespace", "pepr-system", "--mode", "audit"));
  await installation.start(plane);
  const watcher = await pepr.startWatcher();
  processes.push(watcher);
  await eventually("Pepr's Secrets", async () => (await get(`${API}/secrets`)).items.length === 2);
  await eventually("Pepr's first run", async () => {
    const [store, schedule] = [await get(`${STORES}/pepr-bench-store`), await get(`${STORES}/pepr-bench-schedule`)];
    const record = schedule.data["orders-stock-v2-count"];
    return record && Number(store.data["orders-stock-v2-counted"]) === 3 - JSON.parse(record).completions;
  });
  expect((await forbidden()).body.message).toContain("pepr-bench.pepr.dev");
  expect((await get(`${API}/configmaps/kept`)).metadata.finalizers).toEqual(["pepr.dev/finalizer"]);

  // 2. Stop Pepr's watcher, and copy the Store. An object is deleted meanwhile.
  await watcher.stop();
  await plane.request("DELETE", `${API}/configmaps/cancelled`);
  expect(await migrate("--dry-run")).toMatchObject({ status: 1, stdout: expect.stringContaining("would copy 2 keys") });
  expect(await stored("orders")).toEqual({});
  const first = await migrate();
  expect(first).toMatchObject({ status: 1, stdout: expect.stringContaining("stay with Pepr while it runs") });
  expect(await stored("orders")).toEqual({ "https://shop/kept": "ann,bob", "https://shop/cancelled": "cy" });
  expect(JSON.parse((await stored("orders-stock")).count).runs).toBeGreaterThan(0);

  // 3. Enforce.
  await mustSucceed(installation.build("--exclude-namespace", "pepr-system", "--mode", "enforce"));
  await installation.start(plane);

  // 4. Stop Pepr, and take over the rest.
  await mustSucceed(
    plane.kubectl(["delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "pepr-bench"]),
  );
  await expect.poll(async () => (await forbidden()).body.message, SOON).toMatch(/pratique.*not this one/);
  await pepr.admission.stop();
  await eventually("the migration to be complete", async () => (await migrate()).status === 0);
  expect(await migrate()).toMatchObject({ status: 0, stdout: "0 done, 0 left\n" });

  // 5. Remove Pepr.
  await mustSucceed(plane.kubectl(["delete", "crd", "peprstores.pepr.dev"]));

  await expect
    .poll(async () => (await get(`${API}/configmaps/cancelled-receipt`)).data, SOON)
    .toEqual({ clients: "cy" });
  await expect.poll(async () => (await get(`${API}/configmaps/cancelled`)).code, SOON).toBe(404);
  expect((await get(`${API}/configmaps/kept`)).metadata.finalizers).toEqual(["pratique.dev/finalizer"]);
  await plane.request("PATCH", `${API}/configmaps/kept`, { data: { clients: "ann" } }, MERGE);
  await expect.poll(async () => Object.keys((await get(`${API}/secrets/kept`)).data), SOON).toEqual(["ann"]);
  await expect.poll(async () => JSON.parse((await stored("orders-stock")).count).runs, SOON).toBe(3);
  await expect.poll(async () => (await stored("orders-stock")).counted, SOON).toBe("3");
  expect(installation.refusals).toEqual([]);
});

// `pratique migrate pepr`, on objects as Pepr 1.1.4 stored them. switching.test.ts does it with Pepr running.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { pratique, scratchFolder } from "../e2e/command.fixture.js";
import { startReplica } from "../e2e/replicas.fixture.js";
import { PEPR_STORES } from "./pepr-stores.fixture.js";

const MODULE = join(import.meta.dirname, "shop/pepr.fixture.ts");
const STORED = JSON.parse(readFileSync(join(import.meta.dirname, "shop/stored-by-pepr-1.1.4.json"), "utf8"));
const API = "/api/v1/namespaces/shop";
const PEPR_API = "/apis/pepr.dev/v1/namespaces/pepr-system/peprstores";
const WEBHOOKS = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";
const PATHS = { PeprStore: PEPR_API, ConfigMap: `${API}/configmaps`, Secret: `${API}/secrets` };
const MERGE = { "content-type": "application/merge-patch+json" };
const SOON = { timeout: 60_000 };
const peprStore = (name, data) => ({ apiVersion: "pepr.dev/v1", kind: "PeprStore", metadata: { name }, data });

/** Beside the module: a watch that says which mode its thread has, and an Apply that is not Pepr's. */
const OTHER = `import { a, Capability, K8s } from "pratique";
const atLoad = process.env.PEPR_WATCH_MODE;
export const other = new Capability({ name: "other" });
other.When(a.ConfigMap).IsCreated().WithName("mode").Validate((request) => request.Deny(atLoad));
other.When(a.Namespace).IsCreated().WithName("shop").Reconcile(() =>
  K8s(a.Secret).Apply({ metadata: { name: "shared", namespace: "shop" }, stringData: { mode: atLoad } }));`;

describe.skipIf(!hasPrograms())("a cluster that Pepr has run in", () => {
  let plane, replica, folder;
  const get = async (path) => (await plane.request("GET", path)).body;
  const migrate = (...args) =>
    pratique(["migrate", "pepr", "--policies", MODULE, "--kubeconfig", plane.kubeconfig, ...args]);
  const applyAsPepr = (name, more) =>
    plane.request(
      "PATCH",
      `${API}/secrets/${name}?fieldManager=pepr`,
      { apiVersion: "v1", kind: "Secret", metadata: { name }, ...more },
      { "content-type": "application/apply-patch+yaml" },
    );
  const keysOf = async (name) => Object.keys((await get(`${API}/secrets/${name}`)).data);
  async function stored(name) {
    const { items = [] } = await get("/apis/pratique.dev/v1/namespaces/pratique-system/pratiquestores");
    return items.find(({ metadata }) => new RegExp(`^bench-${name}$`).test(metadata.name))?.data;
  }

  beforeAll(async () => {
    plane = await ControlPlane.start();
    folder = scratchFolder({ "other.ts": OTHER });
    for (const name of ["shop", "pepr-system", "pratique-system"])
      await plane.request("POST", "/api/v1/namespaces", { metadata: { name } });
    await plane.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", PEPR_STORES);
    await plane.request("POST", WEBHOOKS, { metadata: { name: "pepr-bench" } });
    for (const object of STORED) {
      await eventually(
        object.kind,
        async () => (await plane.request("POST", PATHS[object.kind], object)).status === 201,
      );
      const { name, managedFields, deletionTimestamp } = object.metadata;
      // Creating it has made the test the manager of its fields.
      await plane.request("PATCH", `${PATHS[object.kind]}/${name}`, { metadata: { managedFields } }, MERGE);
      if (deletionTimestamp) await plane.request("DELETE", `${PATHS[object.kind]}/${name}`);
    }
  });
  afterAll(async () => {
    await replica?.stop();
    await plane?.stop();
    folder?.remove();
  });

  test("a dry run tells what would be copied, and writes nothing", async () => {
    const { status, stdout } = await migrate("--dry-run");
    expect([status, stdout]).toEqual([1, expect.stringContaining("would copy 2 keys to the Store of orders\n")]);
    expect((await get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")).items).toHaveLength(1);
  });

  test("while Pepr runs, only its Store and schedules are copied", async () => {
    const { status, stdout } = await migrate();
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/remove\s+the\s+MutatingWebhookConfiguration\s+pepr-bench/),
    ]);
    expect(await stored("orders-\\w+-store")).toEqual({
      "https://shop/cancelled": "cy",
      "https://shop/kept": "ann,bob",
    });
    expect(await stored("orders-stock-\\w+-store")).toEqual({ counted: "1" });
    expect(JSON.parse((await stored("orders-stock-\\w+-schedule")).count)).toMatchObject({ runs: 1 });
    expect((await get(`${API}/configmaps/kept`)).metadata.finalizers).toEqual(["pepr.dev/finalizer"]);
  });

  test("once it has stopped, its fields are taken over, but no finalizer that Pratique would not honour", async () => {
    await plane.request("PATCH", `${PEPR_API}/pepr-bench-store`, { data: { "orders-v2-late": "yes" } }, MERGE);
    await plane.request("DELETE", `${WEBHOOKS}/pepr-bench`);
    const { status, stdout } = await migrate();
    expect([status, stdout]).toEqual([
      1,
      expect.stringContaining("pepr.dev/finalizer stays on 2 of the module's objects"),
    ]);
    expect(await stored("orders-\\w+-store")).toMatchObject({ late: "yes" });
    expect((await get(`${API}/secrets/kept`)).metadata.managedFields).toMatchObject([{ manager: "pratique-pepr" }]);
  });

  test("a module's Apply removes what Pepr applied, migrated or not, and another capability's leaves it", async () => {
    await plane.request("PATCH", `${API}/configmaps/kept`, { data: { clients: "ann" } }, MERGE);
    await applyAsPepr("shared", { data: { pepr: "eA==" } });
    for (const [name, more] of Object.entries({
      encoded: { data: { a: "eA==", b: "eA==" } },
      text: { stringData: { a: "x", b: "x" } },
    })) {
      await applyAsPepr(name, more);
      await plane.request("POST", `${API}/configmaps`, {
        metadata: { name, labels: { order: "" } },
        data: { clients: "a" },
      });
    }
    const policies = ["--policies", MODULE, "--policies", folder.path];
    replica = await startReplica([...policies, "--kubeconfig", plane.kubeconfig, "--workers", "1", "--no-tenants"]);
    const all = () => Promise.all(["kept", "encoded", "text", "shared"].map(keysOf));
    await expect.poll(all, SOON).toEqual([["ann"], ["a"], ["a"], ["mode", "pepr"]]);
  });

  test("PEPR_WATCH_MODE is false where requests are judged, and true where watches run", async () => {
    expect((await replica.validate("mode")).status.message).toMatch(/false$/);
    expect(atob((await get(`${API}/secrets/shared`)).data.mode)).toBe("true");
  });

  test("with Pratique enforcing, the finalizers follow, also that of an object which is being deleted", async () => {
    const record = "/apis/coordination.k8s.io/v1/namespaces/pratique-system/leases/pratique-finalizers";
    await eventually("the leader", async () => (await plane.request("GET", record)).status === 200);
    expect(await migrate()).toMatchObject({ status: 0 });
    expect((await get(`${API}/configmaps/kept`)).metadata.finalizers).toEqual(["pratique.dev/finalizer"]);
    await expect.poll(async () => (await get(`${API}/configmaps/cancelled`)).code, SOON).toBe(404);
    expect((await get(`${API}/configmaps/cancelled-receipt`)).data).toEqual({ clients: "cy" });
  });

  test("another run changes nothing, and names a finalizer that nothing would remove, unless another module may", async () => {
    await plane.request("POST", PEPR_API, peprStore("pepr-second-store", {}));
    for (const [name, annotations] of Object.entries({ old: {}, theirs: { "second.pepr.dev/c": "succeeded" } })) {
      const metadata = { name, annotations, finalizers: ["pepr.dev/finalizer"] };
      await plane.request("POST", `${API}/serviceaccounts`, { metadata });
    }
    const { status, stdout } = await migrate();
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/^left: ServiceAccount shop\/old has .*\n0 done, 1 left\n$/s),
    ]);
    expect(await stored("orders-\\w+-store")).toMatchObject({ "https://shop/kept": "ann" });
  });

  test("a key that Pepr has removed is named, and a PeprStore that is made anew takes none away", async () => {
    await plane.request("PATCH", `${PEPR_API}/pepr-bench-store`, { data: { "orders-v2-late": null } }, MERGE);
    expect((await migrate()).stdout).toContain('done: remove "late" from the Store of orders');
    const before = await stored("orders-\\w+-store");
    await plane.request("DELETE", `${PEPR_API}/pepr-bench-store`);
    await plane.request("POST", PEPR_API, peprStore("pepr-bench-store", { "orders-v2-new": "1" }));
    await migrate();
    expect(await stored("orders-\\w+-store")).toEqual({ ...before, new: "1" });
  });

  test("a module's env does not choose the cluster", async () => {
    const module = folder.write(
      "env/pepr.ts",
      `import { Capability, PeprModule } from "pepr";
      new PeprModule({ pepr: { uuid: "env", env: { KUBECONFIG: "/nowhere" } } }, [new Capability({ name: "c" })]);`,
    );
    const kubeconfig = readFileSync(plane.kubeconfig, "utf8");
    folder.write(".kube/config", kubeconfig);
    const context = /current-context"?: ?"?([\w-]+)/.exec(kubeconfig)[1];
    const env = { HOME: folder.path, KUBECONFIG: undefined };
    const { stdout } = await pratique(["migrate", "pepr", "--policies", module, "--context", context, "--dry-run"], {
      env,
    });
    expect(stdout).toContain("no PeprStore of the module env");
  });
});

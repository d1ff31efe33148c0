import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { scratchFolder } from "./command.fixture.js";
import { startReplica } from "./replicas.fixture.js";

const STORES = "/apis/pratique.dev/v1/namespaces/pratique-system/pratiquestores";
const WEBHOOKS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";

test.skipIf(!hasPrograms())("a Watch sees what a Validate wrote, and undoes it, before either is stored", async () => {
  const plane = await ControlPlane.start();
  onTestFinished(() => plane.stop());
  const scratch = scratchFolder({
    "orders.ts": `
      import { a, Capability, Log } from "pratique";
      export const orders = new Capability({ name: "orders" });
      const { When, Store } = orders;
      When(a.ConfigMap).IsCreated().WithName("order").Validate((request) => {
        Store.setItem("order", "open");
        Store.setItem("seen", "yes");
        return request.Approve();
      });
      When(a.Secret).IsCreated().WithName("receipt").Watch(() => {
        const order = Store.getItem("order");
        Store.removeItem("order");
        Log.info({ order }, "closed");
      });`,
  });
  onTestFinished(scratch.remove);
  const replica = await startReplica(["--policies", scratch.path, "--kubeconfig", plane.kubeconfig, "--no-tenants"]);
  onTestFinished(() => replica.stop());
  await replica.ready();

  // Its Service does not exist, so every write of a Store fails.
  const webhook = {
    name: "hold.example.com",
    clientConfig: { service: { namespace: "default", name: "missing" } },
    rules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["pratiquestores"] }],
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
  };
  const metadata = { name: "hold" };
  await plane.request("POST", WEBHOOKS, { metadata, webhooks: [webhook] });
  const trial = { apiVersion: "pratique.dev/v1", kind: "PratiqueStore", metadata };
  await eventually(
    "writes to fail",
    async () => (await plane.request("POST", `${STORES}?dryRun=All`, trial)).status === 500,
  );

  expect(await replica.validate("order")).toMatchObject({ allowed: true });
  await plane.request("POST", "/api/v1/namespaces/default/secrets", { metadata: { name: "receipt" } });
  expect(await replica.logged("closed")).toMatchObject({ order: "open" });

  await plane.request("DELETE", `${WEBHOOKS}/hold`);
  const stored = async () => (await plane.request("GET", STORES)).body.items.map(({ data }) => data);
  await expect.poll(stored, { timeout: 60_000 }).toEqual([{ seen: "yes" }]);
});

test("with no cluster, two evaluators each add 1 to a key 200 times, and it reads 400", async () => {
  const replica = await startReplica(["--policies", join(import.meta.dirname, "policies/store.fixture.ts")]);
  onTestFinished(() => replica.stop());
  await replica.ready();
  const count = (username) => replica.validate("count", { times: "200" }, { userInfo: { username } });
  expect(await Promise.all(["ada", "bob"].map(count))).toMatchObject([{ allowed: true }, { allowed: true }]);
  expect((await replica.validate("get", { key: "count" })).warnings).toEqual(["store/validate-1: 400"]);
});

import { builtInResources, MemoryCluster } from "@pratique/core";
import { Engine, scanObject, SurveyView } from "@pratique/engine";
import { expect, test, vi } from "vitest";
import { tenantRules } from "../index.js";
import { namespace, object, podWith, tenant } from "../tenants.fixture.js";
import { Quota } from "./quota.js";

async function scanner(pods, objects) {
  const view = new SurveyView(new MemoryCluster([namespace("shop", "shop"), namespace("other", "shop"), ...objects]));
  const engine = new Engine({ cluster: view });
  await engine.load([tenantRules({ tenants: [tenant({ rules: [{ quota: [{ name: "all", hard: { pods } }] }] })] })]);
  const resourceOf = ({ kind }) => builtInResources.find((one) => one.kind === kind && one.version === "v1");
  return { view, scan: (stored) => scanObject(stored, resourceOf(stored), { engine, view }) };
}

const podsOf = (count, metadata) =>
  Array.from({ length: count }, (_, i) =>
    podWith({}, { name: `web-${i}`, uid: `uid-${i}`, namespace: i % 2 ? "shop" : "other", ...metadata }),
  );

test("a scan sums a quota once, and takes each object off that sum", async () => {
  const pods = podsOf(20);
  for (const limit of [19, 20]) {
    const { scan } = await scanner(limit, pods);
    const sums = vi.spyOn(Quota.prototype, "usageIn");
    for (const pod of pods) expect((await scan(pod)).allowed).toBe(limit === 20);
    expect(sums).toHaveBeenCalledTimes(2);
    sums.mockRestore();
  }
});

test("a Deployment's Pods are taken off with it", async () => {
  const ownerReferences = [{ kind: "ReplicaSet", name: "web-abc", uid: "set", controller: true }];
  const { scan } = await scanner(3, podsOf(3, { namespace: "shop", ownerReferences }));
  const spec = { template: { spec: podWith().spec } };
  const deployment = (name) => object("apps/v1", "Deployment", { spec }, { name, uid: name });
  expect((await scan(deployment("web"))).pods.allowed).toBe(true);
  expect((await scan(deployment("another"))).pods.allowed).toBe(false);
});

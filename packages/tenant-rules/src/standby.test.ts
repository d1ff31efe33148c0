import { KubeError, MemoryCluster, onAbort } from "@pratique/core";
import { Engine } from "@pratique/engine";
import { SharedInformers } from "@pratique/watch-queue";
import { expect, onTestFinished, test } from "vitest";
import { call, createRequest } from "../../core/src/requests.fixture.js";
import { tenantRules } from "./index.js";
import { ada, namespace, podWith, root } from "./tenants.fixture.js";

const FORBIDDEN = { code: 403, reason: "Forbidden" };
const NOT_SERVED = { code: 404, reason: "KindNotServed" };
const WHY = expect.stringMatching(/by Tenant shop .*may not read Tenants; allow it to get, list and watch/);

/** A connected plugin whose every read of Tenants fails. The namespace `shop` gets its label when `label` is called. */
async function refused(failure, { isLabelled = true } = {}) {
  const namespaces = [namespace("free"), namespace("shop", isLabelled ? "shop" : undefined)];
  const cluster = new MemoryCluster([namespace("free"), namespace("shop", "shop")]);
  let label;
  const labelled = new Promise((resolve) => (label = resolve));
  const client = {
    get: () => Promise.reject(new KubeError("refused", failure)),
    list: async ({ kind }) => (kind === "Namespace" ? { items: namespaces, resourceVersion: "1" } : client.get()),
    async *watch(_, { signal }) {
      await labelled;
      yield { type: "MODIFIED", object: namespace("shop", "shop", {}, { resourceVersion: "2" }) };
      await new Promise((resolve) => onAbort(signal, resolve));
    },
  };
  const plugin = tenantRules({ account: "us" });
  const connection = { client, informers: new SharedInformers({ client }) };
  const engine = new Engine({ cluster, connection, refresh: () => void engine.load([plugin]) });
  onTestFinished(() => engine.stop());
  await engine.load([plugin]);
  await expect.poll(() => engine.isReady).toBe(true);
  await engine.load([plugin]);
  const denials = async (object, overrides = {}) => {
    const request = createRequest(object, { operation: overrides.oldObject ? "UPDATE" : "CREATE", ...overrides });
    return (await engine.validate(request, call)).findings.map(({ message }) => message);
  };
  return { plugin, denials, label };
}

test("where Tenants may not be read, writes in a labelled namespace are denied with the reason, and no others", async () => {
  const { denials } = await refused(FORBIDDEN);
  expect(await denials(podWith())).toEqual([WHY]);
  expect(await denials(podWith({}, { namespace: "free" }))).toEqual([]);
  expect(await denials(namespace("new"), { userInfo: ada })).toEqual([]);
  expect(await denials(podWith(), { oldObject: podWith(), subResource: "status" })).toEqual([]);
});

test("no namespace can then be given to a Tenant or edited, but an administrator can take the label off", async () => {
  const { denials } = await refused(FORBIDDEN);
  const shop = namespace("shop", "shop");
  expect(await denials(shop, { userInfo: ada })).toEqual([WHY]);
  expect(await denials(shop, { userInfo: ada, oldObject: shop })).toEqual([WHY]);
  expect(await denials(shop, { userInfo: root, oldObject: namespace("shop") })).toEqual([WHY]);
  expect(await denials(namespace("shop"), { userInfo: root, oldObject: shop })).toEqual([]);
});

test("objects are not matched at all until some namespace has the label", async () => {
  const { plugin, denials, label } = await refused(FORBIDDEN, { isLabelled: false });
  expect(plugin.validators.map(({ name }) => name)).toEqual(["tenant-namespaces", "tenant-spec"]);
  label();
  await expect.poll(() => denials(podWith())).toEqual([WHY]);
});

test("where Tenants are not served, the label means nothing", async () => {
  expect(await (await refused(NOT_SERVED)).denials(podWith())).toEqual([]);
});

import { KubeError, MemoryCluster, onAbort } from "@pratique/core";
import { Engine } from "@pratique/engine";
import { SharedInformers } from "@pratique/watch-queue";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { call, createRequest } from "../../core/src/requests.fixture.js";
import { tenantRules } from "./index.js";
import { ada, namespace, podWith, root } from "./tenants.fixture.js";

const FORBIDDEN = { code: 403, reason: "Forbidden" };
const NOT_SERVED = { code: 404, reason: "KindNotServed" };
const WHY = expect.stringMatching(/by Tenant shop .*may not read Tenants; allow it to get, list and watch/);

beforeEach(() => {
  vi.useFakeTimers();
  return () => vi.useRealTimers();
});
const later = () => vi.advanceTimersByTimeAsync(30_000);

/**
 * A connected plugin in a cluster with no Tenant. Every read of a kind in `failures` fails, for as long as it is there.
 * The namespace `shop` gets its label when `label` is called.
 */
async function connected(failures, { isLabelled = true, hadTenants = false } = {}) {
  const namespaces = [namespace("free"), namespace("shop", isLabelled ? "shop" : undefined)];
  const cluster = new MemoryCluster([namespace("free"), namespace("shop", "shop")]);
  const unless = (kind, answer) =>
    failures[kind] ? Promise.reject(new KubeError("refused", failures[kind])) : Promise.resolve(answer);
  const events = [];
  const client = {
    request: async () => "ok",
    resourcesIn: async () => [],
    resourceOf: async (kind) => (failures[kind.kind] === NOT_SERVED ? undefined : kind),
    get: ({ kind: { kind } }) => unless(kind, kind === "ClusterRole" && hadTenants ? {} : undefined),
    list: ({ kind }) => unless(kind, { items: kind === "Namespace" ? namespaces : [], resourceVersion: "1" }),
    async *watch({ kind }, { signal }) {
      while (!signal.aborted) {
        await unless(kind);
        if (kind === "Namespace") yield* events.splice(0);
        await new Promise((resolve) => {
          setTimeout(onAbort(signal, resolve), 1000);
          setTimeout(resolve, 1000);
        });
      }
    },
  };
  const plugin = tenantRules({ account: "us" });
  const connection = { client, informers: new SharedInformers({ client }) };
  const engine = new Engine({ cluster, connection, refresh: () => engine.refresh() });
  onTestFinished(() => engine.stop());
  await engine.load([plugin]);
  await later();
  const denials = async (object, overrides = {}) => {
    const request = createRequest(object, { operation: overrides.oldObject ? "UPDATE" : "CREATE", ...overrides });
    return (await engine.validate(request, call)).findings.map(({ message }) => message);
  };
  const label = () =>
    events.push({ type: "MODIFIED", object: namespace("shop", "shop", {}, { resourceVersion: "2" }) });
  const matchesObjects = () => plugin.validators.some(({ name }) => name === "tenant-rules");
  return { engine, denials, label, matchesObjects };
}

test.each(["Tenant", "Namespace"])(
  "a replica that may not list the kind %s is not ready until it may",
  async (kind) => {
    const failures = { [kind]: FORBIDDEN };
    const { engine, matchesObjects } = await connected(failures, { isLabelled: false });
    expect([engine.isReady, matchesObjects()]).toEqual([false, true]);
    failures[kind] = undefined;
    await later();
    expect([engine.isReady, matchesObjects()]).toEqual([true, false]);
  },
);

test.each(["Tenant", "Namespace"])(
  "objects are matched again while the kind %s can no longer be listed",
  async (kind) => {
    const failures = {};
    const { matchesObjects } = await connected(failures, { isLabelled: false });
    expect(matchesObjects()).toBe(false);
    failures[kind] = FORBIDDEN;
    await later();
    expect(matchesObjects()).toBe(true);
    failures[kind] = undefined;
    await later();
    expect(matchesObjects()).toBe(false);
  },
);

test("where Tenants may not be read, writes in a labelled namespace are denied with the reason, and no others", async () => {
  const { denials } = await connected({ Tenant: FORBIDDEN });
  expect(await denials(podWith())).toEqual([WHY]);
  expect(await denials(podWith({}, { namespace: "free" }))).toEqual([]);
  expect(await denials(namespace("new"), { userInfo: root })).toEqual([]);
  expect(await denials(podWith(), { oldObject: podWith(), subResource: "status" })).toEqual([]);
});

test("no namespace can then be given to a Tenant or edited, but an administrator can take the label off", async () => {
  const { denials } = await connected({ Tenant: FORBIDDEN });
  const shop = namespace("shop", "shop");
  expect(await denials(shop, { userInfo: ada })).toEqual([WHY]);
  expect(await denials(shop, { userInfo: ada, oldObject: shop })).toEqual([WHY]);
  expect(await denials(shop, { userInfo: root, oldObject: namespace("shop") })).toEqual([WHY]);
  expect(await denials(namespace("shop"), { userInfo: root, oldObject: shop })).toEqual([]);
});

test("objects are not matched at all until some namespace has the label", async () => {
  const { denials, label, matchesObjects } = await connected({}, { isLabelled: false, hadTenants: true });
  expect(matchesObjects()).toBe(false);
  label();
  await later();
  expect(await denials(podWith())).toEqual([expect.stringContaining("there is no such Tenant")]);
});

test.each([{}, { Tenant: NOT_SERVED }])(
  "with no Tenant (%j), the label counts only if there was one",
  async (failures) => {
    const [fresh, used] = [await connected(failures), await connected(failures, { hadTenants: true })];
    expect(fresh.engine.isReady).toBe(true);
    expect(await fresh.denials(podWith())).toEqual([]);
    expect(await used.denials(podWith())).toEqual([expect.stringContaining("there is no such Tenant")]);
  },
);

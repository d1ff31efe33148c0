import { createHost, ObjectStore } from "@pratique/core";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Directory } from "../directory.js";
import { LABEL, namespace, tenant } from "../tenants.fixture.js";
import { BindingController } from "./bindings.js";
import { ControllerContext } from "./controller-context.js";
import { OwnerTracker } from "./owners.js";
import { wantedBindings } from "./wanted-bindings.js";

beforeEach(() => {
  vi.useFakeTimers();
  return () => vi.useRealTimers();
});

const owned = (...names) => tenant({ owners: names.map((name) => ({ kind: "User", name, clusterRoles: ["admin"] })) });
const bindingsOf = (of) =>
  wantedBindings(new Directory({}).versionOf(of), namespace("shop", "shop"), { owners: of.spec.owners, promoted: [] });
const hook = (resources, more) => ({ rules: [{ apiGroups: ["*"], operations: ["CREATE"], resources }], ...more });
const HAS_LABEL = { matchExpressions: [{ key: LABEL, operator: "Exists" }] };
const OBJECTS = hook(["*"], { namespaceSelector: HAS_LABEL });
const WIDE = [OBJECTS, hook(["namespaces"])];

/** Runs the controller over caches that hold the given objects. Gives the caches, and the writes that it makes. */
async function run({ tenants, bindings = [], webhooks = WIDE, stale, hasObjects = true }) {
  const configuration = [{ metadata: { name: "pratique" }, webhooks }];
  const held = {
    Tenant: tenants,
    Namespace: [namespace("shop", "shop")],
    RoleBinding: bindings,
    MutatingWebhookConfiguration: configuration,
    ValidatingWebhookConfiguration: configuration,
  };
  const caches = {};
  const hold = ({ kind }) => {
    const store = new ObjectStore();
    for (const object of held[kind] ?? []) store.put(object);
    const subscribe = (listener) => store.list().forEach((object) => listener({ type: "ADDED", object }));
    const state = { isFilled: true, isFresh: kind !== stale, settled: async () => undefined, subscribe };
    return (caches[kind] = Object.assign(store, state));
  };
  const writes = [];
  const note = (verb) => async (object) =>
    writes.push([verb, ...(object.subjects ?? []).map(({ name }) => name)].join(" "));
  const client = {
    get: async () => bindings[0],
    create: note("create"),
    update: note("update"),
    delete: note("delete"),
  };
  const life = new AbortController();
  onTestFinished(() => life.abort());
  const settings = { live: { mayActIn: () => true }, directory: new Directory({}), bindableRoles: ["admin"] };
  const context = new ControllerContext(createHost({ signal: life.signal }), { client, informers: { hold } }, settings);
  const objects = { isComplete: () => hasObjects, onComplete: () => undefined };
  new BindingController(context, new OwnerTracker(context), objects);
  await vi.advanceTimersByTimeAsync(1000);
  return { caches, writes };
}

test.each(["Tenant", "Namespace", "RoleBinding"])(
  "nothing is deleted until the cache of the kind %s has caught up",
  async (stale) => {
    const { caches, writes } = await run({ tenants: [], bindings: bindingsOf(owned("ada")), stale });
    expect(writes).toEqual([]);
    caches[stale].isFresh = true;
    await vi.advanceTimersByTimeAsync(60_000);
    expect(writes).toEqual(["delete"]);
  },
);

test.each([
  ["there are none", []],
  ["they get only Namespaces that have the label", [OBJECTS, hook(["namespaces"], { objectSelector: HAS_LABEL })]],
  ["they get only some kinds", [hook(["namespaces", "pods"])]],
])("no right is given, but rights are taken away, while of the webhooks %s", async (_, webhooks) => {
  const tenants = [owned("ada", "new")];
  expect((await run({ tenants })).writes).toEqual(["create ada new"]);
  expect((await run({ tenants, webhooks })).writes).toEqual([]);
  expect((await run({ tenants, webhooks, bindings: bindingsOf(owned("ada", "old")) })).writes).toEqual(["update ada"]);
});

test("an excluded namespace loses its RoleBindings, but not one that only another policy leaves out", async () => {
  const requirement = { key: "kubernetes.io/metadata.name", operator: "NotIn", values: ["shop"] };
  const withoutShop = (resources) => hook(resources, { namespaceSelector: { matchExpressions: [requirement] } });
  const writes = async (webhooks) =>
    (await run({ tenants: [owned("ada")], bindings: bindingsOf(owned("ada")), webhooks })).writes;
  expect(await writes([withoutShop(["*"])])).toEqual(["delete"]);
  expect(await writes([...WIDE, withoutShop(["nodes"]), withoutShop(["*"])])).toEqual([]);
});

test("a namespace's first rights wait for its objects, and later ones do not", async () => {
  const waiting = { tenants: [owned("ada", "new")], hasObjects: false };
  expect((await run(waiting)).writes).toEqual([]);
  expect((await run({ ...waiting, bindings: bindingsOf(owned("ada")) })).writes).toEqual(["update ada new"]);
});

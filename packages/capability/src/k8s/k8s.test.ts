import { createHost, MemoryCluster } from "@pratique/core";
import { beforeEach, expect, test, vi } from "vitest";
import { pod, recordingLogger, secret } from "../../../core/src/requests.fixture.js";
import { memoryConnection } from "../cluster.fixture.js";
import { a, attachHost, K8s } from "../index.js";

const names = async (calls) => (await calls.Get()).items.map(({ metadata }) => metadata.name);
const shop = () => K8s(a.Pod).InNamespace("shop");
const pods = () => [
  pod({ name: "a", labels: { app: "web" } }, { nodeName: "one" }),
  pod({ name: "b" }),
  pod({ name: "c", namespace: "bank" }),
];

beforeEach(() => attachHost(createHost({ cluster: new MemoryCluster(pods()) })));

test("offline, reads come from the given objects, as copies", async () => {
  const selections = [
    K8s(a.Pod),
    shop(),
    shop().WithLabel("app"),
    shop().WithLabel("app", "db"),
    shop().WithField("spec.nodeName", ""),
  ];
  expect(await Promise.all(selections.map(names))).toEqual([["c", "a", "b"], ["a", "b"], ["a"], [], ["b"]]);
  (await shop().Get("a")).spec.nodeName = "two";
  expect(await K8s(a.Pod, { name: "a", namespace: "shop" }).Get()).toEqual(pods()[0]);
  await expect(shop().Get("c")).rejects.toMatchObject({
    ok: false,
    status: 404,
    data: { message: 'pods "c" not found' },
  });
});

test("narrowing counts though its result is not used", async () => {
  const calls = shop();
  calls.WithLabel("app");
  expect(await names(calls)).toEqual(["a"]);
});

test("offline, a write succeeds where it could and changes nothing", async () => {
  expect(await shop().Create({ metadata: { name: "d" } })).toEqual({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "d", namespace: "shop" },
  });
  await shop().Delete("a");
  await expect(shop().Create({ metadata: { name: "a" } })).rejects.toMatchObject({ status: 409 });
  await expect(shop().Scale(1, "none")).rejects.toMatchObject({ status: 404 });
  await expect(shop().Logs("a")).rejects.toThrow("this needs a cluster");
  expect(await names(shop())).toEqual(["a", "b"]);
});

test.each([
  { call: () => shop().InNamespace("bank"), fault: "the namespace is shop already" },
  { call: () => K8s(a.Pod).InNamespace(undefined), fault: "InNamespace needs a name" },
  { call: () => shop().WithLabel("app", "web,tier!=db"), fault: "is not a valid label value" },
  { call: () => shop().Apply(pod({ namespace: "bank" })), fault: "the namespace is bank, but the filters say shop" },
  { call: () => shop().Patch([]), fault: "Patch needs at least one operation" },
])("refuses a call: $fault", async ({ call, fault }) => {
  await expect(Promise.resolve().then(call)).rejects.toThrow(fault);
});

test("a name that is missing by mistake deletes no collection, and logs follow a selector", async () => {
  const service = { kind: "Service", metadata: { namespace: "shop" }, spec: { selector: { app: "web" } } };
  const client = {
    ...Object.fromEntries(["create", "apply", "patch", "post", "delete", "resourceOf"].map((name) => [name, vi.fn()])),
    get: async () => service,
    list: vi.fn(async () => ({ items: pods() })),
    request: async (_, path) => `${path}\nsecond\n`,
  };
  attachHost(createHost({ connection: { client } }));
  await shop().Delete(undefined);
  await K8s(a.Pod).Delete();
  expect(client.list).not.toHaveBeenCalled();
  expect(await K8s(a.Service).InNamespace("shop").Logs("web")).toEqual([
    "[pod/a] /api/v1/namespaces/shop/pods/a/log",
    "[pod/a] second",
  ]);
});

test("the log does not quote what the callback of a watch of Secrets threw", async () => {
  const [cluster, log] = [memoryConnection(), recordingLogger()];
  attachHost(createHost({ connection: cluster.connection, log }));
  cluster.put(secret({ key: "hunter2" }));
  (
    await K8s(a.Secret)
      .Watch(({ data }) => JSON.parse(data.key))
      .start()
  ).abort();
  expect(log.lines).toMatchObject([{ level: "error", reason: expect.stringMatching(/^SyntaxError: withheld/) }]);
  expect(JSON.stringify(log.lines)).not.toContain("hunter2");
});

test.each([
  { call: () => K8s(a.Namespace).InNamespace("shop").Delete(), fault: "a Namespace is in no namespace" },
  { call: () => K8s(a.Pod, { namespace: "shop", name: undefined }).Delete(), fault: "the name in its filters" },
  { call: () => K8s(a.Pod, { namespace: "", labels: { app: "web" } }).Delete(), fault: "the namespace in its filters" },
  { call: () => shop().WithLabel("app", undefined).Delete(), fault: "the label app in its filters has no value" },
  { call: () => shop().Scale(Number("three"), "a"), fault: "Scale needs a whole number, not NaN" },
])("refuses to destroy more than was meant: $fault", async ({ call, fault }) => {
  await expect(call()).rejects.toThrow(fault);
});

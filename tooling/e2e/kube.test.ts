import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addressOf, type KubeObject, MemoryCluster, NAMESPACE_KIND, onAbort, toGroupVersionKind } from "@pratique/core";
import { HttpKubeClient, inCluster, loadKubeconfig } from "@pratique/kube";
import {
  addFinalizer,
  ensureDefinition,
  ensureNamespace,
  finalize,
  leadWhenElected,
  LiveCluster,
  removeFinalizer,
  SharedInformers,
} from "@pratique/watch-queue";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { ControlPlane, eventually, FaultyProxy, hasPrograms } from "../control-plane/index.js";

const CONFIG_MAP = toGroupVersionKind("v1", "ConfigMap");
const SECRET = toGroupVersionKind("v1", "Secret");
const RBAC = "rbac.authorization.k8s.io/v1";

const definitionOf = (kind: string) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `${kind.toLowerCase()}s.example.com` },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: ["v1", "v2"].map((name) => ({
      name,
      served: true,
      storage: name === "v1",
      subresources: { status: {} },
      schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
    })),
  },
});

describe.skipIf(!hasPrograms())("kube and watch-queue, against a real API server", () => {
  let plane: ControlPlane;
  let admin: HttpKubeClient;
  let proxy: FaultyProxy;
  let controller: AbortController;
  let namespace: string;
  let count = 0;

  const configMap = (name: string, rest = {}, metadata = {}) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name, namespace, ...metadata },
    ...rest,
  });

  function throughProxy(headers = {}) {
    const credentials = async () => ({
      ca: readFileSync(plane.caFile),
      headers: { Authorization: `Bearer ${plane.token}`, ...headers },
    });
    return new HttpKubeClient({ server: `https://127.0.0.1:${proxy.port}`, credentials }, { pageSize: 3 });
  }

  async function viewOf(client: HttpKubeClient, ...kinds: (typeof SECRET)[]) {
    const view = new LiveCluster({ client, informers: new SharedInformers({ client }) });
    await view.cache(
      kinds.map((kind) => ({ kind, cached: true })),
      controller.signal,
    );
    return view;
  }

  beforeAll(async () => {
    plane = await ControlPlane.start();
    admin = new HttpKubeClient(await loadKubeconfig(plane.kubeconfig));
  });
  afterAll(() => plane.stop());
  beforeEach(async () => {
    proxy = await FaultyProxy.start(plane.port);
    controller = new AbortController();
    await ensureNamespace(admin, (namespace = `test-${++count}`));
  });
  afterEach(async () => {
    controller.abort();
    await proxy.stop();
  });

  test("every verb does its work, over one connection", async () => {
    const client = throughProxy();
    const made = await client.create(configMap("a", { data: { one: "1" } }));
    const address = addressOf(made);
    await expect(client.create(configMap("a"))).rejects.toMatchObject({ code: 409, reason: "AlreadyExists" });
    await client.update({ ...made, data: { two: "2" } });
    await expect(client.update(made)).rejects.toMatchObject({ code: 409, reason: "Conflict" });
    await client.patch(address, { type: "json", body: [{ op: "add", path: "/data/three", value: "3" }] });
    await client.patch(address, { type: "merge", body: { data: { dry: "run" } } }, { dryRun: true });
    const rival = configMap("a", { data: { two: "II" } });
    await expect(client.apply(rival, { fieldManager: "rival" })).rejects.toMatchObject({ reason: "Conflict" });
    await client.apply(rival, { fieldManager: "rival", force: true });
    expect((await client.get(address))?.data).toEqual({ two: "II", three: "3" });
    await expect(client.delete(address, { preconditions: { uid: "another" } })).rejects.toMatchObject({ code: 409 });
    const outcomes = [
      await client.delete(address, { dryRun: true }),
      await client.delete(address),
      await client.delete(address),
    ];
    expect([...outcomes, await client.get(address)]).toEqual([true, true, false, undefined]);
    expect(proxy.connections).toBe(1);
  });

  test("a list is paged, selected and says what its items are", async () => {
    const names = ["a", "b", "c", "d", "e", "f", "g"];
    await Promise.all(names.map((name) => admin.create(configMap(name, {}, { labels: { name } }))));
    const { items } = await throughProxy().list(CONFIG_MAP, { namespace, labelSelector: "name notin (b)" });
    expect(items.map(({ apiVersion, kind, metadata }) => `${apiVersion} ${kind} ${metadata?.name}`)).toEqual(
      names.filter((name) => name !== "b").map((name) => `v1 ConfigMap ${name}`),
    );
  });

  test("a kind is found once it is defined, objects pass untouched, and it is missed once it has gone", async () => {
    const kind = toGroupVersionKind("example.com/v1", "Widget");
    const spec = { ...JSON.parse('{"__proto__": "own"}'), from: [], default: "x", big: 2n ** 60n + 1n };
    const widget = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "w", namespace }, spec };
    await expect(admin.create(widget)).rejects.toMatchObject({ reason: "KindNotServed" });
    await ensureDefinition(admin, definitionOf("Widget"));
    await admin.update({ ...(await admin.apply(widget)), status: { ok: true } }, { subresource: "status" });
    expect((await admin.list(kind)).items).toEqual([expect.objectContaining({ spec, status: { ok: true } })]);

    const view = await viewOf(admin);
    await view.discover(["example.com"]);
    expect(
      view
        .equivalentsOf({ ...kind, resource: "widgets" })
        .map(({ version }) => version)
        .sort(),
    ).toEqual(["v1", "v2"]);

    await admin.delete(addressOf(definitionOf("Widget")));
    await eventually("the kind to go", () =>
      admin.list(kind).then(
        () => false,
        (error) => error.reason === "KindNotServed",
      ),
    );
  });

  test("a version that is no longer served deletes nothing and fails its reads, but a deleted CRD's objects are gone", async () => {
    const definition = definitionOf("Sprocket");
    const kind = toGroupVersionKind("example.com/v2", "Sprocket");
    const serve = (value: boolean) =>
      admin.patch(addressOf(definition), {
        type: "json",
        body: [{ op: "add", path: "/spec/versions/1/served", value }],
      });
    await ensureDefinition(admin, definition);
    await admin.create({ apiVersion: "example.com/v1", kind: "Sprocket", metadata: { name: "kept", namespace } });
    const informers = new SharedInformers({ client: admin });
    const view = new LiveCluster({ client: admin, informers });
    await view.cache([{ kind, cached: true }], controller.signal);
    const informer = informers.hold(kind, controller.signal);
    const heard: string[] = [];
    informer.subscribe(({ type }) => heard.push(type));

    await serve(false);
    await eventually("the cache to go stale", () => !informer.isFresh);
    expect(heard).toEqual(["ADDED"]);
    await expect(view.list(kind)).rejects.toThrow(/out of date.*does not serve Sprocket in example.com\/v2/);
    await expect((await viewOf(admin)).get(kind, "kept", namespace)).rejects.toMatchObject({ reason: "KindNotServed" });

    await serve(true);
    await eventually("the cache to be fresh", () => informer.isFresh);
    await admin.delete(addressOf(definition));
    await eventually("the deletion", () => heard.includes("DELETED"));
    // A read fails between the end of the kind and its removal from discovery.
    await expect.poll(() => view.list(kind)).toEqual([]);
  });

  test("one object that is nested thousands deep does not stop its kind's cache", async () => {
    await ensureDefinition(admin, definitionOf("Gadget"));
    const body = `{"apiVersion":"example.com/v1","kind":"Gadget","metadata":{"name":"deep"},"spec":${"[".repeat(9000)}${"]".repeat(9000)}}`;
    expect(
      (
        await plane.kubectl(
          ["create", "--raw", `/apis/example.com/v1/namespaces/${namespace}/gadgets`, "-f", "-"],
          body,
        )
      ).stderr,
    ).toBe("");
    const informer = new SharedInformers({ client: admin }).hold(
      toGroupVersionKind("example.com/v1", "Gadget"),
      controller.signal,
    );
    await informer.filled();
    expect(informer.list().map(({ metadata }) => metadata?.name)).toEqual(["deep"]);
  });

  test("a ServiceAccount's token is read again when it is refused", async () => {
    const account = await admin.create({
      apiVersion: "v1",
      kind: "ServiceAccount",
      metadata: { name: "app", namespace },
    });
    const { status } = await admin.post<{ status: { token: string } }>(addressOf(account), "token", { spec: {} });
    writeFileSync(join(plane.folder, "ca.crt"), readFileSync(plane.caFile));
    writeFileSync(join(plane.folder, "token"), "expired");
    const env = { KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: String(plane.port) };
    const client = new HttpKubeClient(await inCluster({ env, folder: plane.folder }));
    await expect(client.list(SECRET)).rejects.toMatchObject({ code: 401 });
    writeFileSync(join(plane.folder, "token"), status.token);
    await expect(client.list(SECRET)).rejects.toThrow(`User "system:serviceaccount:${namespace}:app" cannot list`);
  });

  test("an informer misses nothing when its connection is cut, or goes silent", async () => {
    const informers = new SharedInformers({ client: throughProxy(), watchSeconds: 2 });
    const informer = informers.hold(CONFIG_MAP, controller.signal, { namespace });
    const heard: string[] = [];
    informer.subscribe(({ type, object }) => heard.push(`${type} ${object.metadata?.name}`));
    await informer.filled();
    for (const fault of ["cut", "silence"] as const) {
      proxy[fault]();
      await admin.delete(addressOf(await admin.create(configMap(fault))));
      await eventually(`the changes after a ${fault}`, () => heard.includes(`DELETED ${fault}`));
    }
    expect(heard).toEqual(["ADDED cut", "DELETED cut", "ADDED silence", "DELETED silence"]);
  });

  test("the view answers from its cache at once, and finds a Namespace that its watch has not brought yet", async () => {
    const view = await viewOf(throughProxy(), NAMESPACE_KIND);
    expect(view.get(NAMESPACE_KIND, namespace)).toMatchObject({ metadata: { name: namespace } });
    await eventually("the watch", async () => {
      await ensureNamespace(admin, "watched");
      return !(view.get(NAMESPACE_KIND, "watched") instanceof Promise);
    });
    await view.get(NAMESPACE_KIND, "none");
    proxy.silence();
    await ensureNamespace(admin, "fresh");
    expect(JSON.stringify(view.list(NAMESPACE_KIND))).not.toContain("fresh");
    // The idle connections are silenced too. One of so many reads at once opens a new one.
    const reads = Array.from({ length: 8 }, () => view.get(NAMESPACE_KIND, "fresh"));
    expect(await Promise.any(reads)).toMatchObject({ metadata: { name: "fresh" } });
  });

  test("a kind that may not be listed fails its own reads alone, until it may", async () => {
    const allow = (resources: string[]) =>
      admin.apply({
        apiVersion: RBAC,
        kind: "ClusterRole",
        metadata: { name: "reader" },
        rules: [{ apiGroups: [""], resources, verbs: ["get", "list", "watch"] }],
      });
    await allow(["configmaps"]);
    await admin.apply({
      apiVersion: RBAC,
      kind: "ClusterRoleBinding",
      metadata: { name: "reader" },
      roleRef: { kind: "ClusterRole", name: "reader" },
      subjects: [{ kind: "User", name: "reader" }],
    });
    const reader = throughProxy({ "Impersonate-User": "reader" });
    await eventually("the right to ConfigMaps", () => reader.list(CONFIG_MAP, { namespace }));
    const view = await viewOf(reader, CONFIG_MAP, SECRET);
    expect(await view.list(CONFIG_MAP, namespace)).toEqual([]);
    await expect(view.list(SECRET)).rejects.toMatchObject({ reason: "Forbidden" });
    await allow(["configmaps", "secrets"]);
    await eventually("the cache of Secrets", () => {
      const listed = view.list(SECRET);
      return listed instanceof Promise ? listed.then(() => false) : true;
    });
  });

  test("the offline cluster authorizes as the API server does, in the same words", async () => {
    const rules = [
      { apiGroups: ["apps"], resources: ["*/scale", "deployments"], verbs: ["update"], resourceNames: ["web"] },
    ];
    const bind = (name: string, kind: string, role: string, subject: object) => ({
      apiVersion: RBAC,
      kind: "RoleBinding",
      metadata: { name, namespace },
      roleRef: { kind, name: role },
      subjects: [subject],
    });
    const objects: KubeObject[] = [
      { apiVersion: RBAC, kind: "Role", metadata: { name: "scaler", namespace }, rules },
      bind("ann", "Role", "scaler", { kind: "User", name: "ann" }),
      bind("app", "Role", "scaler", { kind: "ServiceAccount", name: "app" }),
      bind("dangling", "ClusterRole", "gone", { kind: "Group", name: "lost" }),
    ];
    for (const object of objects) await admin.create(object);
    const [live, offline] = [await viewOf(admin), new MemoryCluster(objects)];
    const users = [
      { username: "ann" },
      { username: `system:serviceaccount:${namespace}:app` },
      { username: "bo", groups: ["lost"] },
      { username: "cy", groups: ["system:masters"] },
    ];
    const base = { verb: "update", group: "apps", resource: "deployments", namespace, name: "web" };
    const changes = [
      {},
      { subresource: "scale" },
      { subresource: "status" },
      { name: "db" },
      { namespace: undefined },
      { verb: "get" },
    ];
    const questions = users.flatMap((user) =>
      changes.map((change) => ({ user, resourceAttributes: { ...base, ...change } })),
    );
    await expect
      .poll(() => Promise.all(questions.map((question) => live.authorize(question))), { timeout: 30_000 })
      .toEqual(questions.map((question) => offline.authorize(question)));
  });

  test("a finalizer goes only after its callback has succeeded, and takes no other with it", async () => {
    const made = await admin.create(configMap("held", {}, { finalizers: ["example.com/first"] }));
    const address = addressOf(made);
    const finalizers = async () => (await admin.get(address))?.metadata?.finalizers;
    await addFinalizer(admin, made, "example.com/ours");
    await addFinalizer(admin, made, "example.com/last");
    await admin.delete(address);
    const stale = (await admin.get(address)) ?? {};

    await expect(
      finalize(admin, stale, "example.com/ours", () => Promise.reject(new Error("not yet"))),
    ).rejects.toThrow("not yet");
    await finalize(admin, stale, "example.com/ours", () => false);
    expect(await finalizers()).toEqual(["example.com/first", "example.com/ours", "example.com/last"]);
    await finalize(admin, stale, "example.com/ours", () => removeFinalizer(admin, stale, "example.com/first"));
    await finalize(admin, stale, "example.com/ours", () => expect.unreachable());
    expect(await finalizers()).toEqual(["example.com/last"]);

    await removeFinalizer(admin, stale, "example.com/last");
    await admin.create(configMap("held", {}, { finalizers: stale.metadata?.finalizers }));
    await removeFinalizer(admin, stale, "example.com/ours");
    expect(await finalizers()).toHaveLength(3);
  });

  test("the examples in the READMEs run", async () => {
    const load = (name: string) => {
      const readme = readFileSync(new URL(`../../packages/${name}/README.md`, import.meta.url), "utf8");
      const [, code = ""] = /```ts\n(.*?)```/s.exec(readme) ?? [];
      writeFileSync(join(plane.folder, `${name}.ts`), code.replace("kubeconfig.yaml", plane.kubeconfig));
      return import(join(plane.folder, `${name}.ts`));
    };
    await load("kube");
    const counted = await admin.create(
      configMap("counted", { data: { a: "", b: "" } }, { labels: { "example.com/count": "" } }),
    );
    const running = (await load("watch-queue")).runOperator(admin, controller.signal);
    const annotations = async () => (await admin.get(addressOf(counted)))?.metadata?.annotations;
    await expect.poll(annotations, { timeout: 30_000 }).toEqual({ "example.com/keys": "2" });
    controller.abort();
    await running;
  });

  test("a leader that is cut off stops before the next one starts", async () => {
    const story: string[] = [];
    const stand = (identity: string, client: HttpKubeClient) =>
      leadWhenElected(
        { client, identity, namespace, name: "test", leaseSeconds: 4, signal: controller.signal },
        (term) => {
          story.push(`${identity} leads`);
          onAbort(term, () => story.push(`${identity} stops`));
        },
      );
    const candidacies = [stand("a", throughProxy())];
    await eventually("a leader", () => story.length > 0);
    candidacies.push(stand("b", admin));
    proxy.isRefusing = true;
    proxy.silence();
    await eventually("another leader", () => story.includes("b leads"));
    expect(story.slice(0, 3)).toEqual(["a leads", "a stops", "b leads"]);
    controller.abort();
    await Promise.all(candidacies);
  });
});

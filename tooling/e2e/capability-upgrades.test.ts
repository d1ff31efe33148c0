import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseDocuments } from "@pratique/loader";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { pratique, scratchFolder } from "./command.fixture.js";
import { kubeconfigFor, startReplica } from "./replicas.fixture.js";

const HEAD = 'import { a, Capability, K8s, Log } from "pratique";\n';
const MERGE = { "content-type": "application/merge-patch+json" };
const APPLY = { "content-type": "application/apply-patch+yaml" };
const poll = (read) => expect.poll(read, { timeout: 60_000, interval: 100 });

describe.skipIf(!hasPrograms())("what capabilities do to a real cluster, as they and their leader change", () => {
  let plane;
  beforeAll(async () => {
    plane = await ControlPlane.start();
    await plane.startControllerManager(["garbage-collector-controller", "namespace-controller"]);
  });
  afterAll(() => plane.stop());

  const get = async (path) => (await plane.request("GET", path)).body;
  const exists = async (path) => (await plane.request("GET", path)).status === 200;
  const heardBy = (...replicas) => replicas.flatMap(({ logs }) => logs.flatMap(({ heard }) => heard ?? []));

  /** Makes the namespace `id`, and a policy file that `start` serves under that id. */
  async function install(id, code) {
    await plane.request("POST", "/api/v1/namespaces", { metadata: { name: id } });
    const folder = scratchFolder({ "policies/policy.ts": HEAD + code });
    onTestFinished(folder.remove);
    async function start({ as, args = [] } = {}) {
      const kubeconfig = folder.write("kubeconfig", kubeconfigFor(plane, { as }));
      const own = ["--policies", join(folder.path, "policies"), "--kubeconfig", kubeconfig, "--id", id];
      const replica = await startReplica([...own, "--no-tenants", "--lease-seconds", "5", ...args], {
        env: { TMPDIR: folder.path },
      });
      onTestFinished(() => replica.stop("SIGKILL"));
      await replica.ready();
      return replica;
    }
    const rewrite = (next) => folder.write("policies/policy.ts", HEAD + next);
    return { folder, start, rewrite, maps: `/api/v1/namespaces/${id}/configmaps` };
  }

  test("a Watch, a Reconcile and a Finalize have the rights to only what their filters name, to the end", async () => {
    const { folder, start } = await install(
      "narrow",
      `export const narrow = new Capability({ name: "narrow" });
      const hear = (step) => ({ metadata }) => Log.info({ heard: step + " " + metadata.name });
      narrow.When(a.Secret).IsCreated().InNamespace("narrow").WithName("tls").Reconcile(hear("reconcile")).Finalize(hear("finalize"));
      narrow.When(a.Secret).IsDeleted().InNamespace("narrow").WithName("tls").Watch(hear("gone"));
      narrow.When(a.ConfigMap).IsCreated().WithName("anywhere").Watch(hear("watch"));
      narrow.When(a.Namespace).IsCreated().InNamespace("narrow").Watch(hear("watch"));`,
    );
    const build = ["build", "--policies", "policies", "--image", "example.com/pratique:1", "--id", "narrow"];
    expect(await pratique(build, { cwd: folder.path })).toMatchObject({ status: 0 });
    const documents = await parseDocuments(
      readFileSync(join(folder.path, "dist/manifests/3-pratique.yaml"), "utf8"),
      "",
    );
    const items = documents.map(({ object }) => object).filter(({ apiVersion }) => apiVersion.startsWith("rbac"));
    await plane.request("POST", "/api/v1/namespaces", { metadata: { name: "pratique-system" } });
    const applied = await plane.kubectl(
      ["apply", "-f", "-"],
      JSON.stringify({ apiVersion: "v1", kind: "List", items }),
    );
    expect(applied).toMatchObject({ status: 0 });

    const secrets = "/api/v1/namespaces/narrow/secrets";
    await plane.request("POST", secrets, { metadata: { name: "other" } });
    await plane.request("POST", secrets, { metadata: { name: "tls", finalizers: ["narrow.pratique.dev/finalizer"] } });
    await plane.request("POST", "/api/v1/namespaces/default/configmaps", { metadata: { name: "anywhere" } });
    const as = "system:serviceaccount:pratique-system:narrow";
    const replica = await start({ as });
    await poll(() => heardBy(replica).sort()).toEqual(["reconcile tls", "watch anywhere", "watch narrow"]);
    expect(JSON.stringify(replica.logs)).not.toContain("forbidden");

    const others = [
      `${secrets}/other`,
      secrets,
      "/api/v1/secrets?fieldSelector=metadata.name=tls",
      "/api/v1/configmaps",
    ];
    for (const path of others)
      expect((await plane.request("GET", path, undefined, { "impersonate-user": as })).status).toBe(403);

    // This deletes the account's roles there too.
    await plane.request("DELETE", "/api/v1/namespaces/narrow");
    await poll(() => heardBy(replica).slice(3)).toEqual(["finalize tls", "gone tls"]);
    const bindings = "/apis/rbac.authorization.k8s.io/v1/namespaces/narrow/rolebindings";
    await poll(async () => (await get(bindings)).items).toEqual([]);
  });

  test("back in audit mode, a deletion does not wait for a Finalize that no longer runs", async () => {
    const { start, maps } = await install(
      "shadow",
      `export const shadow = new Capability({ name: "shadow" });
      shadow.When(a.ConfigMap).IsCreated().InNamespace("shadow").Watch(() => {}).Finalize(() => Log.info({ heard: "finalize" }));`,
    );
    // What `enforce` leaves behind.
    const scopes = [{ kind: { group: "", version: "v1", kind: "ConfigMap" }, namespace: "shadow" }];
    await plane.request("POST", "/apis/coordination.k8s.io/v1/namespaces/shadow/leases", {
      metadata: { name: "shadow-finalizers", annotations: { "pratique.dev/finalized": JSON.stringify(scopes) } },
    });
    const finalizers = ["shadow.pratique.dev/finalizer"];
    for (const name of ["going", "staying"]) await plane.request("POST", maps, { metadata: { name, finalizers } });
    await plane.request("DELETE", `${maps}/going`);
    const replica = await start({ args: ["--mode", "audit", "--namespace", "shadow", "--workers", "0"] });
    await poll(() => exists(`${maps}/going`)).toBe(false);
    expect([(await get(`${maps}/staying`)).metadata.finalizers, heardBy(replica)]).toEqual([finalizers, []]);
  });

  /** Each capability applies what the ConfigMap `wanted` has under its name to the ConfigMap `target`. */
  const applying = (namespace, names) =>
    names
      .map(
        (name) => `export const ${name} = new Capability({ name: "${name}" });
        ${name}.When(a.ConfigMap).IsCreatedOrUpdated().InNamespace("${namespace}").Reconcile(async () => {
          const { data } = await K8s(a.ConfigMap).InNamespace("${namespace}").Get("wanted");
          if (data.${name}) await K8s(a.ConfigMap).Apply({ metadata: { name: "target", namespace: "${namespace}" }, data: JSON.parse(data.${name}) });
        });`,
      )
      .join("\n");
  async function applyAs(manager, maps, name, data) {
    const object = { apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data };
    await plane.request("PATCH", `${maps}/${name}?fieldManager=${manager}&force=true`, object, APPLY);
  }

  test("capabilities take their own fields over from the manager that they shared, and erase no other's", async () => {
    const { start, maps } = await install("fields", applying("fields", ["one", "two"]));
    const data = async () => (await get(`${maps}/target`)).data;
    const want = (one, two) => applyAs("test", maps, "wanted", { one: JSON.stringify(one), two: JSON.stringify(two) });
    await applyAs("pratique", maps, "target", { same: "1", changed: "old", twos: "2" });
    await applyAs("person", maps, "target", { theirs: "3" });
    await want({ same: "1", changed: "new" });
    const replica = await start();
    await poll(data).toEqual({ same: "1", changed: "new", twos: "2", theirs: "3" });
    await want({ changed: "newer" }, { twos: "2" });
    await poll(data).toEqual({ changed: "newer", twos: "2", theirs: "3" });
    const managers = async () => (await get(`${maps}/target`)).metadata.managedFields.map(({ manager }) => manager);
    await poll(async () => (await managers()).sort()).toEqual(["person", "pratique/fields/one", "pratique/fields/two"]);
    const settled = await get(`${maps}/target`);
    await sleep(500);
    expect(await get(`${maps}/target`)).toEqual(settled);
    expect(replica.logs.filter(({ level }) => level >= 50)).toEqual([]);

    await want({ changed: "newer", theirs: "taken" }, { twos: "2" });
    expect((await replica.logged("failed; trying again")).reason).toContain('conflict with "person"');
  });

  test("the only capability also removes what it applied under the shared manager and no longer wants", async () => {
    const { start, maps } = await install("alone", applying("alone", ["one"]));
    await applyAs("pratique", maps, "target", { kept: "old", revoked: "1" });
    await applyAs("test", maps, "wanted", { one: '{"kept":"new"}' });
    await start();
    await poll(async () => (await get(`${maps}/target`)).data).toEqual({ kept: "new" });
  });

  test("updates and deletions are heard through a reload, a killed leader, a stopped one and a restart", async () => {
    const policy = (edition) => `export const events = new Capability({ name: "events", namespaces: ["events"] });
      events.When(a.ConfigMap).IsUpdated().Watch(({ metadata }) => Log.info({ heard: metadata.name + " updated" }));
      events.When(a.ConfigMap).IsDeleted().Reconcile(async ({ metadata }) => {
        Log.info({ heard: metadata.name + " deleted", edition: ${edition} });
        if (${edition} === 1 && metadata.name === "failing") throw new Error("a bug that the next edition fixes");
      });`;
    const { start, rewrite, maps } = await install("events", policy(1));
    async function change(name) {
      await plane.request("POST", maps, { metadata: { name } });
      await plane.request("PATCH", `${maps}/${name}`, { data: { a: "1" } }, MERGE);
      await plane.request("DELETE", `${maps}/${name}`);
      return [`${name} deleted`, `${name} updated`];
    }
    const first = await start();
    await eventually("a leader", first.isLeader);
    await change("failing");
    await first.logged("failed; trying again");
    rewrite(policy(2));
    await poll(() => first.logs.find(({ edition }) => edition === 2)?.heard).toBe("failing deleted");

    const second = await start();
    const old = await change("old");
    await poll(() => heardBy(first)).toEqual(expect.arrayContaining(old));
    const leases =
      "/apis/coordination.k8s.io/v1/namespaces/pratique-system/leases?labelSelector=pratique.dev/watches=events";
    const checkpoint = async () =>
      Object.values(JSON.parse((await get(leases)).items[0].metadata.annotations["pratique.dev/checkpoints"]))[0];
    const marker = await plane.request("POST", maps, { metadata: { name: "marker" } });
    await poll(async () => (await checkpoint()).through).toBeGreaterThanOrEqual(+marker.body.metadata.resourceVersion);
    await first.stop("SIGKILL");
    const afterKill = await change("after-kill");
    await poll(() => heardBy(second).sort()).toEqual(afterKill);

    await second.stop("SIGTERM");
    const afterStop = await change("after-stop");
    const third = await start();
    await poll(() => heardBy(third).sort()).toEqual(afterStop);
  });

  test("no object waits for the finalizer of a Finalize that was narrowed, ignored or removed", async () => {
    const policy = (filter) => `export const held = new Capability({ name: "held" });
      held.When(a.ConfigMap).IsCreated()${filter}.Watch(() => {}).Finalize(({ metadata }) => Log.info({ heard: metadata.name }));`;
    const { start, rewrite, maps } = await install("held", policy(""));
    const metadata = { finalizers: ["held.pratique.dev/finalizer"] };
    const ignored = "/api/v1/namespaces/kube-public/configmaps";
    for (const name of ["narrowed", "kept", "removed"])
      await plane.request("POST", maps, { metadata: { ...metadata, name } });
    await plane.request("POST", ignored, { metadata: { ...metadata, name: "ignored" } });
    async function remove(path) {
      await plane.request("DELETE", path);
      await poll(() => exists(path)).toBe(false);
    }
    const first = await start({ args: ["--ignore-namespace", "kube-public"] });
    await remove(`${ignored}/ignored`);
    rewrite(policy('.WithName("kept")'));
    const record = "/apis/coordination.k8s.io/v1/namespaces/pratique-system/leases/held-finalizers";
    await poll(async () => JSON.stringify((await get(record)).metadata.annotations)).toContain("kept");
    await Promise.all(["narrowed", "kept"].map((name) => remove(`${maps}/${name}`)));
    expect(heardBy(first)).toEqual(["kept"]);

    await first.stop("SIGTERM");
    rewrite('export const other = new Capability({ name: "other" }); other.When(a.Pod).IsCreated().Mutate(() => {});');
    await start();
    await remove(`${maps}/removed`);
    await poll(() => exists(record)).toBe(false);
  });

  test("K8s() deletes a Job's Pods, creates despite an unknown field, and takes no lost label for a deletion", async () => {
    const { start, maps } = await install(
      "calls",
      `export const calls = new Capability({ name: "calls" });
      calls.When(a.Job).IsCreated().InNamespace("calls").Reconcile(async (job) => {
        await K8s(a.ConfigMap).InNamespace("calls").WithLabel("on").Watch(({ metadata }, phase) => Log.info({ heard: phase + " " + metadata.name })).start();
        await K8s(a.ConfigMap).Create({ metadata: { name: "typo", namespace: "calls" }, date: {} }).then(({ metadata }) => Log.info({ heard: metadata.name }));
        await K8s(a.Job).Delete(job);
      });`,
    );
    const spec = { restartPolicy: "Never", containers: [{ name: "main", image: "example.com/a" }] };
    const job = await plane.request("POST", "/apis/batch/v1/namespaces/calls/jobs", {
      metadata: { name: "job" },
      spec: { template: { spec } },
    });
    const ownerReferences = [{ apiVersion: "batch/v1", kind: "Job", name: "job", uid: job.body.metadata.uid }];
    const pods = "/api/v1/namespaces/calls/pods";
    await poll(
      async () => (await plane.request("POST", pods, { metadata: { name: "pod", ownerReferences }, spec })).status,
    ).toBe(201);
    for (const name of ["leaves", "goes"])
      await plane.request("POST", maps, { metadata: { name, labels: { on: "" } } });
    const replica = await start();
    await poll(() => exists(`${pods}/pod`)).toBe(false);
    await plane.request("PATCH", `${maps}/leaves`, { metadata: { labels: null } }, MERGE);
    await plane.request("DELETE", `${maps}/goes`);
    await poll(() => heardBy(replica)).toEqual(["ADDED goes", "ADDED leaves", "typo", "DELETED goes"]);
  });
});

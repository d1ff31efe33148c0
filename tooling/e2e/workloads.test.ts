import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readDocuments } from "@pratique/loader";
import { createChecker } from "@pratique/offline";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, hasPrograms } from "../control-plane/index.js";
import { pratiqueJson, scratchFolder } from "./command.fixture.js";
import { CONFIGURATIONS, Fleet } from "./fleet.fixture.js";
import { caller } from "./tenants.fixture.js";
import { addNamespace, CONTROLLERS, fateOf, pathOf, POD_RULES, workload } from "./workloads.fixture.js";

/** A folder of rendered charts, each NAME.yaml for the namespace NAME. */
const { CHARTS } = process.env;

const claims = [
  { metadata: { name: "data" }, spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } } },
];

/** Without what only a running cluster decides: uids, times, hashes and random suffixes. */
function comparable({ metadata: { labels, annotations, finalizers, generateName, ownerReferences }, spec }) {
  const text = JSON.stringify({ labels, annotations, finalizers, generateName, ownerReferences, spec })
    .replace(/[0-9a-f]{8}-[0-9a-f-]{27}/g, "UID")
    .replace(/(?<=["-])[456789bcdf]{7,10}(?=["-])/g, "HASH")
    .replace(/(?<=-)\d{8}(?=["-])/g, "MINUTE")
    .replace(/kube-api-access-\w{5}/g, "kube-api-access");
  return JSON.parse(text);
}

describe.skipIf(!hasPrograms())("a rule on Pods, beside a real controller manager", () => {
  const folder = scratchFolder(POD_RULES);
  const policies = join(folder.path, "policies");
  let plane, admin, fleet;

  beforeAll(async () => {
    plane = await ControlPlane.start(["--enable-admission-plugins=ServiceAccount"]);
    admin = caller(plane);
    await plane.startControllerManager([...CONTROLLERS, "cronjob"]);
    // With no kubelet to report on it, the API server's taint for a new Node stays.
    await admin.create("/api/v1/nodes", { metadata: { name: "node", labels: { "kubernetes.io/os": "linux" } } });
    await admin.change("/api/v1/nodes/node", { spec: { taints: null } });
    await Promise.all(["same", "shop", "limited"].map((name) => addNamespace(plane, name)));
  });

  afterAll(async () => {
    await fleet?.stop();
    await plane?.stop();
    folder.remove();
  });

  const create = (object) => admin.create(pathOf(object), object);
  const dryRun = (object) => admin.post(`${pathOf(object)}?dryRun=All`, object);
  const floating = (name) => workload("Deployment", "shop", name, { image: "web:latest" });

  test("the Pod that the engine makes is the one that the controller creates", async () => {
    const tolerations = [
      { key: "node.kubernetes.io/not-ready", operator: "Exists", effect: "NoExecute", tolerationSeconds: 5 },
    ];
    const os = { matchExpressions: [{ key: "kubernetes.io/os", operator: "Exists" }] };
    const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [os] } } };
    const workloads = [
      workload("Deployment", "same", "web"),
      workload("ReplicaSet", "same", "set"),
      workload("ReplicationController", "same", "old"),
      workload("StatefulSet", "same", "db", {
        ...{ serviceName: "db", ordinals: { start: 3 }, volumeClaimTemplates: claims },
        pod: {
          volumes: [
            { name: "tmp", emptyDir: {} },
            { name: "data", emptyDir: {} },
          ],
        },
      }),
      workload("DaemonSet", "same", "agent", { pod: { hostNetwork: true, tolerations, affinity } }),
      workload("Job", "same", "once"),
      workload("Job", "same", "each", { completionMode: "Indexed", completions: 1, backoffLimitPerIndex: 1 }),
      // Its first Job can take a minute to come.
      ...(CHARTS ? [workload("CronJob", "same", "often")] : []),
    ];
    const checker = await createChecker({ policies: [], withResults: true });
    const stored = await Promise.all(workloads.map(create));
    for (const [i, object] of workloads.entries()) {
      const { pods } = await checker.check({ source: "", object });
      const { pod, refusal } = await fateOf(plane, stored[i]);
      expect(comparable(pods.validated), object.metadata.name).toEqual(comparable(pod ?? expect.fail(refusal)));
    }
  });

  async function serve(args, isInForce) {
    await fleet?.stop();
    fleet = await Fleet.start(plane, ["--policies", policies, "--no-tenants", ...args], { count: 1 });
    await eventually("the webhooks", async () => {
      const pod = {
        metadata: { name: "a", labels: { proxy: "on" } },
        spec: workload("Job", "", "a").spec.template.spec,
      };
      const { body } = await admin.post("/api/v1/namespaces/shop/pods?dryRun=All", pod);
      return body.message?.includes("pin the image of proxy") && isInForce(await dryRun(floating("probe")));
    });
  }

  /** Creates the workloads in a file, and holds `check` and the warnings against what their controllers do. */
  async function compare(file, namespace) {
    const { results } = await pratiqueJson(["check", file, "--policies", policies, "--namespace", namespace]);
    const objects = (await readDocuments([file])).map(({ object }) => ({
      ...object,
      metadata: { namespace, ...object.metadata },
    }));
    for (const account of objects.filter(({ kind }) => kind === "ServiceAccount")) await create(account);
    const failing = [];
    for (const [i, { pods, resource }] of results.entries()) {
      if (!pods) continue;
      const { body, warnings } = await admin.post(pathOf(objects[i]), objects[i]);
      const { refusal = "" } = await fateOf(plane, body);
      const name = `${resource.kind} ${resource.name}`;
      expect(pods.allowed, `${name}: ${refusal}`).toBe(refusal === "");
      for (const { policy } of pods.denials) expect(refusal, name).toContain(policy);
      expect(
        warnings.filter((text) => text.includes("its Pods")),
        name,
      ).toHaveLength(pods.denials.length);
      if (refusal) failing.push(name);
    }
    return { failing, count: results.filter(({ pods }) => pods).length };
  }

  test("check and the warnings name just the workloads whose Pods the controllers then fail to create", async () => {
    await serve([], ({ warnings }) => warnings.length > 0);
    const items = [
      workload("Deployment", "shop", "fine"),
      workload("Deployment", "shop", "proxied", { labels: { proxy: "on" } }),
      workload("StatefulSet", "shop", "cache"),
      workload("StatefulSet", "shop", "db", { volumeClaimTemplates: claims }),
      workload("DaemonSet", "shop", "logs"),
      workload("DaemonSet", "shop", "network", { pod: { hostNetwork: true } }),
      workload("Job", "shop", "token"),
      workload("Job", "shop", "no-token", { pod: { automountServiceAccountToken: false } }),
    ];
    const { failing } = await compare(folder.write("own.json", { apiVersion: "v1", kind: "List", items }), "shop");
    expect(failing).toEqual(["Deployment proxied", "StatefulSet db", "DaemonSet network", "Job token"]);
  });

  test.skipIf(!CHARTS)("and so for public charts", { timeout: 900_000 }, async () => {
    for (const file of readdirSync(CHARTS).filter((name) => name.endsWith(".yaml"))) {
      const namespace = basename(file, ".yaml");
      await addNamespace(plane, namespace);
      const { failing, count } = await compare(join(CHARTS, file), namespace);
      console.log(`${namespace}: ${failing.length} of ${count} get no Pod: ${failing.join(", ")}`);
    }
  });

  test("the served Pod has the defaults of the cluster's LimitRange", async () => {
    const bare = (namespace) =>
      workload("Deployment", namespace, "bare", { pod: { containers: [{ name: "a", image: "a:1" }] } });
    const limits = [{ type: "Container", default: { memory: "32Mi" } }];
    await create({
      apiVersion: "v1",
      kind: "LimitRange",
      metadata: { name: "a", namespace: "limited" },
      spec: { limits },
    });
    expect((await dryRun(bare("shop"))).warnings).toEqual([expect.stringContaining("ask for memory")]);
    expect((await dryRun(bare("limited"))).warnings).toEqual([]);
  });

  test("--workloads deny refuses a workload, but not the scaling of one that is in, and an outage blocks none", async () => {
    await serve(["--workloads", "deny"], ({ status }) => status === 403);
    expect((await dryRun(floating("new"))).body.message).toMatch(/its Pods would be denied: pin the image of web/);
    const scaled = await admin.patch(`${pathOf(floating("proxied"))}/proxied`, { spec: { replicas: 0 } });
    expect(scaled).toMatchObject({
      status: 200,
      warnings: expect.arrayContaining([expect.stringContaining("pin the image")]),
    });

    await fleet.stop();
    fleet = undefined;
    expect(await dryRun(floating("new"))).toMatchObject({ status: 201, warnings: [] });
  });

  test("a Tenant's Events wait for the verdict, and its quota counts an excepted Pod, or warns under --mode warn", async () => {
    const rules = [
      {
        enforce: { action: "audit", workloads: { registries: [{ exp: "." }] } },
        quota: [{ name: "all", hard: { pods: "1" } }],
      },
    ];
    const exception = {
      policies: ["tenant-rules/quota"],
      match: { objectSelector: { matchLabels: { extra: "yes" } } },
      reason: "a test",
    };
    const own = (kind, spec) =>
      JSON.stringify({ apiVersion: "pratique.dev/v1alpha1", kind, metadata: { name: "lab" }, spec });
    const file = folder.write("tenant.yaml", `${own("Tenant", { rules })}\n---\n${own("PolicyException", exception)}`);
    await Promise.all(CONFIGURATIONS.map((path) => admin.remove(`${path}/pratique`)));
    await addNamespace(plane, "lab");
    await admin.change("/api/v1/namespaces/lab", { metadata: { labels: { "pratique.dev/tenant": "lab" } } });
    const post = (name, { image, labels, query = "" } = {}) => {
      const { spec } = workload("Deployment", "lab", name, { image }).spec.template;
      return admin.post(`/api/v1/namespaces/lab/pods${query}`, { metadata: { name, labels }, spec });
    };
    const start = async (args) => {
      await fleet?.stop();
      fleet = await Fleet.start(plane, ["--policies", policies, "--policies", file, ...args], { count: 1 });
    };

    await start([]);
    await eventually(
      "the webhooks",
      async () => (await post("a", { image: "a:latest", query: "?dryRun=All" })).status === 403,
    );
    expect((await post("floating", { image: "web:latest" })).status).toBe(403);
    await eventually("the first Pod", async () => (await post("first")).status === 201);
    expect((await post("extra", { labels: { extra: "yes" } })).status).toBe(201);
    expect((await post("third")).body.message).toContain("2 of 1 is taken");
    const audited = async () =>
      (await admin.get("/api/v1/namespaces/lab/events")).items.map(({ involvedObject }) => involvedObject.name).sort();
    await expect.poll(audited).toEqual(["extra", "first"]);

    await start(["--mode", "warn"]);
    const warnings = async () => (await post("third", { query: "?dryRun=All" })).warnings;
    await expect.poll(warnings, { timeout: 60_000 }).toEqual([expect.stringContaining("2 of 1 is taken")]);
  });
});

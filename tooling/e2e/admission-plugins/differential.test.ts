import { cloneJson, ResourceCatalog, kindOf, MemoryCluster } from "@pratique/core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkerOf } from "../../../packages/offline/src/checker.js";
import { ControlPlane, eventually, hasPrograms, serverIsBefore } from "../../control-plane/index.js";
import { diceFor } from "../cel/dice.fixture.js";
import { pratique, pratiqueJson, scratchFolder } from "../command.fixture.js";
import {
  claim,
  CLUSTER,
  container,
  manifest,
  QUOTAS,
  randomManifest,
  service,
  template,
  workload,
} from "./manifests.fixture.js";

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 1);

function pathOf(object) {
  const { group, version, resource } = new ResourceCatalog().resourceOf(kindOf(object));
  const { namespace } = object.metadata;
  return `${group ? `/apis/${group}` : "/api"}/${version}${namespace ? `/namespaces/${namespace}` : ""}/${resource}`;
}

/** Without what is random, and what only storage or kubectl adds. */
function comparable({ metadata: { managedFields, resourceVersion, annotations = {}, ...metadata }, ...content }) {
  const { "kubectl.kubernetes.io/last-applied-configuration": lastApplied, ...others } = annotations;
  const text = JSON.stringify({ ...content, metadata: { ...metadata, annotations: others } })
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, "UID")
    .replace(/\d{4}-\d\d-\d\dT[\d:]+Z/g, "TIME")
    .replace(/kube-api-access-\w{5}/g, "TOKEN")
    .replace(/"10\.(0|96)\.\d+\.\d+"/g, '"ADDRESS"')
    .replace(/(odePort":)\d+/g, "$11");
  return JSON.parse(text);
}

/** An older server lacks some of the defaults that we take from 1.34, so there only the verdicts are compared. */
const fillsAlike = () => !serverIsBefore("1.34");

const list = (items) => ({ apiVersion: "v1", kind: "List", items });
const offline = (existing) =>
  checkerOf({ plugins: [], cluster: new MemoryCluster(cloneJson(existing)) }, { workloads: "off" });

describe.skipIf(!hasPrograms())("the API server's own steps, against a real one", () => {
  const folder = scratchFolder();
  let plane;
  const create = (object, query = "") => plane.request("POST", pathOf(object) + query, object);
  const read = async (object) => (await plane.request("GET", `${pathOf(object)}/${object.metadata.name}`)).body;
  const patch = (object, body, subresource = "") =>
    plane.request("PATCH", `${pathOf(object)}/${object.metadata.name}${subresource}`, body, {
      "content-type": "application/strategic-merge-patch+json",
    });

  beforeAll(async () => {
    plane = await ControlPlane.start(["--enable-admission-plugins=ServiceAccount"]);
    for (const object of [...CLUSTER, ...QUOTAS]) expect((await create(object)).status).toBe(201);
    // In place of the quota controller.
    for (const quota of QUOTAS) {
      const { hard } = quota.spec;
      await patch(
        quota,
        { status: { hard, used: Object.fromEntries(Object.keys(hard).map((name) => [name, "0"])) } },
        "/status",
      );
    }
    await eventually(
      "the plugins' caches",
      async () => (await create(claim("metered/probe", "1Gi"), "?dryRun=All")).status === 201,
    );
  });
  afterAll(async () => {
    await plane?.stop();
    folder.remove();
  });

  /** Resolves to whether it was allowed. */
  async function expectSame(checker, object, query) {
    const [{ status, body }, outcome] = [await create(object, query), await checker.check({ source: "", object })];
    const context = JSON.stringify({ object, server: body.message, findings: outcome.findings });
    expect(outcome.allowed, context).toBe(status === 201);
    if (outcome.allowed && fillsAlike()) expect(comparable(outcome.validated), context).toEqual(comparable(body));
    return outcome.allowed;
  }

  test("random manifests get the same verdict and the same additions", async () => {
    const [dice, checker] = [diceFor(SEED), await offline(CLUSTER)];
    const verdicts = [];
    for (let i = 0; i < 300 * ROUNDS; i++)
      verdicts.push(await expectSame(checker, randomManifest(dice, `r-${i}`), "?dryRun=All"));
    expect(Math.min(...[true, false].map((one) => verdicts.filter((other) => other === one).length))).toBeGreaterThan(
      60,
    );
  });

  test("quotas fill up at the same point", async () => {
    const [dice, checker] = [diceFor(SEED), await offline([...CLUSTER, ...QUOTAS])];
    const verdicts = [];
    for (let i = 0; i < 90; i++) verdicts.push(await expectSame(checker, randomManifest(dice, `q-${i}`, "metered")));
    expect(verdicts.filter(Boolean).length).toBeGreaterThan(10);
  });

  const job = (id, more, spec) =>
    manifest("Job", id, { ...more, spec: { template: template({ restartPolicy: "Never" }), ...spec } });
  const twoProtocols = ["TCP", "UDP"].map((protocol) => ({ name: protocol.toLowerCase(), port: 53, protocol }));

  test.each([
    manifest("Namespace", "new", { status: { phase: "Terminating" } }),
    manifest("PriorityClass", "second-default", { value: 1, globalDefault: true }),
    manifest("PriorityClass", "other", { value: 1 }),
    manifest("Secret", "plain/secret", { stringData: { a: "b" } }),
    manifest("Role", "plain/role", { rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }] }),
    manifest("NetworkPolicy", "plain/closed", { spec: { podSelector: {} } }),
    manifest("PodDisruptionBudget", "plain/budget", { spec: { minAvailable: 1 } }),
    manifest("ResourceQuota", "plain/with-status", { spec: { hard: { pods: "1" } }, status: { used: { pods: "1" } } }),
    manifest("Pod", "plain/mirror", {
      metadata: { annotations: { "kubernetes.io/config.mirror": "a" } },
      spec: { nodeName: "a", containers: [container()] },
    }),
    { ...workload("Deployment", "plain/with-status"), status: { replicas: 3 } },
    workload("DaemonSet", "plain/agent"),
    workload("StatefulSet", "plain/db"),
    job("plain/inherits"),
    job("plain/labelled", { metadata: { labels: { own: "1" } } }),
    job("plain/unlabelled", {}, { template: { spec: template({ restartPolicy: "Never" }).spec } }),
    job("plain/manual", {}, { manualSelector: true, selector: { matchLabels: { app: "a" } } }),
    manifest("CronJob", "plain/nightly", { spec: { schedule: "0 0 * * *", jobTemplate: { spec: job("a").spec } } }),
    service("plain/headless", { clusterIP: "None" }),
    service("plain/headless-by-hand", { clusterIP: "None", selector: undefined }),
    service("plain/chosen", { clusterIP: "10.0.0.77" }),
    service("plain/prefers", { ipFamilyPolicy: "PreferDualStack" }),
    service("plain/alias", { type: "ExternalName", externalName: "example.com" }),
    service("plain/local", { type: "LoadBalancer", externalTrafficPolicy: "Local", ports: twoProtocols }),
    service("plain/direct", { type: "LoadBalancer", allocateLoadBalancerNodePorts: false }),
  ])("the $kind $metadata.name is filled in alike", async (object) => {
    await expectSame(await offline(CLUSTER), JSON.parse(JSON.stringify(object)), "?dryRun=All");
  });

  test.runIf(fillsAlike())("an update is merged as kubectl apply merges it", async () => {
    const env = (...names) => ({ containers: [container({ env: names.map((name) => ({ name, value: "1" })) })] });
    const volume = (source) => ({ volumes: [{ name: "data", ...source }] });
    const deployment = (name, spec, pod) => workload("Deployment", `updates/${name}`, spec, pod);
    const inTemplate = (spec) => ({ spec: { template: { spec } } });
    const pod = (image) =>
      manifest("Pod", "updates/pod", { spec: { containers: [container({ image })], ...volume({ emptyDir: {} }) } });
    const balancer = { type: "LoadBalancer", externalTrafficPolicy: "Local" };
    const updates = [
      [deployment("scaled"), deployment("scaled", {}, env("A")), { spec: { replicas: 5 } }],
      [deployment("unpinned", { replicas: 3 }), deployment("unpinned")],
      [deployment("env", {}, env("A", "B")), deployment("env", {}, env("A")), inTemplate(env("THEIRS"))],
      [deployment("order", {}, env("A", "B")), deployment("order", {}, env("C", "B", "A")), inTemplate(env("THEIRS"))],
      [
        deployment("sidecar"),
        deployment("sidecar", {}, env("A")),
        inTemplate({ containers: [container({ name: "proxy" })] }),
      ],
      [deployment("strategy"), deployment("strategy", { strategy: { type: "Recreate" } })],
      [deployment("volume", {}, volume()), deployment("volume", {}, volume({ configMap: { name: "a" } }))],
      [deployment("nulled"), deployment("nulled", { minReadySeconds: null }), { spec: { minReadySeconds: 4 } }],
      [workload("DaemonSet", "updates/agent"), workload("DaemonSet", "updates/agent", {}, env("A"))],
      [pod("app:1"), pod("app:2")],
      [job("updates/job"), job("updates/job", {}, { parallelism: 2 })],
      [
        claim("updates/claim", "1Gi"),
        { ...claim("updates/claim", "1Gi"), metadata: { name: "claim", namespace: "updates", labels: { a: "b" } } },
      ],
      [service("updates/opened"), service("updates/opened", { type: "NodePort" })],
      [service("updates/closed", balancer), service("updates/closed")],
      [service("updates/aliased"), service("updates/aliased", { type: "ExternalName", externalName: "example.com" })],
      [
        service("updates/moved", { type: "NodePort" }),
        service("updates/moved", { type: "NodePort", ports: [{ port: 81 }] }),
      ],
    ];
    const apply = async (index, ...flags) => {
      const { stdout, stderr } = await plane.kubectl(
        ["apply", "-f", "-", "-o", "json", ...flags],
        JSON.stringify(list(updates.map((one) => one[index]))),
      );
      expect(stderr).toBe("");
      return JSON.parse(stdout).items;
    };
    await apply(0);
    for (const [first, , change] of updates) if (change) expect((await patch(first, change)).status).toBe(200);
    const stored = await Promise.all(updates.map(([first]) => read(first)));
    const applied = await apply(1);

    const [fromDumps, byHand] = [
      await offline([...CLUSTER, ...stored]),
      await offline([...CLUSTER, ...updates.map(([first]) => first)]),
    ];
    for (const [i, [, object, change]] of updates.entries()) {
      const { validated, findings } = await fromDumps.check({ source: "", object });
      expect([findings, comparable(validated)]).toEqual([[], comparable(applied[i])]);
      if (!change)
        expect(comparable((await byHand.check({ source: "", object })).validated)).toEqual(comparable(applied[i]));
    }
    const moved = (await (await offline(stored)).check({ source: "", object: updates.at(-1)[1] })).validated;
    expect([moved.spec.clusterIP, moved.spec.ports[0].nodePort]).toEqual([
      applied.at(-1).spec.clusterIP,
      applied.at(-1).spec.ports[0].nodePort,
    ]);
  });

  test("--kubeconfig reads the cluster, where a missing object is known to be missing, and writes nothing", async () => {
    const hard = { configmaps: "2" };
    const quota = manifest("ResourceQuota", "summed/one-left", { spec: { hard } });
    const schema = { type: "object", properties: { size: { type: "integer", maximum: 3 } } };
    const crd = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "mice.example.com" },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Mouse", plural: "mice" },
        versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schema } }],
      },
    };
    const secret = manifest("Secret", "plain/stored", { stringData: { a: "hunter-stored" } });
    for (const object of [
      quota,
      crd,
      secret,
      service("plain/holder", { type: "NodePort", ports: [{ port: 80, nodePort: 30007 }] }),
    ]) {
      expect((await create(object)).status).toBe(201);
    }
    await patch(quota, { status: { hard, used: { configmaps: "1" } } }, "/status");
    await eventually("the CRD", async () => (await plane.request("GET", "/apis/example.com/v1/mice")).status === 200);

    const pod = (id, spec) => manifest("Pod", id, { spec: { containers: [container()], ...spec } });
    const custom = (kind, size) => ({ apiVersion: "example.com/v1", kind, metadata: { name: "a" }, size });
    const inputs = [
      [pod("defaulted/a"), undefined],
      [pod("nowhere/a"), 'namespaces "nowhere" not found'],
      [pod("plain/a", { serviceAccountName: "absent" }), 'serviceaccount "absent" not found'],
      [pod("coming/a", { serviceAccountName: "later" }), undefined],
      [manifest("ServiceAccount", "coming/later"), undefined],
      [manifest("Namespace", "coming"), undefined],
      [manifest("ConfigMap", "summed/a"), undefined],
      [manifest("ConfigMap", "summed/b"), "exceeded quota: one-left"],
      [service("plain/rival", { type: "NodePort", ports: [{ port: 80, nodePort: 30007 }] }), "already allocated"],
      [custom("Mouse", 4), "less than or equal to 3"],
      [custom("Rat", 1), 'serves no kind "Rat"'],
    ];
    const policy = folder.write(
      "policy.mjs",
      `export default { name: "peek", validators: [{ name: "peek", match: { kindRule: { kind: "ServiceAccount", operations: ["CREATE"] } },
        async validate(_, { cluster }) {
          const { data } = await cluster.get({ group: "", version: "v1", kind: "Secret" }, "stored", "plain");
          return [{ action: "warn", message: atob(data.a) }];
        } }] };`,
    );
    const writes = async () =>
      (await plane.request("GET", "/metrics")).body
        .split("\n")
        .filter((line) => /^apiserver_request_total.*verb="(POST|PUT|PATCH|APPLY|DELETE)"/.test(line))
        .filter((line) => /resource="(pods|configmaps|serviceaccounts|mice|resourcequotas|secrets)"/.test(line));
    const before = await writes();
    const input = folder.write("inputs.json", list(inputs.map(([object]) => object)));
    const { status, results } = await pratiqueJson([
      "check",
      input,
      "--policies",
      policy,
      "--kubeconfig",
      plane.kubeconfig,
    ]);

    expect(results.map(({ denials }) => denials[0]?.message)).toEqual(
      inputs.map(([, text]) => text && expect.stringContaining(text)),
    );
    expect([status, results[0].object.spec.containers[0].resources.limits.cpu]).toEqual([1, "500m"]);
    expect(results[4].warnings[0].message).toBe("(masked)");
    expect(await writes()).toEqual(before);
  });

  test("--kubeconfig without the right to read gives no verdict", async () => {
    const config = JSON.parse((await plane.kubectl(["config", "view", "--raw", "-o", "json"])).stdout);
    config.users[0].user.token = (await plane.kubectl(["create", "token", "quiet", "-n", "plain"])).stdout.trim();
    const args = [
      "check",
      folder.write("one.json", manifest("ConfigMap", "plain/a")),
      "--kubeconfig",
      folder.write("weak.json", config),
    ];
    expect(await pratique(args)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/^error: .*cannot get resource "configmaps"/),
    });
  });
});

import { builtInKinds, MemoryCluster, ResourceCatalog } from "@pratique/core";
import { customResourcePlugin } from "@pratique/schema";
import { describe, expect, test } from "vitest";
import {
  claim,
  CLUSTER,
  container,
  manifest,
  service,
  template,
  workload,
} from "../../../tooling/e2e/admission-plugins/manifests.fixture.js";
import { randomManifests } from "../../../tooling/e2e/manifests.fixture.js";
import { createRequest } from "../../core/src/requests.fixture.js";
import { checkerOf } from "./checker.js";
import { evaluateExpression } from "./expression.js";

const pod = (id, spec) => manifest("Pod", id, { spec: { containers: [container()], ...spec } });
const limitRange = (item) =>
  manifest("LimitRange", "shop/bounds", { spec: { limits: [{ type: "Container", ...item }] } });
const quota = (hard, status) => manifest("ResourceQuota", "shop/all", { spec: { hard }, ...(status && { status }) });
const restricted = manifest("Namespace", "shop", {
  metadata: { labels: { "pod-security.kubernetes.io/enforce": "restricted" } },
});
const on = (kind) => ({ name: "p", match: { kindRule: { kind, operations: ["CREATE", "UPDATE"] } } });
const validating = (kind, validate) => ({ name: "v", validators: [{ ...on(kind), validate }] });
const mutating = (kind, mutate) => ({ name: "m", mutators: [{ ...on(kind), mutate }] });

async function check(inputs, { existing = [], plugins = [], ...options } = {}) {
  const notices = [];
  const checker = await checkerOf(
    { plugins, cluster: new MemoryCluster(existing) },
    { ...options, notice: (one) => notices.push(one) },
  );
  const documents = inputs.map((object) => ({ source: "", object }));
  const outcomes = await checker.checkAll(documents, (_, run) => run());
  const denials = outcomes.map(({ findings }) => findings.find(({ action }) => action === "deny")?.message);
  return { outcomes, denials, verdicts: outcomes.map(({ allowed }) => allowed), notices };
}

describe("the order of the steps", () => {
  const existing = [limitRange({ max: { cpu: "1" } })];
  const addProxy = (resources) =>
    mutating("Pod", ({ object }) => void object.spec.containers.push(container({ name: "proxy", resources })));

  test("what the plugins add is in the object and not in the patch, also for a container that a mutator adds", async () => {
    const [{ object, patch, mutated }] = (await check([pod("shop/a")], { existing, plugins: [addProxy()] })).outcomes;
    expect(patch).toEqual([{ op: "add", path: "/spec/containers/1", value: { name: "proxy", image: "app:1" } }]);
    expect(
      object.spec.containers.map(({ resources, volumeMounts }) => [resources.limits.cpu, volumeMounts.length]),
    ).toEqual([
      ["1", 1],
      ["1", 1],
    ]);
    expect(mutated.spec.containers[1].volumeMounts).toBeUndefined();
  });

  test("the validating plugins judge what mutators made, and then no validator runs", async () => {
    const plugins = [
      addProxy({ limits: { cpu: "2" } }),
      validating("Pod", () => [{ action: "deny", message: "late" }]),
    ];
    const [{ findings }] = (await check([pod("shop/a")], { existing, plugins })).outcomes;
    expect(findings).toMatchObject([
      { id: "api-server/LimitRanger", field: "spec.containers[1].resources.limits[cpu]" },
    ]);
  });

  test("a mutator can repair what the API server would refuse", async () => {
    const plugins = [mutating("Deployment", ({ object }) => void (object.spec.template.metadata.labels.app = "b"))];
    const broken = workload("Deployment", "shop/a", { selector: { matchLabels: { app: "b" } } });
    expect([(await check([broken])).verdicts, (await check([broken], { plugins })).verdicts]).toEqual([
      [false],
      [true],
    ]);
  });

  test.each([{ mode: "warn" }, { mode: "audit" }, { ignoredNamespaces: ["shop"] }])(
    "%j does not soften the API server",
    async (options) => {
      expect((await check([pod("shop/a")], { existing: [restricted], ...options })).verdicts).toEqual([false]);
    },
  );

  test("without the built-in checks, nothing is added or refused, but a mistyped field still is", async () => {
    const inputs = [pod("shop/Not_A_Name", { odd: 1 }), pod("shop/b", { hostPID: "yes" })];
    const { outcomes, verdicts } = await check(inputs, { existing: [restricted, ...existing], builtIn: false });
    expect([verdicts, outcomes[0].object.spec.tolerations, outcomes[0].findings[0].action]).toEqual([
      [true, false],
      undefined,
      "warn",
    ]);
  });
});

describe("an object that is not given", () => {
  const naming = pod("elsewhere/a", {
    serviceAccountName: "a",
    priorityClassName: "high",
    priority: 7,
    runtimeClassName: "boxed",
  });

  test("denies nothing, even beside others among the inputs", async () => {
    const { verdicts, notices } = await check([manifest("PriorityClass", "low", { value: 1 }), naming]);
    expect([verdicts, notices]).toEqual([
      [true, true],
      [expect.stringContaining("high"), expect.stringContaining("boxed")],
    ]);
  });

  test("is missing if the cluster's files hold others of its class", async () => {
    const existing = [manifest("PriorityClass", "low", { value: 1 })];
    expect((await check([naming], { existing })).denials).toEqual(["no PriorityClass with name high was found"]);
    expect((await check([naming, manifest("PriorityClass", "high", { value: 7 })], { existing })).verdicts).toEqual([
      true,
      true,
    ]);
  });
});

test("nothing is created in a terminating Namespace, but its objects can be updated", async () => {
  const existing = [
    manifest("Namespace", "shop", { status: { phase: "Terminating" } }),
    manifest("ConfigMap", "shop/old"),
  ];
  const { verdicts } = await check([manifest("ConfigMap", "shop/new"), manifest("ConfigMap", "shop/old")], {
    existing,
  });
  expect(verdicts).toEqual([false, true]);
});

test("a malformed object of the cluster is named", async () => {
  await expect(check([pod("shop/a")], { existing: [limitRange({ max: { cpu: "lots" } })] })).rejects.toThrow(
    /LimitRange shop\/bounds .*max\[cpu\]/,
  );
});

test.each([
  [true, true],
  [false, false],
])("a bound claim grows if allowVolumeExpansion is %s: %s", async (allowVolumeExpansion, allowed) => {
  const sized = (size) => claim("shop/data", size, { storageClassName: "disk" });
  const existing = [
    manifest("StorageClass", "disk", { provisioner: "a", allowVolumeExpansion }),
    { ...sized("1Gi"), status: { phase: "Bound" } },
  ];
  expect((await check([sized("2Gi")], { existing })).verdicts).toEqual([allowed]);
});

describe("a ResourceQuota", () => {
  const maps = (...names) => names.map((name) => manifest("ConfigMap", `shop/${name}`));

  test("counts what exists, and each admitted input once", async () => {
    const plugins = [
      validating("ConfigMap", ({ name }) => (name === "bad" ? [{ action: "deny", message: "no" }] : [])),
    ];
    const { denials } = await check(maps("bad", "a", "a", "old", "b"), {
      existing: [quota({ configmaps: 2 }), ...maps("old")],
      plugins,
    });
    expect(denials).toEqual([
      "no",
      undefined,
      undefined,
      undefined,
      "exceeded quota: all, requested: configmaps=1, used: configmaps=2, limited: configmaps=2",
    ]);
  });

  test("starts from its status, where it has one", async () => {
    const existing = [quota({ configmaps: 5 }, { used: { configmaps: 4 } }), ...maps("old")];
    expect((await check(maps("a", "b"), { existing })).verdicts).toEqual([true, false]);
  });

  test("holds from its place among the inputs on", async () => {
    expect((await check([...maps("a"), quota({ configmaps: 1 }), ...maps("b")])).verdicts).toEqual([true, true, false]);
  });
});

describe("what the server fills in", () => {
  test("validators see it, the result does not show it, and each run gives the same", async () => {
    const seen = [];
    const plugins = [validating("Service", ({ object }) => (seen.push(object), []))];
    const inputs = ["a", "b", "a"].map((name) => service(`shop/${name}`, { type: "NodePort" }));
    const [{ outcomes }] = [await check(inputs, { plugins }), await check(inputs, { plugins })];
    const [a, b, again] = seen.map(({ metadata, spec }) => [metadata.uid, spec.clusterIP, spec.ports[0].nodePort]);
    expect([new Set([...a, ...b]).size, again, seen.slice(3)]).toEqual([6, a, seen.slice(0, 3)]);
    expect([outcomes[0].object.spec.clusterIP, outcomes[2].object.metadata]).toEqual([
      undefined,
      { name: "a", namespace: "shop" },
    ]);
  });

  test("a node port that was chosen is taken, and one that was made up is not", async () => {
    const fixed = (name) => service(`shop/${name}`, { type: "NodePort", ports: [{ port: 80, nodePort: 32767 }] });
    const { outcomes, denials } = await check([service("shop/any", { type: "NodePort" }), fixed("a"), fixed("b")]);
    expect(outcomes[0].validated.spec.ports[0].nodePort).toBe(32767);
    expect(denials).toEqual([undefined, undefined, "32767 is already allocated, to the Service shop/a"]);
  });

  test("eval sees it too, and takes a manifest that would be refused", async () => {
    const documents = [{ source: "a.yaml", object: manifest("Service", "a") }];
    expect(await evaluateExpression("object.spec.ipFamilies[0]", documents)).toMatchObject([{ value: "IPv4" }]);
  });
});

test("an object read from a server with no last manifest keeps all that the manifest leaves out", async () => {
  const stored = workload("Deployment", "shop/a", { replicas: 5 });
  const replicasAfter = async (metadata) => {
    const existing = [{ ...stored, metadata: { ...stored.metadata, ...metadata } }];
    return (await check([workload("Deployment", "shop/a")], { existing })).outcomes[0].object.spec.replicas;
  };
  expect([await replicasAfter({ resourceVersion: "7" }), await replicasAfter({})]).toEqual([5, 1]);
});

test("a node port outside the default range draws a notice", async () => {
  const inputs = [8080, 32767].map((nodePort) =>
    service(`shop/s${nodePort}`, { type: "NodePort", ports: [{ port: 80, nodePort }] }),
  );
  const { verdicts, notices } = await check(inputs);
  expect([verdicts, notices]).toEqual([[true, true], [expect.stringContaining("shop/s8080 asks for node port 8080")]]);
});

describe("what the server derives for a new Pod", () => {
  const spread = (labelSelector) => ({
    topologySpreadConstraints: [
      { maxSkew: 1, topologyKey: "zone", whenUnsatisfiable: "DoNotSchedule", matchLabelKeys: ["app"], labelSelector },
    ],
  });

  test("a key in both matchLabelKeys and the selector passes in a Deployment, and stops its Pods", async () => {
    const inputs = [spread({ matchLabels: { app: "a" } }), spread({})].map((spec, i) =>
      workload("Deployment", `shop/d${i}`, {}, spec),
    );
    const { verdicts, outcomes } = await check(inputs);
    expect([verdicts, outcomes.map(({ pods }) => pods.allowed)]).toEqual([
      [true, true],
      [false, true],
    ]);
  });

  test("an AppArmor annotation may differ from the Pod's profile, but not from a template's", async () => {
    const metadata = {
      labels: { app: "a" },
      annotations: { "container.apparmor.security.beta.kubernetes.io/app": "unconfined" },
    };
    const given = { ...template({ securityContext: { appArmorProfile: { type: "RuntimeDefault" } } }), metadata };
    const inputs = [manifest("Pod", "shop/a", given), workload("Deployment", "shop/a", { template: given })];
    expect((await check(inputs)).verdicts).toEqual([true, false]);
  });

  test("validators see the selector's new expression, and the AppArmor annotation as a field", async () => {
    const annotations = { "container.apparmor.security.beta.kubernetes.io/app": "localhost/web" };
    const given = manifest("Pod", "shop/a", {
      metadata: { labels: { app: "a" }, annotations },
      spec: template(spread({})).spec,
    });
    const [{ validated, findings }] = (await check([given])).outcomes;
    expect(findings).toMatchObject([{ action: "warn", message: expect.stringContaining("deprecated") }]);
    expect(validated.spec).toMatchObject({
      containers: [{ securityContext: { appArmorProfile: { type: "Localhost", localhostProfile: "web" } } }],
      ...spread({ matchExpressions: [{ key: "app", operator: "In", values: ["a"] }] }),
    });
  });
});

describe("a CRD among the inputs", () => {
  const crd = (size) => ({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "mice.example.com" },
    spec: {
      group: "example.com",
      scope: "Cluster",
      names: { kind: "Mouse", plural: "mice" },
      versions: [
        {
          name: "v1",
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: "object", properties: { size } } },
        },
      ],
    },
  });
  const good = crd({ type: "integer", maximum: 3, default: 1 });
  const mouse = (name, more) => ({ apiVersion: "example.com/v1", kind: "Mouse", metadata: { name }, ...more });

  test("judges its resources, wherever they stand", async () => {
    const inputs = [
      mouse("big", { size: 9 }),
      good,
      mouse("odd", { siz: 1 }),
      mouse("plain"),
      { ...mouse("old"), apiVersion: "example.com/v0" },
    ];
    const { verdicts, outcomes } = await check(inputs);
    expect([verdicts, outcomes[3].object]).toEqual([[false, true, false, true, false], mouse("plain", { size: 1 })]);
  });

  test("denies an unknown field from among the policies too, unless the built-in checks are off", async () => {
    const verdicts = async (builtIn) =>
      (await check([mouse("odd", { siz: 1 }), mouse("plain")], { plugins: [customResourcePlugin(good)], builtIn }))
        .verdicts;
    expect([await verdicts(true), await verdicts(false)]).toEqual([
      [false, true],
      [true, true],
    ]);
  });

  test("is linted", async () => {
    const { outcomes } = await check([crd({ type: "integer", default: "one" })]);
    expect(outcomes[0].findings).toMatchObject([{ action: "deny", field: expect.stringMatching(/default$/) }]);
  });

  test("does the same from the cluster's files", async () => {
    expect((await check([mouse("big", { size: 9 })], { existing: [good] })).verdicts).toEqual([false]);
  });
});

describe("the inputs are one set", () => {
  const SERVICE = { group: "", version: "v1", kind: "Service" };

  test("a lookup sees each other input once, with its defaults, and each is a creation", async () => {
    const seen = [];
    const look = ({ operation, name }, { cluster }) => {
      seen.push([
        operation,
        name,
        ...cluster
          .list(SERVICE, "default")
          .map(({ metadata, spec }) => `${metadata.name} ${spec.type}`)
          .sort(),
      ]);
      return [];
    };
    const existing = [service("default/c", { type: "NodePort" })];
    await check([service("a"), service("b"), service("c")], { existing, plugins: [validating("Service", look)] });
    expect(seen).toEqual([
      ["CREATE", "a", "b ClusterIP", "c ClusterIP"],
      ["CREATE", "b", "a ClusterIP", "c ClusterIP"],
      ["UPDATE", "c", "a ClusterIP", "b ClusterIP", "c NodePort"],
    ]);
  });

  test("a Namespace counts for the inputs before it", async () => {
    expect((await check([pod("shop/a"), restricted])).verdicts).toEqual([false, true]);
  });

  test("a later LimitRange reaches a workload's Pods, but not a Pod that is in already", async () => {
    const [bare, { pods }] = (
      await check([pod("shop/a"), workload("Deployment", "shop/b"), limitRange({ default: { cpu: "1" } })])
    ).outcomes;
    expect([bare, pods].map(({ object }) => object.spec.containers[0].resources.limits)).toEqual([
      undefined,
      { cpu: "1" },
    ]);
  });

  test("a Tenant's quota and hostnames go to whoever comes first", async () => {
    const { tenantFormat } = await import("@pratique/tenant-rules");
    const spec = {
      ingressOptions: { hostnameCollisionScope: "Tenant" },
      rules: [{ quota: [{ name: "all", hard: { configmaps: 1 } }] }],
    };
    const documents = [
      { source: "", object: { apiVersion: "pratique.dev/v1alpha1", kind: "Tenant", metadata: { name: "t" }, spec } },
    ];
    const plugins = await tenantFormat().compile(documents, { allDocuments: documents, notice: () => undefined });
    const http = {
      paths: [{ path: "/", pathType: "Prefix", backend: { service: { name: "a", port: { number: 80 } } } }],
    };
    const ingress = (name) =>
      manifest("Ingress", `shop/${name}`, { spec: { rules: [{ host: "a.example.com", http }] } });
    const namespace = manifest("Namespace", "shop", { metadata: { labels: { "pratique.dev/tenant": "t" } } });
    const inputs = [
      manifest("ConfigMap", "shop/a"),
      manifest("ConfigMap", "shop/b"),
      ingress("a"),
      ingress("b"),
      namespace,
    ];
    expect((await check(inputs, { plugins })).verdicts).toEqual([true, false, true, false, true]);
  });
});

test.each([
  ["PodSecurity", restricted, {}],
  ["LimitRanger", limitRange({ max: { cpu: "1" } }), { limits: { cpu: "2" } }],
  ["validation", limitRange({ default: { cpu: "1" } }), { requests: { cpu: "2" } }],
  ["ResourceQuota", quota({ "limits.cpu": "1" }), {}],
])("a workload is admitted though its Pods would fail %s", async (step, existing, resources) => {
  const deployment = workload("Deployment", "shop/a", {
    template: template({ containers: [container({ resources })] }),
  });
  const [{ allowed, pods }] = (await check([deployment], { existing: [existing] })).outcomes;
  expect([allowed, pods.allowed, pods.findings[0]]).toMatchObject([
    true,
    false,
    { id: `api-server/${step}`, field: expect.stringMatching(/^spec\.template\./) },
  ]);
});

test.each([
  { priority: 5 },
  { runtimeClassName: "absent" },
  { containers: [container({ image: "app:1 " })] },
  { serviceAccountName: "strict", imagePullSecrets: [{ name: "other" }] },
])("a template with %j gets its Pod made, though no policy concerns Pods", async (spec) => {
  const { outcomes } = await check([workload("Deployment", "plain/a", {}, spec), workload("Deployment", "plain/b")], {
    existing: CLUSTER,
  });
  expect(outcomes.map(({ allowed, pods }) => [allowed, pods.allowed])).toEqual([
    [true, false],
    [true, true],
  ]);
});

test("no well-typed object, among the inputs or in the cluster, makes a step throw", async () => {
  const kinds = [
    "Namespace",
    "LimitRange",
    "ResourceQuota",
    "ServiceAccount",
    "PriorityClass",
    "RuntimeClass",
    "StorageClass",
    "Pod",
    "PersistentVolumeClaim",
    "Service",
    "Ingress",
    "Job",
    "DaemonSet",
  ];
  for (let seed = 0; seed < 60; seed++) {
    const [existing, inputs] = [seed, -1 - seed].map((one) =>
      kinds.flatMap((kind) => randomManifests(new ResourceCatalog().resourceOf(builtInKinds[kind]), 1, one)),
    );
    const added = inputs.map((one) => ({ ...one, metadata: { ...one.metadata, name: "new" } }));
    const { verdicts } = await check([...inputs, ...added], {
      existing,
      builtIn: { plugins: true, validation: seed % 2 === 0 },
    });
    expect(verdicts).toContain(true);
  }
});

test("the Pod of a workload in a review gets the plugins' additions, and is refused by policies alone", async () => {
  const reviewOf = (pod) => ({
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    request: createRequest(workload("Deployment", "shop/a", {}, pod)),
  });
  const existing = [restricted, limitRange({ default: { cpu: "1" } })];
  const { outcomes } = await check([reviewOf(), reviewOf({ tolerations: "none" })], { existing });
  expect(outcomes.map(({ pods }) => [pods.allowed, pods.object.spec.containers[0].resources.limits])).toEqual([
    [true, { cpu: "1" }],
    [true, undefined],
  ]);
});

import { describe, expect, test } from "vitest";
import { judged, LABEL, namespace, object, podWith, tenant } from "../tenants.fixture.js";

const clusterWide = (apiVersion, kind, name, rest = {}, metadata = {}) =>
  object(apiVersion, kind, rest, { name, namespace: undefined, ...metadata });
const claim = (spec = {}, metadata = {}, status) => object("v1", "PersistentVolumeClaim", { spec, status }, metadata);
const fieldsOf = ({ findings }) => findings.map(({ field }) => field);
const gold = { labels: { tier: "gold" } };

describe("storageClasses", () => {
  const LEGACY = "volume.beta.kubernetes.io/storage-class";
  const storage = (name, metadata) => clusterWide("storage.k8s.io/v1", "StorageClass", name, {}, metadata);
  const classes = [
    storage("standard", { annotations: { "storageclass.kubernetes.io/is-default-class": "true" } }),
    storage("ssd", gold),
  ];
  const judge = (storageClasses, given, oldObject) => judged(tenant({ storageClasses }), given, { oldObject }, classes);

  test.each([
    ["listed", true],
    ["team-a", true],
    ["ssd", true],
    ["standard", false],
    ["", false],
    [undefined, false],
  ])("a claim for %j", async (storageClassName, allowed) => {
    const list = { allowed: ["listed"], allowedRegex: "^team-", matchLabels: gold.labels };
    expect((await judge(list, claim({ storageClassName }))).allowed).toBe(allowed);
  });

  test("the default replaces none or the cluster's, and no other", async () => {
    const classOf = async (storageClassName) =>
      (await judge({ default: "own" }, claim({ storageClassName }))).object.spec.storageClassName;
    expect(await Promise.all([undefined, "standard", "ssd", ""].map(classOf))).toEqual(["own", "own", "ssd", ""]);
  });

  test("the legacy annotation is judged too", async () => {
    const given = claim({ storageClassName: "own" }, { annotations: { [LEGACY]: "ssd" } });
    expect((await judge({ default: "own" }, given)).denials).toEqual([
      `metadata.annotations[${LEGACY}]: the storage class "ssd" is not allowed by Tenant shop (spec.storageClasses); allowed: "own"`,
    ]);
  });

  test("an update is judged only where it sets a class", async () => {
    const [list, old] = [{ default: "own" }, claim({ storageClassName: "ssd" })];
    expect((await judge(list, old, claim())).allowed).toBe(false);
    expect(await judge(list, old, old)).toMatchObject({ allowed: true, patch: [] });
    expect(await judge(list, claim(), claim())).toMatchObject({ allowed: true, patch: [] });
    expect((await judge(list, claim({ storageClassName: "standard" }), claim())).object.spec.storageClassName).toBe(
      "own",
    );
  });
});

describe("Pods", () => {
  const priority = (name, rest) => clusterWide("scheduling.k8s.io/v1", "PriorityClass", name, rest);
  const classes = [
    priority("everyone", { value: 1, globalDefault: true }),
    priority("batch", { value: 7, preemptionPolicy: "Never" }),
    priority("urgent", { value: 99 }),
    clusterWide("node.k8s.io/v1", "RuntimeClass", "runc"),
  ];
  const judge = (spec, pod, overrides) => judged(tenant(spec), podWith(pod), overrides, classes);

  test("a default priority class brings its priority and preemption policy, and must exist", async () => {
    const spec = { priorityClasses: { default: "batch" } };
    for (const pod of [{}, { priorityClassName: "everyone", priority: 1 }]) {
      const { object: stored } = await judge(spec, pod);
      expect(stored.spec).toMatchObject({ priorityClassName: "batch", priority: 7, preemptionPolicy: "Never" });
    }
    expect(fieldsOf(await judge(spec, { priorityClassName: "urgent" }))).toEqual(["spec.priorityClassName"]);
    expect((await judge({ priorityClasses: { default: "gone" } }, {})).denials[0]).toContain('"gone" does not exist');
  });

  test("a list of names alone restricts, a Pod may name none, and a running Pod is left alone", async () => {
    const [spec, pod] = [
      { runtimeClasses: { allowed: ["gvisor"] }, priorityClasses: {} },
      { runtimeClassName: "runc" },
    ];
    expect(fieldsOf(await judge(spec, pod))).toEqual(["spec.runtimeClassName"]);
    expect((await judge(spec, {})).allowed).toBe(true);
    expect((await judge(spec, pod, { oldObject: podWith(pod) })).allowed).toBe(true);
    expect((await judge({ runtimeClasses: { default: "gvisor" } }, {})).object.spec.runtimeClassName).toBe("gvisor");
  });

  test("nodeSelector is merged, and neither another value nor a nodeName gets round it", async () => {
    const spec = { nodeSelector: { pool: "shop" } };
    const merged = await judge(spec, { nodeSelector: { disk: "ssd" } });
    expect([merged.allowed, merged.object.spec.nodeSelector]).toEqual([true, { disk: "ssd", pool: "shop" }]);
    const escaping = await judge(spec, { nodeSelector: { pool: "" }, nodeName: "master" });
    expect(fieldsOf(escaping)).toEqual(["spec.nodeSelector[pool]", "spec.nodeName"]);
    const status = { conditions: [{ type: "PodScheduled", status: "True" }] };
    expect((await judged(tenant(spec), { ...podWith({ nodeName: "worker" }), status })).allowed).toBe(true);
  });
});

test("a Gateway needs a class that is allowed and exists, also on an update", async () => {
  const api = "gateway.networking.k8s.io/v1";
  const classes = ["edge", "other"].map((name) => clusterWide(api, "GatewayClass", name));
  const gateway = (gatewayClassName) => object(api, "Gateway", { spec: { gatewayClassName } });
  const judge = (allowedClasses, given, oldObject) =>
    judged(tenant({ gatewayOptions: { allowedClasses } }), given, { oldObject }, classes);
  expect(await judge({ default: "edge" }, gateway())).toMatchObject({ allowed: true, object: gateway("edge") });
  expect((await judge({ allowed: ["edge"] }, gateway())).denials[0]).toContain("a gateway class is required");
  expect((await judge({ allowed: ["gone"] }, gateway("gone"))).denials[0]).toContain("does not exist");
  expect((await judge({ default: "edge" }, gateway("other"), gateway("edge"))).allowed).toBe(false);
});

test("each device request and each alternative is judged, in claims and in templates", async () => {
  const [gpu, fpga] = [{ deviceClassName: "gpu" }, { deviceClassName: "fpga" }];
  const spec = {
    devices: { requests: [{ exactly: gpu }, { exactly: fpga }, { firstAvailable: [gpu, fpga] }, fpga, {}] },
  };
  const ends = ["[1].exactly", "[2].firstAvailable[1]", "[3]", "[4].exactly"];
  const classes = [clusterWide("resource.k8s.io/v1", "DeviceClass", "fpga")];
  for (const [kind, body, path] of [
    ["ResourceClaim", spec, "spec"],
    ["ResourceClaimTemplate", { spec }, "spec.spec"],
  ]) {
    const given = object("resource.k8s.io/v1", kind, { spec: body });
    expect(fieldsOf(await judged(tenant({ deviceClasses: { allowed: ["gpu"] } }), given, {}, classes))).toEqual(
      ends.map((end) => `${path}.devices.requests${end}.deviceClassName`),
    );
  }
});

describe("volume ownership", () => {
  const volume = (name, owner) =>
    clusterWide("v1", "PersistentVolume", name, {}, { labels: owner && { [LABEL]: owner } });
  const objects = [volume("own", "shop"), volume("theirs", "lab"), volume("fresh"), namespace("lab", "lab")];
  const judge = (given, overrides) => judged(tenant(), given, overrides, objects);
  const term = { key: LABEL, operator: "In", values: ["shop"] };
  const binder = { username: "system:serviceaccount:kube-system:persistent-volume-binder" };

  test.each([
    ["own", true, true, true],
    ["fresh", false, false, true],
    ["theirs", false, false, false],
  ])("the volume %s: on creation, on an update, and when Kubernetes binds it", async (volumeName, ...allowed) => {
    const ways = [{}, { oldObject: claim() }, { oldObject: claim(), userInfo: binder }];
    const outcomes = await Promise.all(ways.map((way) => judge(claim({ volumeName }), way)));
    expect(outcomes.map((outcome) => outcome.allowed)).toEqual(allowed);
  });

  test.each([
    ["its own Tenant's", { namespace: "lab", name: "web", uid: "a" }, true],
    ["another Tenant's", { namespace: "shop", name: "web", uid: "a" }, false],
    ["another Tenant's that names it", { namespace: "shop", name: "excepted", uid: "a" }, true],
    ["no Tenant's", { namespace: "default", name: "web", uid: "a" }, true],
  ])("Kubernetes gives a Tenant's volume to a claim that is %s", async (_, claimRef, allowed) => {
    const [free, named] = [volume("theirs", "lab"), claim({ volumeName: "theirs" }, { name: "excepted" })];
    const taken = { ...free, spec: { claimRef } };
    const update = (oldObject) => judged(tenant(), taken, { oldObject, userInfo: binder }, [...objects, named]);
    expect([(await update(free)).allowed, (await update({ ...taken, status: {} })).allowed]).toEqual([allowed, true]);
  });

  test("a selector gets the Tenant's term in place of any other, and a claim with none stays dynamic", async () => {
    const selector = {
      matchLabels: { [LABEL]: "lab", a: "b" },
      matchExpressions: [{ key: LABEL, operator: "Exists" }],
    };
    const { allowed, object: stored } = await judge(claim({ selector }));
    expect([allowed, stored.spec.selector]).toEqual([true, { matchLabels: { a: "b" }, matchExpressions: [term] }]);
    expect((await judge(claim())).patch).toEqual([]);
    expect((await judge(claim({ volumeName: "missing" }))).allowed).toBe(false);
  });

  test("the same manifest can be applied again, and a claim that is older than the rule can be edited", async () => {
    const stored = claim({ volumeName: "own", selector: { matchExpressions: [term] } }, {}, { phase: "Bound" });
    expect((await judge(claim({ volumeName: "own" }), { oldObject: stored })).object.spec).toEqual(stored.spec);
    const older = claim({ volumeName: "theirs", selector: { matchLabels: { a: "b" } } });
    expect(await judge(older, { oldObject: older })).toMatchObject({ allowed: true, patch: [] });
  });
});

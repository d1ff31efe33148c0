import { formatAmounts } from "@pratique/core";
import { expect, test } from "vitest";
import { container, judged, namespace, object, podWith, service, tenant } from "../tenants.fixture.js";
import { Quota } from "./quota.js";

const NOW = Date.parse("2026-01-01T00:01:00Z");
const usage = (names, resource, given, rest = {}) => {
  const hard = Object.fromEntries(names.map((name) => [name, 1]));
  return formatAmounts(new Quota({ name: "main", hard, ...rest }, "", () => true).usageOf(resource, given, NOW));
};
const claim = (spec, status) => object("v1", "PersistentVolumeClaim", { spec, status });

test("a Pod counts toward each name for its resources, with the pod level first and the overhead on top", () => {
  const requests = { cpu: "1", memory: "1Gi", "hugepages-2Mi": "4Mi", "example.com/gpu": "2" };
  const spec = {
    containers: [container({ requests, limits: { memory: "2Gi" } })],
    resources: { requests: { cpu: "3" } },
    overhead: { cpu: "100m", memory: "1Gi" },
  };
  const names = [
    "cpu",
    "limits.cpu",
    "requests.memory",
    "limits.memory",
    "hugepages-2Mi",
    "requests.example.com/gpu",
    "example.com/gpu",
  ];
  expect(usage(names, "pods", podWith(spec))).toEqual({
    cpu: "3100m",
    "requests.memory": "2Gi",
    "limits.memory": "3Gi",
    "hugepages-2Mi": "4Mi",
    "requests.example.com/gpu": "2",
  });
});

test.each([
  [{ ...podWith(), status: { phase: "Failed" } }, undefined],
  [podWith({}, { deletionTimestamp: "2026-01-01T00:00:00Z", deletionGracePeriodSeconds: 30 }), undefined],
  [podWith({}, { deletionTimestamp: "2026-01-01T00:00:45Z", deletionGracePeriodSeconds: 30 }), "1"],
])("a Pod that has ended counts only toward count/pods: %#", (pod, pods) => {
  expect(usage(["pods", "count/pods"], "pods", pod)).toEqual({ pods, "count/pods": "1" });
});

test("a load balancer that allocates no node ports counts only those that it names", () => {
  const spec = { type: "LoadBalancer", ports: [{ nodePort: 30_000 }, {}] };
  expect(usage(["services.nodeports"], "services", service(spec))).toEqual({ "services.nodeports": "2" });
  expect(usage(["services.nodeports"], "services", service({ ...spec, allocateLoadBalancerNodePorts: false }))).toEqual(
    { "services.nodeports": "1" },
  );
});

test("a claim counts what is allocated if that is more, and toward its own class alone", () => {
  const given = claim(
    { storageClassName: "fast", resources: { requests: { storage: "1Gi" } } },
    { allocatedResources: { storage: "2Gi" } },
  );
  const [fast, slow] = ["fast", "slow"].map((name) => `${name}.storageclass.storage.k8s.io/persistentvolumeclaims`);
  expect(usage(["requests.storage", fast, slow], "persistentvolumeclaims", given)).toEqual({
    "requests.storage": "2Gi",
    [fast]: "1",
  });
});

const affinity = {
  podAntiAffinity: {
    preferredDuringSchedulingIgnoredDuringExecution: [{ podAffinityTerm: { namespaceSelector: {} } }],
  },
};

test.each([
  ["PriorityClass", "DoesNotExist", "pods", podWith(), true],
  ["PriorityClass", "NotIn", "pods", podWith(), true],
  ["PriorityClass", "NotIn", "pods", podWith({ priorityClassName: "gold" }), false],
  ["PriorityClass", "DoesNotExist", "services", service({}), false],
  ["CrossNamespacePodAffinity", "Exists", "pods", podWith({ affinity }), true],
  ["CrossNamespacePodAffinity", "Exists", "pods", podWith(), false],
  [
    "VolumeAttributesClass",
    "In",
    "persistentvolumeclaims",
    claim({}, { currentVolumeAttributesClassName: "gold" }),
    true,
  ],
  ["VolumeAttributesClass", "Exists", "persistentvolumeclaims", claim({}), false],
])("the scope %s %s on %s: %#", (scopeName, operator, resource, given, counts) => {
  const scopeSelector = { matchExpressions: [{ scopeName, operator, values: ["gold"] }] };
  expect(`count/${resource}` in usage([`count/${resource}`], resource, given, { scopeSelector })).toBe(counts);
});

test("the namespaces that a rule selects share its budget, and others do not draw on it", async () => {
  const rules = [
    { namespaceSelector: { matchLabels: { env: "prod" } }, quota: [{ name: "prod", hard: { cpu: "1" } }] },
  ];
  const using = (cpu, name) => podWith({ containers: [container({ requests: { cpu } })] }, { namespace: name });
  const objects = [
    namespace("a", "shop", { env: "prod" }),
    namespace("b", "shop", { env: "prod" }),
    using("600m", "a"),
    using("5", "shop"),
  ];
  expect((await judged(tenant({ rules }), using("400m", "b"), {}, objects)).allowed).toBe(true);
  expect((await judged(tenant({ rules }), using("500m", "b"), {}, objects)).denials).toEqual([
    '500m more of "cpu" would exceed the quota prod, and is denied by Tenant shop (spec.rules[0].quota[0]); 600m of 1 is taken, so at most 400m more is allowed',
  ]);
});

test("an update that brings a Pod into a scope is charged in full", async () => {
  const rules = [{ quota: [{ name: "timed", hard: { pods: 0 }, scopes: ["Terminating"] }] }];
  expect(
    (await judged(tenant({ rules }), podWith({ activeDeadlineSeconds: 5 }), { oldObject: podWith() })).allowed,
  ).toBe(false);
});

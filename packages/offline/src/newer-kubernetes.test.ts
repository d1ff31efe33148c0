import { MemoryCluster } from "@pratique/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkerOf } from "./checker.js";
import { documentFormats } from "./formats.js";
import { podDefaults } from "./workloads.js";

/** None of these fields is in Kubernetes 1.34. */
const newSpec = () => ({
  teleport: { to: ["a", null], enabled: false },
  containers: [{ name: "main", image: "main:1", env: [{ name: "A", valueFrom: { vaultKeyRef: { key: "a" } } }] }],
  volumes: [{ name: "data", tape: {} }],
});
const podWith = (spec) => ({ apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec });
const rulesFor = (resource) => [
  { apiGroups: ["*"], apiVersions: ["v1"], operations: ["CREATE"], resources: [resource] },
];

async function check(object, options, plugins = []) {
  const checker = await checkerOf({ plugins, cluster: new MemoryCluster() }, options);
  onTestFinished(() => checker.stop());
  return checker.check({ source: "input", object });
}
const summaryOf = ({ findings }) => findings.map(({ action, field }) => `${action} ${field}`);

function expectWhole({ spec }) {
  expect(spec).toMatchObject({ teleport: newSpec().teleport, containers: newSpec().containers });
  expect(spec.volumes[0]).toEqual({ name: "data", tape: {} });
  expect(spec.restartPolicy).toBe("Always");
}

describe("offline", () => {
  const paths = ["spec.teleport", "spec.containers[0].env[0].valueFrom.vaultKeyRef", "spec.volumes[0].tape"];

  test("a field that 1.34 lacks is refused for 1.34", async () => {
    expect(summaryOf(await check(podWith(newSpec()), {}))).toEqual(paths.map((path) => `deny ${path}`));
  });

  test("for a later version it is kept whole, with a warning", async () => {
    const outcome = await check(podWith(newSpec()), { kubernetesVersion: "1.36" });
    expect(summaryOf(outcome)).toEqual(paths.map((path) => `warn ${path}`));
    expectWhole(outcome.object);
  });

  test("the known fields beside it are still validated", async () => {
    const outcome = await check(podWith({ ...newSpec(), dnsPolicy: "Nearby" }), { kubernetesVersion: "1.36" });
    expect(summaryOf(outcome)).toContain("deny spec.dnsPolicy");
  });
});

describe("connected", () => {
  const ref = (name) => ({ allOf: [{ $ref: `#/components/schemas/${name}` }] });
  const schemas = {
    Pod: {
      "x-kubernetes-group-version-kind": [{ group: "", version: "v1", kind: "Pod" }],
      properties: { apiVersion: {}, kind: {}, metadata: {}, status: {}, spec: ref("PodSpec") },
    },
    PodSpec: { properties: { teleport: {}, restartPolicy: {}, containers: { items: ref("Container") } } },
    Container: { properties: { name: {}, image: {} } },
  };
  const server = { serves: async () => true, openApiOf: async () => ({ components: { schemas } }) };
  const options = { kubernetesVersion: "1.36", server };
  const containers = [{ name: "main", image: "main:1" }];

  test("a new field that the server has passes without remark", async () => {
    const outcome = await check(podWith({ containers, teleport: { enabled: false } }), options);
    expect(outcome).toMatchObject({ findings: [], object: { spec: { teleport: { enabled: false } } } });
  });

  test("a field that it lacks is refused, whether or not 1.34 has it", async () => {
    const outcome = await check(podWith({ containers: [{ ...containers[0], tty: true }], teleprot: {} }), options);
    expect(summaryOf(outcome)).toEqual(["deny spec.containers[0].tty", "deny spec.teleprot"]);
  });

  test("if it gives no schema, a notice says so", async () => {
    const notices = [];
    const silent = { ...server, openApiOf: () => Promise.reject(new Error("forbidden")) };
    const outcome = await check(podWith(newSpec()), {
      ...options,
      server: silent,
      notice: (text) => notices.push(text),
    });
    expect(notices).toEqual(["the fields of v1 are taken from Kubernetes 1.34: forbidden"]);
    expectWhole(outcome.object);
  });
});

test("the Pod that a server predicts for a workload has the new fields", async () => {
  const pod = podWith(newSpec());
  const predicted = (await podDefaults(pod, new MemoryCluster()))(pod);
  expectWhole(predicted);
  expect(predicted.spec.tolerations).toHaveLength(2);
});

test("so has that of a workload in an AdmissionReview", async () => {
  const seen = [];
  const watcher = {
    name: "watcher",
    match: { resourceRules: rulesFor("pods") },
    validate: ({ object }) => (seen.push(object), []),
  };
  const [api, metadata] = [
    { group: "batch", version: "v1" },
    { name: "web", namespace: "default" },
  ];
  const object = { apiVersion: "batch/v1", kind: "Job", metadata, spec: { template: { spec: newSpec() } } };
  const request = {
    uid: "1",
    operation: "CREATE",
    kind: { ...api, kind: "Job" },
    resource: { ...api, resource: "jobs" },
    userInfo: {},
    ...metadata,
    object,
  };
  await check({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request }, {}, [
    { name: "watcher", validators: [watcher] },
  ]);
  expectWhole(seen[0]);
});

test.for([
  { kubernetesVersion: "1.34", allowed: false },
  { kubernetesVersion: "1.36", allowed: true },
])(
  "a MutatingAdmissionPolicy can set a new field for $kubernetesVersion: $allowed",
  async ({ kubernetesVersion, allowed }) => {
    const head = { apiVersion: "admissionregistration.k8s.io/v1beta1", metadata: { name: "set" } };
    const mutations = [
      {
        patchType: "ApplyConfiguration",
        applyConfiguration: { expression: "Object{spec: Object.spec{teleport: 'on'}}" },
      },
    ];
    const spec = { matchConstraints: { resourceRules: rulesFor("pods") }, reinvocationPolicy: "Never", mutations };
    const documents = [
      { ...head, kind: "MutatingAdmissionPolicy", spec },
      { ...head, kind: "MutatingAdmissionPolicyBinding", spec: { policyName: "set" } },
    ].map((object) => ({ source: "policy", object }));
    const format = documentFormats({ kubernetesVersion }).find((one) => one.accepts(documents[0].object));
    const plugins = await format.compile(documents, { allDocuments: documents, notice() {} });
    const outcome = await check(
      podWith({ containers: [{ name: "main", image: "main:1" }] }),
      { kubernetesVersion },
      plugins,
    );
    expect([outcome.allowed, outcome.object.spec.teleport]).toEqual([allowed, allowed ? "on" : undefined]);
  },
);

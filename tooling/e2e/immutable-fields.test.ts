import { cloneJson, createHost, isKubernetesController, kindOf, ResourceCatalog } from "@pratique/core";
import { createMutate } from "@pratique/mutate";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, hasPrograms, serverIsBefore } from "../control-plane/index.js";

const podSpec = { containers: [{ name: "c", image: "a:1" }], tolerations: [{ key: "k", operator: "Exists" }] };
const template = { metadata: { labels: { a: "1", b: "2" } }, spec: podSpec };
const workload = { spec: { selector: { matchLabels: { a: "1" } }, template } };
const job = (more) => ({ spec: { template: { spec: { ...podSpec, restartPolicy: "Never" } }, ...more } });
const storage = { accessModes: ["ReadWriteOnce"] };
const roleRef = { kind: "ClusterRole", name: "view" };
const selector = { "spec.selector.matchLabels.b": "2" };
const image = { "spec.template.spec.containers.0.image": "a:2" };

/** An object, and values for its fields. Whether each can change is for the API server to say. */
const SAMPLES = [
  [
    "v1 Pod",
    { spec: podSpec },
    {
      "spec.containers.0.image": "a:2",
      "spec.containers.0.env": [{ name: "A" }],
      "spec.containers.1": { name: "d", image: "a:1" },
      "spec.initContainers": [{ name: "d", image: "a:1" }],
      "spec.securityContext.runAsNonRoot": true,
      "spec.nodeSelector": { a: "b" },
      "spec.activeDeadlineSeconds": 5,
      "spec.terminationGracePeriodSeconds": 5,
      "spec.tolerations.3": { key: "new", operator: "Exists" },
      "spec.tolerations.1.tolerationSeconds": 5,
      "spec.tolerations": [],
      "spec.schedulingGates": [{ name: "g" }],
      "metadata.labels": { a: "b" },
    },
  ],
  [
    "v1 Pod",
    { spec: { ...podSpec, schedulingGates: [{ name: "g" }], activeDeadlineSeconds: 9 } },
    { "spec.nodeSelector": { a: "b" }, "spec.schedulingGates": [], "spec.activeDeadlineSeconds": 10 },
  ],
  ["v1 ConfigMap", { data: { a: "1" } }, { "data.a": "2", immutable: true }],
  ["v1 ConfigMap", { data: { a: "1" }, immutable: true }, { "data.a": "2", immutable: false }],
  ["v1 Secret", { data: { a: "YQ==" } }, { "data.a": "Yg==", type: "example.com/other" }],
  ["v1 Secret", { immutable: true }, { data: { a: "Yg==" }, stringData: { a: "b" } }],
  [
    "v1 Service",
    { spec: { type: "LoadBalancer", ports: [{ port: 80 }] } },
    { "spec.clusterIP": "None", "spec.loadBalancerClass": "example.com/a", "spec.selector": { a: "b" } },
  ],
  [
    "v1 PersistentVolumeClaim",
    { spec: { ...storage, resources: { requests: { storage: "1Gi" } } } },
    { "spec.storageClassName": "a", "spec.volumeMode": "Block", "spec.resources.requests.storage": "2Gi" },
  ],
  [
    "v1 PersistentVolumeClaim",
    { spec: { ...storage, storageClassName: "a", resources: { requests: { storage: "1Gi" } } } },
    { "spec.storageClassName": "b", "spec.volumeName": "v" },
  ],
  [
    "v1 PersistentVolume",
    { spec: { ...storage, capacity: { storage: "1Gi" }, csi: { driver: "d", volumeHandle: "h" } } },
    { "spec.csi.fsType": "xfs", "spec.volumeMode": "Block", "spec.persistentVolumeReclaimPolicy": "Delete" },
  ],
  ["v1 Node", { spec: { providerID: "a" } }, { "spec.providerID": "b", "spec.unschedulable": true }],
  ["v1 ResourceQuota", { spec: { hard: { pods: "99" } } }, { "spec.scopes": ["BestEffort"], "spec.hard.pods": "98" }],
  ["apps/v1 Deployment", workload, { ...selector, ...image }],
  ["apps/v1 ReplicaSet", workload, { ...selector, ...image }],
  ["apps/v1 DaemonSet", workload, { ...selector, ...image }],
  [
    "apps/v1 StatefulSet",
    workload,
    { ...selector, ...image, "spec.serviceName": "s", "spec.podManagementPolicy": "Parallel", "spec.replicas": 3 },
  ],
  ["apps/v1 ControllerRevision", { revision: 1, data: { a: 1 } }, { "data.a": 2, revision: 2 }],
  [
    "batch/v1 Job",
    job(),
    { ...image, "spec.template.spec.nodeSelector": { a: "b" }, "spec.completions": 3, "spec.backoffLimit": 1 },
  ],
  [
    "batch/v1 Job",
    job({ suspend: true }),
    { ...image, "spec.template.spec.nodeSelector": { a: "b" }, "spec.template.metadata.annotations": { a: "b" } },
  ],
  ["discovery.k8s.io/v1 EndpointSlice", { addressType: "IPv4", endpoints: [] }, { addressType: "IPv6" }],
  ["networking.k8s.io/v1 IngressClass", { spec: { controller: "a.io/a" } }, { "spec.controller": "a.io/b" }],
  ["node.k8s.io/v1 RuntimeClass", { handler: "a" }, { handler: "b" }],
  ["rbac.authorization.k8s.io/v1 RoleBinding", { roleRef }, { "roleRef.name": "edit" }],
  ["rbac.authorization.k8s.io/v1 ClusterRoleBinding", { roleRef }, { "roleRef.name": "edit" }],
  [
    "resource.k8s.io/v1 ResourceClaim",
    { spec: {} },
    { "spec.devices.requests": [{ name: "r", exactly: { deviceClassName: "c" } }] },
  ],
  ["scheduling.k8s.io/v1 PriorityClass", { value: 1 }, { value: 2, preemptionPolicy: "Never", description: "a" }],
  [
    "storage.k8s.io/v1 StorageClass",
    { provisioner: "a" },
    { provisioner: "b", parameters: { a: "b" }, reclaimPolicy: "Retain", allowVolumeExpansion: true },
  ],
];

function set(object, path, value) {
  const keys = path.split(".");
  keys.slice(0, -1).reduce((parent, key) => parent[key], object)[keys.at(-1)] = value;
  return object;
}

/** resource.k8s.io/v1 came with 1.34. */
const isServed = ([type]) => !type.startsWith("resource.k8s.io/") || !serverIsBefore("1.34");

describe.skipIf(!hasPrograms())("against a real API server", () => {
  let plane;
  beforeAll(async () => void (plane = await ControlPlane.start()));
  afterAll(() => plane?.stop());

  test.each(SAMPLES.filter(isServed).map((sample, i) => [...sample, `sample-${i}`]))(
    "a mutation of a stored %s is undone exactly where the update would be refused (%#)",
    async (type, body, edits, name) => {
      const [apiVersion, kindName] = type.split(" ");
      const given = { apiVersion, kind: kindName, metadata: { name }, ...body };
      const kind = kindOf(given);
      const resource = new ResourceCatalog().resourceOf(kind);
      const folder = `/${kind.group ? "apis" : "api"}/${apiVersion}${resource.namespaced ? "/namespaces/default" : ""}`;
      const { status, body: stored } = await plane.request("POST", `${folder}/${resource.resource}`, given);
      expect(status, stored.message).toBe(201);
      const update = async (object) =>
        (await plane.request("PUT", `${folder}/${resource.resource}/${name}?dryRun=All`, object)).status;

      const request = {
        uid: "1",
        operation: "UPDATE",
        kind,
        resource,
        userInfo: {},
        object: stored,
        oldObject: stored,
      };
      for (const [path, value] of Object.entries(edits)) {
        const mutator = { name: "m", match: {}, mutate: ({ object }) => void set(object, path, value) };
        const { object, findings } = await createMutate([mutator], createHost())(request, { timeoutMs: 9000 });
        const edited = set(cloneJson(stored), path, value);
        const want = { 200: [edited, []], 422: [undefined, ["warn"]] }[await update(edited)];
        expect([object, findings.map(({ action }) => action)], path).toEqual(want);
      }
    },
  );

  test("each account that Kubernetes binds as a controller counts as one", async () => {
    const { body } = await plane.request("GET", "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings");
    const usernames = body.items
      .filter(({ metadata }) => metadata.name.startsWith("system:controller:"))
      .map(({ subjects: [{ namespace, name }] }) => `system:serviceaccount:${namespace}:${name}`);
    expect(usernames.length).toBeGreaterThan(30);
    expect(usernames.filter((username) => !isKubernetesController({ username }))).toEqual([]);
  });
});

import { MemoryCluster } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest, pod, updateRequest } from "../../core/src/requests.fixture.js";
import { admitPodSecurity } from "./index.js";

function namespace(modes) {
  const labels = Object.entries(modes).map(([key, value]) => [`pod-security.kubernetes.io/${key}`, value]);
  return { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels: Object.fromEntries(labels) } };
}

const admit = (request, ...objects) => admitPodSecurity(request, new MemoryCluster(objects));
const actions = (request, modes) => admit(request, namespace(modes)).map(({ action }) => action);
const onHost = (metadata = {}, spec = {}) => pod(metadata, { hostPID: true, ...spec });
const cronJob = {
  apiVersion: "batch/v1",
  kind: "CronJob",
  metadata: { name: "sweep", namespace: "shop" },
  spec: { jobTemplate: { spec: { template: { spec: onHost().spec } } } },
};

test.each([
  [{}, [], []],
  [{ enforce: "baseline" }, ["deny"], ["warn"]],
  [{ enforce: "baseline", warn: "privileged" }, ["deny"], []],
  [{ enforce: "baseline", warn: "baseline", audit: "baseline" }, ["deny", "audit"], ["warn", "audit"]],
  [{ warn: "baseline" }, ["warn"], ["warn"]],
  [{ warn: "strict", audit: "strict" }, [], []],
  [{ enforce: "strict", "enforce-version": "v1.0" }, ["deny", "deny"], []],
])("under %j a Pod gets %j and a workload %j", (modes, forPod, forWorkload) => {
  expect(actions(createRequest(onHost()), modes)).toEqual(forPod);
  expect(actions(createRequest(cronJob), modes)).toEqual(forWorkload);
});

test("a workload's warning is for the enforced version, and names the field in its template", () => {
  expect(admit(createRequest(cronJob), namespace({ enforce: "baseline", "enforce-version": "v1.27" }))).toEqual([
    {
      action: "warn",
      field: "spec.jobTemplate.spec.template.spec.hostPID",
      message: 'breaks Pod Security "baseline:v1.27": the Pod shares a namespace with its node; remove hostPID',
    },
  ]);
});

test("a Namespace that is given nowhere asks for nothing", () => {
  expect(admit(createRequest(onHost()))).toEqual([]);
});

test.each([
  ["a label", onHost({ labels: { tier: "web" } }), undefined, []],
  ["an image", onHost({}, { containers: [{ name: "web", image: "web:2" }] }), undefined, ["deny"]],
  [
    "an ephemeral container",
    onHost({}, { ephemeralContainers: [{ name: "sh", image: "sh:1" }] }),
    "ephemeralcontainers",
    ["deny"],
  ],
  ["its status", onHost({}, { containers: [] }), "status", []],
])("an update of a Pod with %s", (_, next, subResource, want) => {
  expect(actions(updateRequest(onHost(), next, { subResource }), { enforce: "baseline" })).toEqual(want);
});

test("a Namespace's labels must be valid, unless they are stored already", () => {
  const broken = namespace({ "audit-version": "v1.07", enforced: "anything" });
  expect(admit(createRequest(broken))).toEqual([
    {
      action: "deny",
      code: 422,
      field: "metadata.labels[pod-security.kubernetes.io/audit-version]",
      message:
        'the label pod-security.kubernetes.io/audit-version is "v1.07"; it must be latest or a version such as v1.34',
    },
  ]);
  expect(admit(updateRequest(broken, broken))).toEqual([]);
  expect(admit(updateRequest(broken, namespace({ "audit-version": "v2.0" })))).toHaveLength(1);
});

test("a stricter level warns of the Pods that exist", () => {
  const pods = [pod(), onHost({ namespace: "other" }), ...[..."gfedcba"].map((name) => onHost({ name }))];
  const change = (from, to) => admit(updateRequest(namespace(from), namespace(to)), ...pods);
  expect(change({}, { enforce: "baseline" })).toMatchObject([
    { action: "warn", message: expect.stringMatching(/"baseline:latest".*: a, b, c, d, e and 2 more$/) },
  ]);
  expect(change({ enforce: "baseline" }, { enforce: "baseline", "enforce-version": "v1.30" })).toHaveLength(1);
  expect(change({ enforce: "restricted" }, { enforce: "baseline" })).toEqual([]);
  expect(change({}, { warn: "baseline" })).toEqual([]);
});

import { freezeJson, MemoryCluster } from "@pratique/core";
import { expect, test, vi } from "vitest";
import { call, createRequest, pod, recordingLogger, runnerOptions } from "../../core/src/requests.fixture.js";
import { createMutate } from "./index.js";

const metadata = { name: "web", namespace: "shop" };
const selector = { matchLabels: { app: "web" }, matchExpressions: [{ key: "tier", operator: "Exists" }] };
const cluster = new MemoryCluster([
  { apiVersion: "apps/v1", kind: "ReplicaSet", metadata, spec: { selector } },
  { apiVersion: "v1", kind: "ReplicationController", metadata, spec: { selector: { app: "web" } } },
]);

function run(labels, { kind = "ReplicaSet", username = "system:kube-controller-manager", ...overrides } = {}) {
  const owned = pod({
    labels: { app: "web", tier: "front", zone: "a" },
    ownerReferences: [{ kind, name: "web", controller: true }],
  });
  const mutators = [
    { name: "bystander", match: {}, mutate: () => undefined },
    { name: "relabel", match: {}, mutate: ({ object }) => void Object.assign(object.metadata.labels, labels) },
  ];
  const request = freezeJson(createRequest(owned, { userInfo: { username } }));
  return createMutate(mutators, runnerOptions({ cluster, ...overrides }))(request, call);
}

test.each([
  ["ReplicaSet", { zone: "b", app: "other" }, "app"],
  ["ReplicaSet", { tier: undefined }, "tier"],
  ["ReplicationController", { app: "other" }, "app"],
])("a Pod that its %s would not select with %j is denied", async (kind, labels, key) => {
  const message = expect.stringContaining(`the ${kind} web would not select its Pod after the change to ${key};`);
  expect(await run(labels, { kind })).toEqual({
    findings: [{ policy: "relabel", id: "relabel", action: "deny", field: "metadata.labels", message }],
  });
});

test("a label may be changed if the owner still selects the Pod", async () => {
  const { findings, object } = await run({ zone: "b", tier: "back" });
  expect([findings, object.metadata.labels]).toEqual([[], { app: "web", tier: "back", zone: "b" }]);
});

test("the owner is not read for an added label, nor for a user, who could learn its selector that way", () => {
  const unread = { get: vi.fn(), equivalentsOf: () => [] };
  expect(run({ team: "a" }, { cluster: unread }).patch).toHaveLength(1);
  expect(run({ app: "other" }, { cluster: unread, username: "ada" }).patch).toHaveLength(1);
  expect(unread.get).not.toHaveBeenCalled();
});

test("if the owner cannot be read, the mutation stands and the log says why", async () => {
  const [log, refusing] = [recordingLogger(), { get: () => Promise.reject(new Error("no")), equivalentsOf: () => [] }];
  expect((await run({ zone: "b" }, { cluster: refusing, log })).patch).toHaveLength(1);
  expect(log.lines).toMatchObject([{ level: "warn", policy: "relabel", reason: "no" }]);
});

test("a controller's Pod whose labels are null is mutated as one with none", () => {
  const ownerReferences = [{ kind: "ReplicaSet", name: "web", controller: true }];
  const object = { ...pod(), metadata: { name: "web-1", namespace: "shop", labels: null, ownerReferences } };
  const request = createRequest(object, { userInfo: { username: "system:kube-controller-manager" } });
  const labelling = {
    name: "team",
    match: {},
    mutate: (draft) => void (draft.object.metadata.labels = { team: "shop" }),
  };
  expect(createMutate([labelling], runnerOptions({ cluster }))(request, call)).toMatchObject({
    findings: [],
    patch: [{ op: "replace", path: "/metadata/labels", value: { team: "shop" } }],
  });
});

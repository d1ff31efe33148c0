import { describe, expect, test } from "vitest";
import { cleanupOf, isExempt } from "./housekeeping.js";
import { createRequest, pod, updateRequest } from "./requests.fixture.js";

const account = (name, namespace = "kube-system") => `system:serviceaccount:${namespace}:${name}`;
const by = (username, before, after) => cleanupOf(updateRequest(before, after, { userInfo: { username } }));
const owner = (kind, more) => ({ apiVersion: "apps/v1", kind, name: "web", uid: kind, controller: true, ...more });

describe("anyone's update of a terminating object", () => {
  const stored = { deletionTimestamp: "2025-01-01T00:00:00Z", finalizers: ["a", "b", "pratique.dev/finalizer"] };
  test.each([
    { name: "removes a finalizer", change: { finalizers: ["b"] }, want: "finalizer-removal" },
    { name: "writes the list as null", change: { finalizers: null }, want: "finalizer-removal" },
    { name: "has a new version", change: { finalizers: [], resourceVersion: "8" }, want: "finalizer-removal" },
    { name: "removes our own finalizer", change: { finalizers: ["a", "b"] }, want: "housekeeping" },
    { name: "changes nothing", change: {} },
    { name: "swaps the finalizers", change: { finalizers: ["c"] } },
    { name: "adds a label too", change: { finalizers: [], labels: { a: "b" } } },
    { name: "adds an owner too", change: { finalizers: [], ownerReferences: [owner("ReplicaSet")] } },
  ])("is $want if it $name", ({ change, want }) => {
    expect(by("ada", pod(stored), pod({ ...stored, ...change }))).toBe(want);
  });
});

test.each([
  [account("job-controller"), "housekeeping"],
  ["system:kube-controller-manager", "housekeeping"],
  [account("job-controller", "shop"), undefined],
  [account("load-balancer-controller"), undefined],
  ["ada", undefined],
])("the removal of a live object's finalizer by %s is %s", (username, want) => {
  expect(by(username, pod({ finalizers: ["a"] }), pod())).toBe(want);
});

describe("a controller's update", () => {
  const owned = (...ownerReferences) => pod({ ownerReferences });
  const blocking = (blockOwnerDeletion) => owned(owner("ReplicaSet", { blockOwnerDeletion }));
  const namespace = (finalizers) => ({ apiVersion: "v1", kind: "Namespace", metadata: {}, spec: { finalizers } });
  const replicaSet = (replicas, { kind = "Deployment", annotations, ...more } = {}) => ({
    apiVersion: "apps/v1",
    kind: "ReplicaSet",
    metadata: { name: "web-1", ownerReferences: kind ? [owner(kind)] : undefined, annotations },
    spec: { replicas, template: {}, ...more },
  });
  const annotations = { "deployment.kubernetes.io/desired-replicas": "4" };

  test.each([
    ["orphans a Pod", owned(owner("ReplicaSet")), pod()],
    ["orphans a ReplicaSet", replicaSet(2), replicaSet(2, { kind: null })],
    ["stops blocking an owner's deletion", blocking(true), blocking(false)],
    ["finalizes a Namespace", namespace(["kubernetes"]), namespace()],
    ["scales down", replicaSet(2), replicaSet(0)],
    ["scales down, and notes the Deployment's size", replicaSet(2), replicaSet(1, { annotations })],
    ["only notes the Deployment's size", replicaSet(2), replicaSet(2, { annotations })],
  ])("is housekeeping if it %s", (_, before, after) => {
    expect(by(account("generic-garbage-collector"), before, after)).toBe("housekeeping");
  });

  test.each([
    ["adopts a Pod", pod(), owned(owner("ReplicaSet"))],
    ["swaps the owner", owned(owner("ReplicaSet")), owned(owner("DaemonSet"))],
    ["starts blocking an owner's deletion", blocking(false), blocking(true)],
    ["changes an image too", pod({ finalizers: ["a"] }), pod({}, { containers: [{ name: "web", image: "web:2" }] })],
    ["scales up", replicaSet(1), replicaSet(2, { annotations })],
    ["scales down with a new template", replicaSet(2), replicaSet(1, { template: { spec: {} } })],
    ["scales down with another annotation", replicaSet(2), replicaSet(1, { annotations: { a: "b" } })],
    ["scales down what no Deployment owns", replicaSet(2, { kind: "Rollout" }), replicaSet(1, { kind: "Rollout" })],
  ])("is not if it %s", (_, before, after) => {
    expect(by(account("deployment-controller"), before, after)).toBeUndefined();
  });

  test.each([
    ["a mutating webhook adds a label", { labels: { app: "web", zone: "a" } }, "housekeeping"],
    ["a mutating webhook adds the first annotation", { annotations: { seen: "yes" } }, "housekeeping"],
    ["it adds a label itself", { labels: { app: "web", tier: "a" } }, undefined],
    ["a label is changed", { labels: { app: "shop" } }, undefined],
    ["the labels are removed", { labels: undefined }, undefined],
  ])("that removes a finalizer while %s", (_, change, want) => {
    const managedFields = [{ fieldsV1: { "f:metadata": { "f:labels": { "f:tier": {} } } } }];
    const metadata = { labels: { app: "web" }, managedFields };
    const before = pod({ ...metadata, finalizers: ["a"], deletionTimestamp: "2025-01-01T00:00:00Z" });
    const after = pod({ ...before.metadata, finalizers: [], ...change });
    expect([by(account("job-controller"), before, after), by("ada", before, after)]).toEqual([want, undefined]);
  });

  test("is never a creation", () => {
    expect(cleanupOf(createRequest(pod(), { userInfo: { username: account("job-controller") } }))).toBeUndefined();
  });
});

test.each([
  [{}, ["housekeeping"]],
  [{ exempts: "finalizer-removal" }, ["housekeeping", "finalizer-removal"]],
  [{ exempts: "nothing" }, []],
  [{ exempts: "finalizer-removal", match: { filters: { terminating: true } } }, []],
])("a policy with %j is skipped for %j", (fields, want) => {
  const policy = { name: "p", match: {}, ...fields };
  expect([undefined, "housekeeping", "finalizer-removal"].filter((one) => isExempt(one, policy))).toEqual(want);
});

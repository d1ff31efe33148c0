import { expect, test } from "vitest";
import { guessPlural, kindOf, MemoryCluster, NAMESPACE_KIND } from "./index.js";
import { pod } from "./requests.fixture.js";

const POD = kindOf(pod());

test("finds objects by name, namespace and index, and follows replacements", () => {
  const byTeam = { kind: POD, keys: (object) => [object.metadata.labels?.team ?? []].flat() };
  const cluster = new MemoryCluster([pod({ labels: { team: "red" } }), pod({ namespace: "bank" })]);
  expect(cluster.list(POD)).toHaveLength(2);
  expect(cluster.list(POD, "bank")).toEqual([pod({ namespace: "bank" })]);
  expect(cluster.lookup(byTeam, "red")).toHaveLength(1);

  cluster.put(pod({ labels: { team: "blue" } }));
  expect(cluster.lookup(byTeam, "red")).toEqual([]);
  expect(cluster.lookup(byTeam, "blue")).toEqual([cluster.get(POD, "web", "shop")]);
  expect(cluster.get(POD, "web", "elsewhere")).toBeUndefined();
});

test("a Namespace that was never given has only its name label", () => {
  const cluster = new MemoryCluster();
  expect(cluster.get(NAMESPACE_KIND, "shop").metadata.labels).toEqual({ "kubernetes.io/metadata.name": "shop" });
  expect(cluster.stored(NAMESPACE_KIND, "shop")).toBeUndefined();
});

test("serves the versions of a CRD that it holds", () => {
  const versions = [{ name: "v1", subresources: { status: {} } }, { name: "v2" }, { name: "v3", served: false }];
  const spec = { group: "sea.example", scope: "Cluster", names: { kind: "Octopus", plural: "octopi" }, versions };
  const cluster = new MemoryCluster([
    { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", spec },
  ]);
  const resource = cluster.resourceOf({ group: "sea.example", version: "v1", kind: "Octopus" });
  expect(resource).toMatchObject({ resource: "octopi", namespaced: false, subresources: ["status"] });
  expect(cluster.equivalentsOf(resource).map(({ version }) => version)).toEqual(["v1", "v2"]);
});

test("guesses plurals", () => {
  expect(["Widget", "Policy", "Gateway", "Class"].map(guessPlural)).toEqual([
    "widgets",
    "policies",
    "gateways",
    "classes",
  ]);
});

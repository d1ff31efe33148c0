import { expect, test } from "vitest";
import { permissionsFor } from "./rbac.js";

const kind = (group, name) => ({ group, version: "v1", kind: name });

test("with no needs, every cluster-wide right is for the installation's own name", () => {
  expect(new Set(permissionsFor("hook", []).cluster.map(({ resourceNames }) => String(resourceNames)))).toEqual(
    new Set(["hook"]),
  );
});

test("each need gives its verbs, and no others, where it asks for them", () => {
  const definition = {
    metadata: { name: "octopodes.example.com" },
    spec: { group: "example.com", names: { kind: "Octopus", plural: "octopodes" }, versions: [{ name: "v1" }] },
  };
  const none = permissionsFor("hook", []);
  const { cluster, ownNamespace } = permissionsFor("hook", [
    { kind: kind("", "Endpoints"), cached: true },
    { kind: kind("", "Pod"), indexes: [{}] },
    { kind: kind("", "Pod"), subresource: "eviction", verbs: ["create"] },
    { kind: kind("", "Node"), resourceNames: [], verbs: ["delete"] },
    { kind: kind("example.com", "Octopus"), definition, inOwnNamespace: true, verbs: ["patch"] },
  ]);
  expect(cluster.slice(none.cluster.length)).toEqual([
    {
      apiGroups: ["apiextensions.k8s.io"],
      resources: ["customresourcedefinitions"],
      resourceNames: ["octopodes.example.com"],
      verbs: ["get"],
    },
    { apiGroups: [""], resources: ["endpoints", "pods"], verbs: ["get", "list", "watch"] },
    { apiGroups: [""], resources: ["pods/eviction"], verbs: ["create"] },
  ]);
  expect(ownNamespace.slice(none.ownNamespace.length)).toEqual([
    { apiGroups: ["example.com"], resources: ["octopodes"], verbs: ["patch"] },
  ]);
});

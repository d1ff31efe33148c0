import { expect, test } from "vitest";
import { permissionsFor } from "./rbac.js";

const kind = (group, name) => ({ group, version: "v1", kind: name });

test("with no needs, every cluster-wide right but to read metrics and find other installations is for the installation's own name", () => {
  const [metrics, ...others] = permissionsFor("hook", []).cluster;
  expect(metrics).toEqual({ nonResourceURLs: ["/metrics"], verbs: ["get"] });
  const unnamed = others.filter(({ resourceNames }) => String(resourceNames) !== "hook");
  expect(unnamed.flatMap(({ resources, verbs }) => resources.map((resource) => `${verbs} ${resource}`))).toEqual([
    "list,watch mutatingwebhookconfigurations",
    "list,watch validatingwebhookconfigurations",
  ]);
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
      verbs: ["create", "get", "patch"],
    },
    { apiGroups: [""], resources: ["endpoints", "pods"], verbs: ["get", "list", "watch"] },
    { apiGroups: [""], resources: ["pods/eviction"], verbs: ["create"] },
  ]);
  expect(ownNamespace.slice(none.ownNamespace.length)).toEqual([
    { apiGroups: ["example.com"], resources: ["octopodes"], verbs: ["patch"] },
  ]);
});

test("a need that names namespaces is granted in those alone", () => {
  const none = permissionsFor("hook", []);
  const secrets = { kind: kind("", "Secret"), resourceNames: ["key"] };
  const { cluster, ownNamespace, namespaces } = permissionsFor("hook", [
    { ...secrets, namespaces: ["shop", "bank"], verbs: ["watch"] },
    { ...secrets, namespaces: ["shop"], verbs: ["patch"] },
    { kind: kind("", "Pod"), namespaces: [], verbs: ["delete"] },
  ]);
  const rule = { apiGroups: [""], resources: ["secrets"], resourceNames: ["key"] };
  expect({ cluster, ownNamespace }).toEqual({ cluster: none.cluster, ownNamespace: none.ownNamespace });
  expect(Object.fromEntries(namespaces)).toEqual({
    shop: [{ ...rule, verbs: ["patch", "watch"] }],
    bank: [{ ...rule, verbs: ["watch"] }],
  });
});

test("a kind with no definition that may be its own plural is granted under both names", () => {
  const needs = ["Limits", "Class"].map((name) => ({ kind: kind("example.com", name), cached: true }));
  const rules = permissionsFor("hook", needs).cluster.filter(({ apiGroups }) => apiGroups?.includes("example.com"));
  expect(rules.flatMap(({ resources }) => resources).sort()).toEqual(["classes", "limits", "limitses"]);
});

test("a namespace gets no Role for what is allowed everywhere", () => {
  const { namespaces } = permissionsFor("hook", [
    { kind: kind("", "Secret"), verbs: ["list", "watch"], namespaces: ["later"] },
    { kind: kind("", "Secret"), verbs: ["list", "patch"], namespaces: ["shop"] },
    { kind: kind("", "Secret"), verbs: ["patch"], resourceNames: ["one"] },
    { kind: kind("", "Secret"), verbs: ["list", "watch"] },
  ]);
  expect([...namespaces.keys()]).toEqual(["shop"]);
});

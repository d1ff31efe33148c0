import { builtInKinds } from "@pratique/core";
import { expect, test } from "vitest";
import { builtInShape, customResourceShape, findBuiltInFieldProblems, findFieldProblems, shapeAt } from "../index.js";

const at = (shape, path) =>
  path.split(".").reduce((parent, key) => (key === "*" ? parent.items : shapeAt(parent, key)), shape);

test.each([
  ["spec.template.spec.containers", { type: "list", listType: "map", keys: ["name"] }],
  ["spec.template.spec.containers.*.ports", { listType: "map", keys: ["containerPort", "protocol"] }],
  ["spec.template.spec.tolerations", { listType: "atomic" }],
  ["metadata.finalizers", { listType: "set" }],
  ["metadata.labels", { type: "object", atomic: false, values: { type: "string" } }],
  ["spec.template.spec.nodeSelector", { type: "object", atomic: true }],
  ["spec.selector", { name: "LabelSelector", atomic: true }],
  ["spec.strategy.rollingUpdate.maxSurge", { type: "int-or-string" }],
])("a Deployment's %s", (path, shape) => {
  expect(at(builtInShape(builtInKinds.Deployment), path)).toMatchObject(shape);
});

test("a list key has its default", () => {
  expect(at(builtInShape(builtInKinds.Service), "spec.ports.*").fields.get("protocol").default).toBe("TCP");
});

test("every built-in kind has a shape, and no other has", () => {
  for (const kind of Object.values(builtInKinds)) expect(builtInShape(kind).fields.has("kind")).toBe(true);
  expect(builtInShape({ group: "apps", version: "v1beta1", kind: "Deployment" })).toBeUndefined();
});

test("names each unknown and mistyped field of a manifest", () => {
  const problems = findBuiltInFieldProblems({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { labels: { version: 2 }, annotations: null },
    spec: { hostnetwork: true, priority: "1", containers: [{ args: "-v", resources: { limits: { memory: "1GB" } } }] },
  });
  expect(problems.map(({ message }) => message)).toEqual([
    "metadata.labels[version] must be a string; put it in quotes",
    'unknown field "spec.hostnetwork"; did you mean "hostNetwork"?',
    "spec.priority must be an integer, not a string",
    "spec.containers[0].args must be a list",
    "spec.containers[0].resources.limits[memory] must be a quantity, such as 500m or 2Gi",
  ]);
});

test("a CRD's version has a shape of the same sort", () => {
  const properties = {
    ports: {
      type: "array",
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["name"],
      items: {
        type: "object",
        "x-kubernetes-map-type": "atomic",
        properties: { name: { type: "string", default: "a" } },
      },
    },
    free: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  };
  const crd = { spec: { versions: [{ name: "v1", schema: { openAPIV3Schema: { type: "object", properties } } }] } };
  const shape = customResourceShape(crd, "v1");
  expect(at(shape, "ports")).toMatchObject({ listType: "map", keys: ["name"], items: { atomic: true } });
  expect(at(shape, "ports.*").fields.get("name").default).toBe("a");
  expect(findFieldProblems({ metadata: { nam: "a" }, free: { any: [1] }, ports: [{ name: 1 }] }, shape)).toMatchObject([
    { reason: "unknown", path: "metadata.nam" },
    { reason: "mistyped", path: "ports[0].name" },
  ]);
  expect(customResourceShape(crd, "v2")).toBeUndefined();
});

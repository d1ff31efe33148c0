import { builtInKinds, freezeJson } from "@pratique/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyDefaults, builtInShape } from "../index.js";

const pod = (spec) => ({ apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec });

test("gives a Pod its defaults, and leaves the manifest as it was", () => {
  const container = { name: "web", image: "nginx", resources: { limits: { cpu: 0.5 } }, args: [], env: null };
  expect(applyDefaults(freezeJson(pod({ hostNetwork: false, hostUsers: false, containers: [container] })))).toEqual({
    ...pod({
      hostUsers: false,
      containers: [
        {
          name: "web",
          image: "nginx",
          resources: { limits: { cpu: "500m" }, requests: { cpu: "500m" } },
          imagePullPolicy: "Always",
          terminationMessagePath: "/dev/termination-log",
          terminationMessagePolicy: "File",
        },
      ],
      dnsPolicy: "ClusterFirst",
      restartPolicy: "Always",
      schedulerName: "default-scheduler",
      securityContext: {},
      terminationGracePeriodSeconds: 30,
      enableServiceLinks: true,
    }),
    status: {},
  });
});

test("copies a custom resource as it is", () => {
  const job = { apiVersion: "example.com/v1", kind: "Job", spec: { paused: null } };
  expect(applyDefaults(job)).toEqual(job);
  expect(applyDefaults(job).spec).not.toBe(job.spec);
});

test("keeps mistyped values, big integers and a key named __proto__", () => {
  const nodeSelector = JSON.parse('{"__proto__": "a"}');
  const spec = { containers: "web", hostPID: 0, nodeSelector, activeDeadlineSeconds: 2n ** 60n };
  expect(applyDefaults(pod(spec)).spec).toEqual(spec);
});

test("is idempotent and never throws, whatever the fields hold", () => {
  const anyValue = fc.jsonValue({ maxDepth: 1 });
  const near = (shape, depth) => {
    if (depth === 0 || (shape.type !== "list" && shape.type !== "object")) return anyValue;
    const fitting =
      shape.type === "list"
        ? fc.array(near(shape.items, depth - 1), { maxLength: 1 })
        : fc.record(Object.fromEntries([...shape.fields].map(([key, field]) => [key, near(field.shape, depth - 1)])), {
            requiredKeys: [],
          });
    return fc.oneof({ weight: 5, arbitrary: fitting }, { weight: 1, arbitrary: anyValue });
  };
  for (const kind of ["Pod", "Service", "Secret", "Namespace", "LimitRange", "ReplicationController"]) {
    const property = fc.property(near(builtInShape(builtInKinds[kind]), 4), (body) => {
      const once = applyDefaults({ ...body, apiVersion: "v1", kind });
      expect(applyDefaults(once)).toEqual(once);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  }
});

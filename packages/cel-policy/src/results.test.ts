import { expect, test } from "vitest";
import { call, createRequest, runnerOptions } from "../../core/src/requests.fixture.js";
import { compileSet } from "../../engine/src/policy-set.js";
import { compile, conditions, configMap, matching, mutating, validating } from "./policies.fixture.js";

async function resultsOf(documents, request = createRequest(configMap("a"))) {
  const set = compileSet(compile(documents).plugins, runnerOptions());
  const results = [];
  await set.mutate(request, { ...call, results });
  await set.validate(request, { ...call, results });
  return results;
}

test("a policy whose conditions do not hold is skipped, and has not passed", async () => {
  const documents = [
    ...mutating("m", { ...conditions("false"), mutations: ["Object{}"] }),
    ...validating("v", { ...conditions("false"), validations: ["false"] }),
    ...validating("w", { ...conditions("true"), validations: ["true"] }),
  ];
  const skipped = { result: "skip", reason: "its matchConditions do not hold" };
  expect(await resultsOf(documents)).toMatchObject([skipped, skipped, { result: "pass" }]);
});

test("a result has the severity and category of its policy's annotations", async () => {
  const [policy, binding] = validating("v", { validations: ["false"] });
  policy.metadata.annotations = {
    "policies.kyverno.io/severity": "High",
    "policies.kyverno.io/category": "Supply chain",
  };
  expect(await resultsOf([policy, binding])).toMatchObject([{ severity: "high", category: "Supply chain" }]);
});

test("a policy for autoscaling/v2 sees the metrics that v1 keeps in an annotation", async () => {
  const metrics = JSON.stringify([{ type: "Resource", resource: { name: "memory", targetAverageUtilization: 70 } }]);
  const autoscaler = {
    apiVersion: "autoscaling/v1",
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "a", namespace: "shop", annotations: { "autoscaling.alpha.kubernetes.io/metrics": metrics } },
    spec: { maxReplicas: 3 },
  };
  const documents = validating("v", {
    ...matching("horizontalpodautoscalers", { apiGroups: ["autoscaling"], apiVersions: ["v2"] }),
    validations: ["object.spec.metrics[0].resource.target.averageUtilization == 70"],
  });
  expect(await resultsOf(documents, createRequest(autoscaler))).toMatchObject([{ result: "pass" }]);
});

import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { atLeast, between, dnsLabel, format, pathSegment } from "./formats.js";
import { containerResourceName, positiveQuantity } from "./quantities.js";
import {
  all,
  each,
  type Family,
  fields,
  must,
  oneOf,
  ratcheting,
  renamed,
  required,
  requiredOneOf,
  type Rule,
} from "./rules.js";

type Target = Sparse<k8s.MetricTarget>;

const SOURCES = {
  Resource: "resource",
  ContainerResource: "containerResource",
  Pods: "pods",
  Object: "object",
  External: "external",
} as const;

const reference = fields<k8s.CrossVersionObjectReference>({
  kind: required(pathSegment),
  name: required(pathSegment),
  apiVersion: ratcheting(format(/^[^/]*\/?[^/]*$/, 'a group and version, such as "apps/v1"')),
});

const metric = fields<k8s.MetricIdentifier>({ name: required(pathSegment) });

const anyTarget = fields<k8s.MetricTarget>({
  type: requiredOneOf("Utilization", "Value", "AverageValue"),
  value: positiveQuantity,
  averageValue: positiveQuantity,
  averageUtilization: atLeast(1),
});

/** A target with one of these amounts. The API server reports a lack on the first, and a clash on the second. */
function target(amounts: (keyof Target)[], most = 1): Rule<Target> {
  return all(anyTarget, (given, at) => {
    const { length } = amounts.filter((name) => given[name] !== undefined);
    if (length === 0) at.child(amounts[0] ?? "").error(`is required: set ${amounts.join(" or ")}`);
    if (length > most) at.child(amounts[1] ?? "").error(`only one of ${amounts.join(" and ")} can be set`);
  });
}

const resourceTarget = target(["averageUtilization", "averageValue"]);

const metricSpec = fields<k8s.MetricSpec>(
  {
    type: requiredOneOf(...Object.keys(SOURCES)),
    resource: fields<k8s.ResourceMetricSource>({ name: required(), target: resourceTarget }),
    containerResource: fields<k8s.ContainerResourceMetricSource>({
      name: required(containerResourceName),
      container: required(dnsLabel),
      target: resourceTarget,
    }),
    pods: fields<k8s.PodsMetricSource>({ metric, target: target(["averageValue"]) }),
    object: fields<k8s.ObjectMetricSource>({
      describedObject: reference,
      metric,
      target: target(["averageValue", "value"], 2),
    }),
    external: fields<k8s.ExternalMetricSource>({ metric, target: target(["averageValue", "value"]) }),
  },
  (spec, at) => {
    for (const [type, field] of Object.entries(SOURCES)) {
      if ((spec.type === type) === (spec[field] !== undefined)) continue;
      at.child(field).error(`${spec.type === type ? "is required" : "can be set only"} when type is ${type}`);
    }
  },
);

const scalingRules = fields<k8s.HPAScalingRules>({
  stabilizationWindowSeconds: between(0, 3600),
  selectPolicy: oneOf("Max", "Min", "Disabled"),
  policies: each(
    fields<k8s.HPAScalingPolicy>({
      type: requiredOneOf("Pods", "Percent"),
      value: atLeast(1),
      periodSeconds: between(1, 1800),
    }),
  ),
});

const autoscalerSpec = fields<k8s.HorizontalPodAutoscalerSpec & k8s.HorizontalPodAutoscalerSpecV1>(
  {
    scaleTargetRef: all(
      reference,
      ratcheting(
        must(
          ({ apiVersion = "", kind }) => kind === "ReplicationController" || /^[^/]+\//.test(apiVersion),
          'must have the group of the target, as in "apps/v1"',
          "apiVersion",
        ),
      ),
    ),
    minReplicas: ratcheting(atLeast(1)),
    maxReplicas: atLeast(1),
    metrics: each(metricSpec),
    behavior: fields<k8s.HorizontalPodAutoscalerBehavior>({ scaleUp: scalingRules, scaleDown: scalingRules }),
    targetCPUUtilizationPercentage: renamed("metrics[0].resource.target.averageUtilization", atLeast(1)),
  },
  must(
    ({ minReplicas = 1, maxReplicas = 0 }) => maxReplicas < 1 || maxReplicas >= minReplicas,
    "must be at least minReplicas",
    "maxReplicas",
  ),
);

export const kinds: Family = {
  HorizontalPodAutoscaler: { object: fields<k8s.HorizontalPodAutoscaler>({ spec: autoscalerSpec }) },
};

import type { k8s } from "@pratique/core";
import { countOrShare, pathSegment } from "./formats.js";
import { type Family, fields, must, oneOf } from "./rules.js";
import { labelSelector } from "./selectors.js";

const spec = fields<k8s.PodDisruptionBudgetSpec>(
  {
    minAvailable: countOrShare,
    maxUnavailable: countOrShare,
    selector: labelSelector,
    unhealthyPodEvictionPolicy: oneOf("IfHealthyBudget", "AlwaysAllow"),
  },
  must(
    ({ minAvailable, maxUnavailable }) => minAvailable === undefined || maxUnavailable === undefined,
    "only one of minAvailable and maxUnavailable can be set",
  ),
);

export const kinds: Family = {
  PodDisruptionBudget: { name: pathSegment, object: fields<k8s.PodDisruptionBudget>({ spec }) },
};

import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { atLeast, between, dnsLabel, isLabelValue, labelValue, qualifiedName } from "../formats.js";
import {
  all,
  each,
  eachUnindexed,
  fields,
  must,
  oneOf,
  quote,
  ratcheting,
  renamed,
  required,
  requiredOneOf,
  type Rule,
} from "../rules.js";
import { currentNodeLabel, type LabelSelector, labelSelector, nodeSelector, nodeSelectorTerm } from "../selectors.js";

export const toleration = fields<k8s.Toleration>(
  {
    key: qualifiedName,
    operator: oneOf("Equal", "Exists"),
    effect: oneOf("NoSchedule", "PreferNoSchedule", "NoExecute"),
  },
  ({ key, operator = "Equal", value = "", effect, tolerationSeconds }, at) => {
    const place = at.child("operator");
    if (!key && operator !== "Exists") place.error("must be Exists when there is no key");
    if (operator === "Equal") labelValue(value, place);
    if (operator === "Exists" && value) place.error("is Exists, so remove the value, or use Equal");
    if (tolerationSeconds !== undefined && effect !== "NoExecute")
      at.child("effect").error("must be NoExecute when tolerationSeconds is set");
  },
);

const weight = between(1, 100);

const selectsSomePods: Rule<{ labelSelector?: LabelSelector }> = (term, at) => {
  if (!term.labelSelector) at.child("labelSelector").warn("is missing, so no Pod matches; {} matches all");
};

/** The keys whose values are taken from the Pod's own labels. */
function labelKeys(field: "matchLabelKeys" | "mismatchLabelKeys"): Rule<Sparse<k8s.PodAffinityTerm>> {
  return (term, at) => {
    if (!term[field]) return;
    if (!term.labelSelector) at.child(field).error("can be set only beside labelSelector");
    each(qualifiedName)(term[field], at.child(field));
  };
}

/** A Pod's selector has by now gained an expression for each of its matchLabelKeys, which must be the key's first use. */
const keysNotInSelector: Rule<Sparse<k8s.PodAffinityTerm>> = ({ matchLabelKeys, labelSelector }, at) => {
  if (!matchLabelKeys || !labelSelector) return;
  const places = new Map(matchLabelKeys.map((key, i) => [key, i]));
  const used = new Set(Object.keys(labelSelector.matchLabels ?? {}));
  for (const { key = "" } of labelSelector.matchExpressions ?? []) {
    const place = places.get(key);
    if (place !== undefined && used.has(key))
      at.item(place).error(`${quote(key)} is in both matchLabelKeys and labelSelector: remove one`);
    used.add(key);
  }
};

const podAffinityTerm = fields<k8s.PodAffinityTerm>(
  {
    labelSelector,
    namespaceSelector: labelSelector,
    namespaces: renamed("namespace", eachUnindexed(dnsLabel)),
    topologyKey: required(qualifiedName),
  },
  labelKeys("matchLabelKeys"),
  labelKeys("mismatchLabelKeys"),
  keysNotInSelector,
  ({ matchLabelKeys, mismatchLabelKeys }, at) => {
    const mismatched = new Set(mismatchLabelKeys);
    matchLabelKeys?.forEach((key, i) => {
      if (mismatched.has(key))
        at.child("matchLabelKeys")
          .item(i)
          .error(`${quote(key)} is in mismatchLabelKeys too`);
    });
  },
  selectsSomePods,
);

const podAffinity = fields<k8s.PodAffinity>({
  requiredDuringSchedulingIgnoredDuringExecution: each(podAffinityTerm),
  preferredDuringSchedulingIgnoredDuringExecution: each(
    fields<k8s.WeightedPodAffinityTerm>({ weight, podAffinityTerm }),
  ),
});

const preference = nodeSelectorTerm(currentNodeLabel, (value, at) => {
  if (!isLabelValue(value)) at.warn(`no node can have the label value ${quote(value)}`);
});

export const affinity = fields<k8s.Affinity>({
  nodeAffinity: fields<k8s.NodeAffinity>({
    requiredDuringSchedulingIgnoredDuringExecution: nodeSelector,
    preferredDuringSchedulingIgnoredDuringExecution: each(fields<k8s.PreferredSchedulingTerm>({ weight, preference })),
  }),
  podAffinity,
  podAntiAffinity: podAffinity,
});

const inclusionPolicy = oneOf("Honor", "Ignore");

/** The API server reports on the earlier of the two. */
const noRepeatedSpread: Rule<readonly Sparse<k8s.TopologySpreadConstraint>[]> = (constraints, at) => {
  const keys = constraints.map(
    ({ topologyKey = "", whenUnsatisfiable = "" }) => `${topologyKey} with ${whenUnsatisfiable}`,
  );
  const last = new Map(keys.map((key, i) => [key, i]));
  keys.forEach((key, i) => {
    if (last.get(key) !== i)
      at.item(i)
        .child("{topologyKey, whenUnsatisfiable}")
        .error(`${quote(key)} is used more than once`);
  });
};

export const topologySpreadConstraints = all(
  each(
    fields<k8s.TopologySpreadConstraint>(
      {
        maxSkew: atLeast(1),
        topologyKey: required(currentNodeLabel),
        whenUnsatisfiable: requiredOneOf("DoNotSchedule", "ScheduleAnyway"),
        minDomains: atLeast(1),
        nodeAffinityPolicy: inclusionPolicy,
        nodeTaintsPolicy: inclusionPolicy,
        labelSelector,
      },
      must(
        ({ minDomains, whenUnsatisfiable }) => minDomains === undefined || whenUnsatisfiable === "DoNotSchedule",
        "can be set only when whenUnsatisfiable is DoNotSchedule",
        "minDomains",
      ),
      labelKeys("matchLabelKeys"),
      ratcheting(keysNotInSelector),
      selectsSomePods,
    ),
  ),
  noRepeatedSpread,
);

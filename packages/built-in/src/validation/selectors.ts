import { getOwn, type k8s, type Labels, type LabelSelectorRequirement, meetsRequirement } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { dnsSubdomain, labelValue, qualifiedName } from "./formats.js";
import { labels } from "./metadata.js";
import { all, each, fields, must, ratcheting, required, requiredOneOf, type Rule } from "./rules.js";

export type LabelSelector = Sparse<k8s.LabelSelector>;

const SET_OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist"];

const DEPRECATED_NODE_LABELS: Labels = {
  "beta.kubernetes.io/arch": "kubernetes.io/arch",
  "beta.kubernetes.io/os": "kubernetes.io/os",
  "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
  "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
  "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
  "node-role.kubernetes.io/master": "node-role.kubernetes.io/control-plane",
};

export const currentNodeLabel: Rule<string> = (key, at) => {
  const successor = getOwn(DEPRECATED_NODE_LABELS, key);
  if (successor) at.warn(`the node label ${key} is deprecated: use ${successor}`);
};

/** As many values as the operator takes. */
export const valuesForOperator: Rule<{ operator?: string; values?: unknown[] | null }> = ({ operator, values }, at) => {
  const count = values?.length ?? 0;
  if ((operator === "In" || operator === "NotIn") && count === 0)
    at.child("values").error(`is required when the operator is ${operator}`);
  if ((operator === "Exists" || operator === "DoesNotExist") && count > 0)
    at.child("values").error(`must be empty when the operator is ${operator}`);
  if ((operator === "Gt" || operator === "Lt") && count !== 1)
    at.child("values").error(`must have one item when the operator is ${operator}`);
};

export const labelSelector = fields<k8s.LabelSelector>({
  matchLabels: labels,
  matchExpressions: each(
    fields<k8s.LabelSelectorRequirement>(
      { key: required(qualifiedName), operator: requiredOneOf(...SET_OPERATORS), values: ratcheting(each(labelValue)) },
      valuesForOperator,
    ),
  ),
});

export const isEmptySelector = ({ matchLabels, matchExpressions }: LabelSelector): boolean =>
  !matchLabels && !matchExpressions;

/** The first key on which labels fail a selector. A requirement that is itself wrong is passed over. */
export function unmatchedKey(
  { matchLabels = {}, matchExpressions }: LabelSelector,
  given?: Labels,
): string | undefined {
  return (
    Object.keys(matchLabels).find((key) => getOwn(given, key) !== matchLabels[key]) ??
    matchExpressions?.find(
      (one) => SET_OPERATORS.includes(one.operator ?? "") && !meetsRequirement(given, one as LabelSelectorRequirement),
    )?.key
  );
}

/** `key` and `value` judge those of `matchExpressions`, which the API server treats differently from place to place. */
export function nodeSelectorTerm(key: Rule<string>, value: Rule<string>): Rule<Sparse<k8s.NodeSelectorTerm>> {
  return fields<k8s.NodeSelectorTerm>({
    matchExpressions: each(
      fields<k8s.NodeSelectorRequirement>(
        {
          key: required(all(qualifiedName, key)),
          operator: requiredOneOf(...SET_OPERATORS, "Gt", "Lt"),
          values: each(value),
        },
        valuesForOperator,
      ),
    ),
    matchFields: each(
      fields<k8s.NodeSelectorRequirement>(
        { key: requiredOneOf("metadata.name"), operator: requiredOneOf("In", "NotIn"), values: each(dnsSubdomain) },
        must(({ values }) => values?.length === 1, "must have exactly one item", "values"),
      ),
    ),
  });
}

export const nodeSelector = fields<k8s.NodeSelector>({
  nodeSelectorTerms: required(each(nodeSelectorTerm(currentNodeLabel, ratcheting(labelValue)))),
});

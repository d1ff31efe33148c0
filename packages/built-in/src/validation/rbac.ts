import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { dnsSubdomain, pathSegment } from "./formats.js";
import {
  all,
  each,
  type Family,
  fields,
  forbidden,
  immutable,
  type KindRules,
  must,
  oneOf,
  required,
  requiredOneOf,
  type Rule,
  when,
} from "./rules.js";
import { labelSelector } from "./selectors.js";

type Subject = Sparse<k8s.Subject>;

const rbacGroup = oneOf("rbac.authorization.k8s.io");

const policyRule = fields<k8s.PolicyRule>(
  { verbs: required() },
  when(
    ({ nonResourceURLs }) => !nonResourceURLs,
    fields<k8s.PolicyRule>({
      apiGroups: required(undefined, 'is required; the core group is ""'),
      resources: required(),
    }),
  ),
  must(
    (rule) => !rule.nonResourceURLs || !(rule.apiGroups ?? rule.resources ?? rule.resourceNames),
    "cannot be in one rule with resources: make it two rules",
    "nonResourceURLs",
  ),
);

function binding(roleKinds: string[], accountNamespace: Rule<string>): KindRules<Sparse<k8s.RoleBinding>> {
  const subject = fields<k8s.Subject>(
    { kind: requiredOneOf("ServiceAccount", "User", "Group"), name: required() },
    when<Subject>(
      ({ kind }) => kind === "ServiceAccount",
      fields<k8s.Subject>({
        name: dnsSubdomain,
        namespace: accountNamespace,
        apiGroup: forbidden("must be left out for a ServiceAccount"),
      }),
    ),
    when<Subject>(({ kind }) => kind === "User" || kind === "Group", fields<k8s.Subject>({ apiGroup: rbacGroup })),
  );
  return {
    name: pathSegment,
    object: fields<k8s.RoleBinding>({
      roleRef: fields<k8s.RoleRef>({
        apiGroup: rbacGroup,
        kind: requiredOneOf(...roleKinds),
        name: required(pathSegment),
      }),
      subjects: each(subject),
    }),
    update: immutable("roleRef"),
  };
}

export const kinds: Family = {
  Role: {
    name: pathSegment,
    object: fields<k8s.Role>({
      rules: each(
        policyRule,
        fields<k8s.PolicyRule>({ nonResourceURLs: forbidden("can be set only in a ClusterRole") }),
      ),
    }),
  },
  ClusterRole: {
    name: pathSegment,
    object: fields<k8s.ClusterRole>({
      rules: each(policyRule),
      aggregationRule: fields<k8s.AggregationRule>({ clusterRoleSelectors: required(each(labelSelector)) }),
    }),
  },
  RoleBinding: binding(["Role", "ClusterRole"], all()),
  ClusterRoleBinding: binding(["ClusterRole"], required(undefined, "is required for a ServiceAccount")),
};

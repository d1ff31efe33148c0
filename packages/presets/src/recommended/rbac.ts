import type { k8s } from "@pratique/core";
import type { Violation } from "@pratique/pod-security";
import { type Rule, writesOf } from "../rule.js";

const GROUP = "rbac.authorization.k8s.io";
const ROLES = writesOf(GROUP, "roles", "clusterroles");
const BINDINGS = writesOf(GROUP, "rolebindings", "clusterrolebindings");
const SUPERUSERS = ["cluster-admin", "system:masters"];

/** `describe` gives the end of a sentence about a rule that is at fault. */
function checkRules(role: k8s.ClusterRole, describe: (rule: k8s.PolicyRule) => string | undefined): Violation[] {
  return (role.rules ?? []).flatMap((rule, index) => {
    const fault = describe(rule);
    if (fault === undefined) return [];
    const { verbs, resources, nonResourceURLs, apiGroups, resourceNames } = rule;
    const parts = [
      `[${verbs.join(", ")}] on [${(resources?.length ? resources : (nonResourceURLs ?? [])).join(", ")}]`,
      resourceNames?.length && `named [${resourceNames.join(", ")}]`,
      apiGroups?.some(Boolean) && `in [${apiGroups.map((group) => group || '""').join(", ")}]`,
    ];
    return { field: `rules[${index}]`, message: `the rule for ${parts.filter(Boolean).join(" ")} ${fault}` };
  });
}

export const ROLE_RULES: Rule<k8s.ClusterRole>[] = [
  {
    name: "no-wildcard-rbac",
    action: "deny",
    severity: "high",
    reason: "A wildcard grants more than anyone reviewed, including verbs and resources that are added later.",
    match: ROLES,
    check: (role) =>
      checkRules(role, ({ verbs, resources, apiGroups }) => {
        // An autoscaler has no other way to ask for the scale of every kind.
        const isForScaling = resources?.every((resource) => resource === "*/scale");
        const wild = [
          verbs.includes("*") && "verbs",
          resources?.includes("*") && "resources",
          apiGroups?.includes("*") && !isForScaling && "apiGroups",
        ].filter(Boolean);
        return wild.length > 0 ? `has a wildcard in ${wild.join(", ")}; list only what is needed` : undefined;
      }),
  },
  {
    name: "no-escalating-rbac",
    action: "deny",
    severity: "critical",
    reason: "The verbs escalate, bind and impersonate let their holder gain rights that nobody granted.",
    match: ROLES,
    check: (role) =>
      checkRules(role, ({ verbs, resources, resourceNames }) => {
        // Other projects use these verbs for their own kinds, and with other meanings.
        const covers = (...names: string[]): boolean =>
          resources?.some((one) => one === "*" || names.includes(one)) === true;
        const onRoles = covers("roles", "clusterroles");
        if (onRoles && verbs.includes("escalate"))
          return "lets its holder write any right into a role; remove escalate";
        const isLimited = resourceNames?.length && !resourceNames.some((name) => SUPERUSERS.includes(name));
        if (isLimited) return undefined;
        if (onRoles && verbs.includes("bind")) {
          return "lets its holder take cluster-admin; remove bind, or limit it to lesser roles with resourceNames";
        }
        return verbs.includes("impersonate") && covers("users", "groups", "serviceaccounts")
          ? "lets its holder act as anyone; remove impersonate, or limit it to lesser users with resourceNames"
          : undefined;
      }),
  },
];

const ANYONE = ["system:anonymous", "system:unauthenticated"];
/** Kubernetes' roles for what a cluster may publish. */
const PUBLIC_ROLES = ["system:public-info-viewer", "system:service-account-issuer-discovery", "system:discovery"];

/** `describe` gives the end of a sentence about a subject that is at fault. */
function checkSubjects(binding: k8s.RoleBinding, describe: (subject: k8s.Subject) => string | false): Violation[] {
  return (binding.subjects ?? []).flatMap((subject, index) => {
    const fault = describe(subject);
    const name = [subject.namespace, subject.name].filter(Boolean).join("/");
    return fault ? { field: `subjects[${index}]`, message: `the ${subject.kind} ${name} ${fault}` } : [];
  });
}

/** One service account, or a group that holds many. */
function isForPods({ kind, name }: k8s.Subject): boolean {
  return kind === "ServiceAccount" || name === "system:authenticated" || name.startsWith("system:serviceaccount");
}

export const BINDING_RULES: Rule<k8s.RoleBinding>[] = [
  {
    name: "no-cluster-admin-accounts",
    action: "deny",
    severity: "critical",
    reason: "A service account with cluster-admin turns one compromised Pod into a compromised cluster.",
    match: writesOf(GROUP, "clusterrolebindings"),
    check: (binding) =>
      checkSubjects(
        binding,
        (subject) =>
          binding.roleRef.name === "cluster-admin" &&
          isForPods(subject) &&
          "would be cluster-admin; bind a role with only the rights that it needs",
      ),
  },
  {
    name: "few-cluster-admins",
    // A cluster needs some, and kubeadm and cloud providers bind their own.
    action: "warn",
    severity: "high",
    reason: "Every cluster-admin can read each Secret, and turn off every policy.",
    match: writesOf(GROUP, "clusterrolebindings"),
    check: (binding) =>
      checkSubjects(
        binding,
        (subject) =>
          binding.roleRef.name === "cluster-admin" &&
          !isForPods(subject) &&
          "would be cluster-admin; if it does not administer the cluster, bind a lesser role",
      ),
  },
  {
    name: "no-anonymous-access",
    action: "deny",
    severity: "critical",
    reason: "Rights for anonymous users belong to anyone who can reach the API server.",
    match: BINDINGS,
    check(binding) {
      const { roleRef, metadata } = binding;
      const isPublicRole = roleRef.kind === "ClusterRole" && PUBLIC_ROLES.includes(roleRef.name);
      // Joining nodes read kubeadm's cluster-info there, before they have credentials.
      const isPublicNamespace = metadata?.namespace === "kube-public" && roleRef.kind === "Role";
      if (isPublicRole || isPublicNamespace) return [];
      return checkSubjects(
        binding,
        ({ name }) => ANYONE.includes(name) && "stands for anyone without credentials; remove it from subjects",
      );
    },
  },
  {
    name: "no-default-account-rights",
    action: "warn",
    severity: "medium",
    reason: "Every Pod that names no service account gets the rights of its namespace's default one.",
    match: BINDINGS,
    check: (binding) =>
      checkSubjects(
        binding,
        ({ kind, name }) =>
          kind === "ServiceAccount" &&
          name === "default" &&
          "is shared by every Pod that names no account; give the workload a ServiceAccount of its own",
      ),
  },
];

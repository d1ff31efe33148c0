import { type GroupVersionKind, type Labels, type Phase, toGroupVersionKind } from "@pratique/core";

/** All the replicas of one installation have the same. */
export interface Installation {
  id: string;
  namespace: string;
}

export const PHASES: readonly Phase[] = ["mutate", "validate"];

export const CONFIGURATION_KINDS: Record<Phase, GroupVersionKind> = {
  mutate: toGroupVersionKind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"),
  validate: toGroupVersionKind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"),
};
export const SECRET_KIND = toGroupVersionKind("v1", "Secret");
export const LEASE_KIND = toGroupVersionKind("coordination.k8s.io/v1", "Lease");
export const CLUSTER_ROLE_KIND = toGroupVersionKind("rbac.authorization.k8s.io/v1", "ClusterRole");
export const DEFINITION_KIND = toGroupVersionKind("apiextensions.k8s.io/v1", "CustomResourceDefinition");
export const REPORTS_GROUP = "openreports.io";

export const COMPONENT_LABEL = "app.kubernetes.io/component";
export const KEPT_BY_HELM = { "helm.sh/resource-policy": "keep" };
export const PRODUCT_LABELS: Labels = { "app.kubernetes.io/name": "pratique" };
export const labelsOf = (id: string): Labels => ({ ...PRODUCT_LABELS, "app.kubernetes.io/instance": id });
export const replicaLabelsOf = (id: string): Labels => ({ ...labelsOf(id), [COMPONENT_LABEL]: "replica" });

export const selectorFor = (labels: Labels): string =>
  Object.entries(labels)
    .map((entry) => entry.join("="))
    .join();

export const secretNameOf = (id: string): string => `${id}-credentials`;
export const registrarLeaseOf = (id: string): string => `${id}-registrar`;
/** Of the Role and RoleBinding in each namespace that a policy names. No id has a dot. */
export const policyRoleOf = (id: string): string => `${id}.policies`;
/** Of the bindings that allow finalizing. */
export const finalizerRoleOf = (id: string): string => `${id}.finalizers`;

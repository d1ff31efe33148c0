import { type k8s, NAMESPACE_NAME_LABEL, setOwn } from "@pratique/core";
import { type Defaulters, fill, type Sparse } from "./defaulters.js";
import { roundResources } from "./resources.js";

const RBAC_GROUP = "rbac.authorization.k8s.io";

function defaultSecret(secret: k8s.Secret): void {
  secret.type ??= "Opaque";
  for (const [key, text] of Object.entries(secret.stringData ?? {})) {
    setOwn((secret.data ??= {}), key, Buffer.from(text).toString("base64"));
  }
  delete secret.stringData;
}

function defaultLimitRangeItem(item: k8s.LimitRangeItem): void {
  roundResources(item.max, item.min, item.default, item.defaultRequest, item.maxLimitRequestRatio);
  if (item.type !== "Container") return;
  if (item.max) item.default = { ...item.max, ...item.default };
  if (item.default ?? item.min) item.defaultRequest = { ...item.min, ...item.default, ...item.defaultRequest };
}

function defaultWebhook(webhook: Sparse<k8s.ValidatingWebhook>): void {
  fill(webhook, { failurePolicy: "Fail", matchPolicy: "Equivalent", timeoutSeconds: 10 });
  fill(webhook, { namespaceSelector: {}, objectSelector: {} });
}

/** Storage, configuration, quota, RBAC and webhooks. */
export const otherDefaults: Defaulters = {
  Secret: defaultSecret,
  Namespace({ metadata = {}, status = {} }: k8s.Namespace) {
    if (metadata.name) (metadata.labels ??= {})[NAMESPACE_NAME_LABEL] = metadata.name;
    status.phase ??= "Active";
  },
  PersistentVolume({ spec = {}, status = {} }: k8s.PersistentVolume) {
    fill(spec, { persistentVolumeReclaimPolicy: "Retain", volumeMode: "Filesystem" });
    roundResources(spec.capacity);
    status.phase ??= "Pending";
  },
  PersistentVolumeClaimSpec: (spec: k8s.PersistentVolumeClaimSpec) => fill(spec, { volumeMode: "Filesystem" }),
  PersistentVolumeClaimStatus: (status: k8s.PersistentVolumeClaimStatus) => fill(status, { phase: "Pending" }),
  VolumeResourceRequirements: ({ limits, requests }: k8s.VolumeResourceRequirements) =>
    roundResources(limits, requests),
  StorageClass: (storageClass: Sparse<k8s.StorageClass>) =>
    fill(storageClass, { reclaimPolicy: "Delete", volumeBindingMode: "Immediate" }),
  CSIDriverSpec(spec: k8s.CSIDriverSpec) {
    fill(spec, {
      attachRequired: true,
      fsGroupPolicy: "ReadWriteOnceWithFSType",
      volumeLifecycleModes: ["Persistent"],
    });
    fill(spec, { podInfoOnMount: false, requiresRepublish: false, seLinuxMount: false, storageCapacity: false });
  },
  ValidatingWebhook: defaultWebhook,
  MutatingWebhook(webhook: Sparse<k8s.MutatingWebhook>) {
    defaultWebhook(webhook);
    webhook.reinvocationPolicy ??= "Never";
  },
  RuleWithOperations: (rule: k8s.RuleWithOperations) => fill(rule, { scope: "*" }),
  AdmissionregistrationServiceReference: (service: Sparse<k8s.AdmissionregistrationServiceReference>) =>
    fill(service, { port: 443 }),
  LimitRangeItem: defaultLimitRangeItem,
  ResourceQuotaSpec: ({ hard }: k8s.ResourceQuotaSpec) => roundResources(hard),
  PriorityClass: (priorityClass: Sparse<k8s.PriorityClass>) =>
    fill(priorityClass, { preemptionPolicy: "PreemptLowerPriority" }),
  RoleRef: (role: Sparse<k8s.RoleRef>) => fill(role, { apiGroup: RBAC_GROUP }),
  Subject(subject: k8s.Subject) {
    if (subject.kind === "User" || subject.kind === "Group") subject.apiGroup ??= RBAC_GROUP;
  },
};

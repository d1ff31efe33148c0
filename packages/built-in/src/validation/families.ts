import { andThen, getOwn, type MaybePromise } from "@pratique/core";
import type { Family, KindRules } from "./rules.js";

interface LazyFamily {
  load(): Promise<{ kinds: Family }>;
  kinds?: Family;
}

const family = (names: string, load: LazyFamily["load"]): [string, LazyFamily][] => {
  const lazy = { load };
  return names.split(" ").map((name) => [name, lazy]);
};

const FAMILIES: Record<string, LazyFamily> = Object.fromEntries([
  ...family("ConfigMap Secret", () => import("./config.js")),
  ...family("Pod PodTemplate", () => import("./pods/pod.js")),
  ...family("Deployment DaemonSet ReplicaSet StatefulSet ReplicationController", () => import("./workloads.js")),
  ...family("Job CronJob", () => import("./jobs.js")),
  ...family("Service", () => import("./services.js")),
  ...family("Endpoints EndpointSlice", () => import("./endpoints.js")),
  ...family("Ingress IngressClass", () => import("./ingresses.js")),
  ...family("NetworkPolicy", () => import("./network-policies.js")),
  ...family(
    "PersistentVolume PersistentVolumeClaim StorageClass VolumeAttributesClass CSIDriver",
    () => import("./storage.js"),
  ),
  ...family("Role ClusterRole RoleBinding ClusterRoleBinding", () => import("./rbac.js")),
  ...family("HorizontalPodAutoscaler", () => import("./autoscalers.js")),
  ...family("PodDisruptionBudget", () => import("./disruption-budgets.js")),
  ...family("ResourceQuota LimitRange", () => import("./quotas.js")),
  ...family("PriorityClass RuntimeClass", () => import("./classes.js")),
  ...family("MutatingWebhookConfiguration ValidatingWebhookConfiguration", () => import("./webhooks.js")),
  ...family(
    "Namespace ServiceAccount Lease APIService CertificateSigningRequest Event IPAddress",
    () => import("./other-kinds.js"),
  ),
]);

/** The rules of a built-in kind. They are loaded when the first of their family is met, which keeps start-up short. */
export function rulesOf(kind: string): MaybePromise<KindRules | undefined> {
  const lazy = getOwn(FAMILIES, kind);
  const loaded = lazy?.kinds ?? lazy?.load().then(({ kinds }) => (lazy.kinds = kinds));
  return andThen(loaded, (kinds) => kinds?.[kind]);
}

import { type KubeObject, toGroupVersionKind } from "@pratique/core";

export const WEBHOOKS_KIND = toGroupVersionKind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration");

/** Kyverno registers these when it starts, and takes them away when it is uninstalled. Its CRDs often stay. */
export function isKyvernos({ metadata }: KubeObject): boolean {
  return metadata?.labels?.["webhook.kyverno.io/managed-by"] === "kyverno";
}

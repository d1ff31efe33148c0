import { type AdmissionRequest, isNamespaceKind, type k8s } from "@pratique/core";
import type { Deny } from "../findings.js";

const PERMANENT = ["default", "kube-system", "kube-public"];

/** `namespace` is undefined if it is known to be missing. */
export function checkNamespace(request: AdmissionRequest, namespace: k8s.Namespace | undefined, deny: Deny): void {
  const name = request.namespace ?? "";
  if (!namespace) deny(`namespaces "${name}" not found`, "metadata.namespace");
  const isTerminating = namespace?.status?.phase === "Terminating" || Boolean(namespace?.metadata?.deletionTimestamp);
  if (isTerminating && request.operation === "CREATE") {
    deny(`the namespace ${name} is being terminated, so nothing can be created in it`, "metadata.namespace");
  }
}

export function checkNamespaceDeletion({ kind, name = "" }: AdmissionRequest, deny: Deny): void {
  if (isNamespaceKind(kind) && PERMANENT.includes(name)) deny("this namespace may not be deleted");
}

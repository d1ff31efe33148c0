import type { ApiResource, Host, KubeObject } from "@pratique/core";
import { GROUPS } from "../cluster/definitions.js";
import { confinementFault } from "../confinement.js";

type Installation = Pick<Host, "namespace" | "ignoredNamespaces">;

/** Nothing in these sets a policy off, or is changed or deleted by one. The webhooks leave them out too. */
export function isProtectedNamespace(name: string, { namespace, ignoredNamespaces }: Installation): boolean {
  return name === namespace || name === "kube-system" || name === "kube-node-lease" || ignoredNamespaces.includes(name);
}

/** Whether a Tenant keeps it in a namespace, as it does its owners' RoleBindings. */
export const isKeptByTenant = ({ metadata }: KubeObject): boolean =>
  metadata?.labels?.["pratique.dev/tenant"] !== undefined;

/** Why a policy whose namespace is `own` may not create, change or delete an object, whatever RBAC allows. */
export function writeFault(
  own: string | undefined,
  resource: ApiResource,
  object: KubeObject,
  installation: Installation,
): string | undefined {
  const { group, namespaced } = resource;
  const { namespace, labels } = object.metadata ?? {};
  const isOurs = !namespaced && labels?.["app.kubernetes.io/name"] === "pratique";
  if (namespace === installation.namespace || isOurs) return "no policy may write Pratique's own objects";
  // It could otherwise put itself back, or switch its peers off.
  if (GROUPS.includes(group) && (own !== undefined || !namespaced))
    return "a policy may not write policies of its own scope";
  // Its writes are those of Pratique's account, which a Tenant takes for an administrator.
  if (own !== undefined && isKeptByTenant(object)) return "a namespaced policy may not write what a Tenant keeps";
  return confinementFault(own, resource, namespace);
}

import { addressOf, isKubeError, type ObjectAddress, toGroupVersionKind } from "@pratique/core";
import { CLUSTER_ROLE_KIND, CONFIGURATION_KINDS } from "../installation.js";
import { releaseAll } from "./finalizers.js";
import type { Removal } from "./removal.js";

// What @pratique/tenant-rules leaves in a cluster. These names are stored there, so every release uses the same.
const CREATOR = "pratique-namespace-creator";
const OWNER = "pratique-namespace-owner";
const BINDING_PREFIX = "pratique:";
const TENANT_LABEL = "pratique.dev/tenant";
const TENANT_FINALIZER = "pratique.dev/namespaces";
const TENANT_KIND = toGroupVersionKind("pratique.dev/v1alpha1", "Tenant");

/** The webhooks own it, so it goes as soon as they do. */
export const CREATOR_BINDING: ObjectAddress = {
  kind: { ...CLUSTER_ROLE_KIND, kind: "ClusterRoleBinding" },
  name: CREATOR,
};

const GUARD = ["ValidatingAdmissionPolicyBinding", "ValidatingAdmissionPolicy", "ValidatingWebhookConfiguration"].map(
  (kind): ObjectAddress => ({ kind: { ...CONFIGURATION_KINDS.validate, kind }, name: CREATOR }),
);

/** Takes back what Tenants granted, and lets the Tenants be deleted. Their namespaces stay as they are. */
export async function removeTenantRights(removal: Removal): Promise<void> {
  await removal.attempt(`remove ${CREATOR}`, async () => {
    await removal.delete(CREATOR_BINDING);
    for (const name of [CREATOR, OWNER]) await removal.delete({ kind: CLUSTER_ROLE_KIND, name });
  });
  for (const kind of ["RoleBinding", "ClusterRoleBinding", "ClusterRole"]) {
    await removal.attempt(`list the Tenants' ${kind}s`, async () => {
      const { items } = await removal.client.list({ ...CLUSTER_ROLE_KIND, kind }, { labelSelector: TENANT_LABEL });
      await removal.deleteEach(items.map(addressOf).filter(({ name }) => name.startsWith(BINDING_PREFIX)));
    });
  }
  await releaseAll(TENANT_KIND, (finalizer) => finalizer === TENANT_FINALIZER, removal);
}

/**
 * A request is authorized before its body is read, so an owner's patch of any Namespace can come until it times out.
 * `drain` waits for that.
 */
export async function removeTenantGuard(removal: Removal, drain: () => Promise<void>): Promise<void> {
  const exists = (address: ObjectAddress): Promise<boolean> =>
    removal.client.get(address).then(Boolean, (error: unknown) => {
      if (!isKubeError(error, "KindNotServed")) throw error;
      return false;
    });
  await removal.attempt(`remove the guard ${CREATOR}`, async () => {
    if (!(await Promise.all(GUARD.map(exists))).includes(true) || (await exists(CREATOR_BINDING))) return;
    await drain();
    // It may have been installed again meanwhile.
    if (!(await exists(CREATOR_BINDING))) for (const address of GUARD) await removal.delete(address);
  });
}

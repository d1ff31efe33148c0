import { addressOf, type ObjectAddress, toGroupVersionKind } from "@pratique/core";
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

const GUARD_KINDS = ["ValidatingAdmissionPolicyBinding", "ValidatingAdmissionPolicy", "ValidatingWebhookConfiguration"];

/** Takes back what Tenants granted, and lets the Tenants be deleted. Their namespaces stay as they are. */
export async function removeTenantRights(removal: Removal): Promise<void> {
  await removal.attempt(`remove ${CREATOR}`, async () => {
    // In this order, so that the right is never without its guard.
    await removal.delete(CREATOR_BINDING);
    for (const name of [CREATOR, OWNER]) await removal.delete({ kind: CLUSTER_ROLE_KIND, name });
    for (const kind of GUARD_KINDS)
      await removal.delete({ kind: { ...CONFIGURATION_KINDS.validate, kind }, name: CREATOR });
  });
  for (const kind of ["RoleBinding", "ClusterRoleBinding", "ClusterRole"]) {
    await removal.attempt(`list the Tenants' ${kind}s`, async () => {
      const { items } = await removal.client.list({ ...CLUSTER_ROLE_KIND, kind }, { labelSelector: TENANT_LABEL });
      await removal.deleteEach(items.map(addressOf).filter(({ name }) => name.startsWith(BINDING_PREFIX)));
    });
  }
  await releaseAll(TENANT_KIND, (finalizer) => finalizer === TENANT_FINALIZER, removal);
}

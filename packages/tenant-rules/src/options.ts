import type { KubeObject } from "@pratique/core";
import type { Subject } from "./subjects.js";

export interface TenantSettings {
  /** They own every Tenant, and may move namespaces between Tenants. Whoever may do everything in the cluster is one too. */
  administrators?: readonly Subject[];
  /** Beside the owners, those whose new namespaces must belong to a Tenant. */
  tenantUsers?: readonly Subject[];
  /** The username of Pratique's own account. By default the cluster is asked; offline, it is that of the ServiceAccount. */
  account?: string;
  /** The ClusterRoles that Tenants may name, beside `pratique-namespace-owner`. By default `admin`, `edit` and `view`. */
  bindableRoles?: readonly string[];
  /** Whether a new namespace's name must start with its Tenant's, where the Tenant does not say. */
  forceTenantPrefix?: boolean;
  /** RE2 expressions, not anchored. No Tenant can create a namespace in whose name one finds a match. */
  protectedNamespaces?: readonly string[];
  /** Whether owners may make a ServiceAccount an owner by a label, where the Tenant does not forbid it. */
  ownerPromotion?: boolean;
  /**
   * The resources that Tenants may keep in their namespaces, such as `secrets` or `roles.rbac.authorization.k8s.io`,
   * beside NetworkPolicies, LimitRanges and those that the given Tenants keep.
   */
  objectResources?: readonly string[];
  /**
   * After this long, a place is given back if its object has not appeared. It must be above the API server's
   * `--request-timeout`, which is 60. By default 70.
   */
  reservationSeconds?: number;
  /**
   * Whether Capsule's label makes a namespace a Tenant's too. It is for use offline: no webhook can select by either
   * of two labels, so the policies then match in every namespace.
   */
  readsCapsuleLabel?: boolean;
}

export interface TenantOptions extends TenantSettings {
  /** Tenants that hold beside those in the cluster, and in place of any of the same name. */
  tenants?: readonly KubeObject[];
  /** The same for TenantOwners. */
  tenantOwners?: readonly KubeObject[];
}

export const DEFAULT_BINDABLE_ROLES: readonly string[] = ["admin", "edit", "view"];
export const DEFAULT_RESERVATION_SECONDS = 70;

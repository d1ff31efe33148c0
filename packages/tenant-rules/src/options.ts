import type { KubeObject } from "@pratique/core";
import type { Subject } from "./subjects.js";

export interface TenantSettings {
  /** They own every Tenant, and may move namespaces between Tenants. By default the group `system:masters`. */
  administrators?: readonly Subject[];
  /** Beside the owners, those whose new namespaces must belong to a Tenant. */
  tenantUsers?: readonly Subject[];
  /** The username of Pratique's own account. By default the cluster is asked; offline, it is that of the ServiceAccount. */
  account?: string;
  /** The ClusterRoles that Tenants may name, beside `pratique-namespace-owner`. By default `admin`, `edit` and `view`. */
  bindableRoles?: readonly string[];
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
}

export const DEFAULT_BINDABLE_ROLES: readonly string[] = ["admin", "edit", "view"];
export const DEFAULT_RESERVATION_SECONDS = 70;

import type { AdmissionRequest, ClusterView, Context, MatchResources } from "@pratique/core";
import type { Membership } from "./admission/membership.js";
import type { RulesCache } from "./admission/request-rules.js";
import type { TenantConnection } from "./connection.js";
import type { Directory } from "./directory.js";

/** What the plugin shares among its policies. */
export interface PolicyContext {
  directory: Directory;
  /** Selects the Tenants' namespaces. */
  where: MatchResources;
  rules: RulesCache;
  viewOf: (context: Context) => ClusterView;
  membershipOf: (request: AdmissionRequest, context: Context) => Membership;
  /** Undefined offline, and until the plugin has started. */
  live: () => TenantConnection | undefined;
}

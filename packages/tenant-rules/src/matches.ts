import type { LabelSelector, Match, Operation, ResourceRule } from "@pratique/core";
import { GATEWAY_GROUP } from "./gateway-routes.js";
import { TENANT_KIND, TENANT_LABEL } from "./names.js";

const WRITES: Operation[] = ["CREATE", "UPDATE"];
export const HAS_TENANT: LabelSelector = { matchExpressions: [{ key: TENANT_LABEL, operator: "Exists" }] };

/** Every kind, whatever the Tenants of the moment say, so that no new rule has to wait for a webhook to change. */
export const ANY_OBJECT: ResourceRule = {
  apiGroups: ["*"],
  apiVersions: ["*"],
  resources: ["*"],
  operations: WRITES,
  scope: "Namespaced",
};

function coreRule(resources: string[], operations: Operation[]): ResourceRule {
  return { apiGroups: [""], apiVersions: ["v1"], resources, operations };
}

/** In every version, as `ANY_OBJECT` is, so that the checks of a request all run in one call. */
export function writesOf(resource: string, apiGroups = [""]): ResourceRule {
  return { ...ANY_OBJECT, apiGroups, resources: [resource] };
}

export const INGRESSES = writesOf("ingresses", ["networking.k8s.io", "extensions"]);
export const GATEWAY_ROUTES: ResourceRule = {
  ...writesOf("", [GATEWAY_GROUP]),
  resources: ["httproutes", "grpcroutes", "tlsroutes"],
};
export const HOSTNAME_HOLDERS = writesOf("*", [GATEWAY_GROUP, "route.openshift.io"]);
export const STATUSES = coreRule(["pods/status", "persistentvolumeclaims/status"], ["UPDATE"]);
export const POD_SUBRESOURCE = {
  ephemeralcontainers: coreRule(["pods/ephemeralcontainers"], ["UPDATE"]),
  resize: coreRule(["pods/resize"], ["UPDATE"]),
};

export interface Matches {
  mutate: Match;
  validate: Match;
}

/** Once there are tenant users, those without the label matter too: a new one of theirs must get it. */
export function namespaceMatches(hasTenantUsers: boolean): Matches {
  const which = hasTenantUsers ? {} : { objectSelector: HAS_TENANT };
  const own = coreRule(["namespaces"], WRITES);
  return {
    mutate: { ...which, resourceRules: [own] },
    validate: { ...which, resourceRules: [own, coreRule(["namespaces/status", "namespaces/finalize"], ["UPDATE"])] },
  };
}

export const TENANT_MATCH: Match = {
  resourceRules: [
    {
      apiGroups: [TENANT_KIND.group],
      apiVersions: [TENANT_KIND.version],
      resources: ["tenants"],
      operations: WRITES,
      scope: "Cluster",
    },
  ],
};

import type { LabelSelector, Match, Operation, ResourceRule } from "@pratique/core";
import { TENANT_KIND, TENANT_LABEL } from "./names.js";

const WRITES: Operation[] = ["CREATE", "UPDATE"];
const HAS_TENANT: LabelSelector = { matchExpressions: [{ key: TENANT_LABEL, operator: "Exists" }] };

const ANY_OBJECT: ResourceRule = {
  apiGroups: ["*"],
  apiVersions: ["*"],
  resources: ["*"],
  operations: WRITES,
  scope: "Namespaced",
};

function coreRule(resources: string[], operations: Operation[]): ResourceRule {
  return { apiGroups: [""], apiVersions: ["v1"], resources, operations };
}

export interface Matches {
  mutate: Match;
  validate: Match;
}

/** Every kind, whatever the Tenants of the moment say, so that no new rule has to wait for a webhook to change. */
export function objectMatches(selectsByLabel: boolean): Matches {
  const where = selectsByLabel ? { namespaceSelector: HAS_TENANT } : {};
  const subresources = ["pods/ephemeralcontainers", "pods/resize", "pods/status", "persistentvolumeclaims/status"];
  return {
    mutate: { ...where, resourceRules: [ANY_OBJECT] },
    validate: { ...where, resourceRules: [ANY_OBJECT, coreRule(subresources, ["UPDATE"])] },
  };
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

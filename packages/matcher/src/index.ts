export { convertAutoscaler } from "./conversion/autoscalers.js";
export { convertEvent } from "./conversion/events.js";
export { convertingMutator, convertingValidator } from "./conversion/policies.js";
export { describeMatch } from "./description.js";
export { compileFilters } from "./filters.js";
export { NODE_LEASE_NAMESPACE, REVIEW_GROUPS } from "./never-sent.js";
export {
  concernsResource,
  explainMismatch,
  PolicyIndex,
  type PolicyIndexOptions,
  type Selected,
  type PolicySelection,
} from "./policy-index.js";
export { RELABELING_GROUPS } from "./relabeling.js";
export { namespaceOf } from "./route.js";
export { matchedResource } from "./rules.js";
export { compileSelector, type SelectorTest } from "./selector.js";
export { refuseUnreachablePolicies } from "./unreachable-policies.js";
export { AS_SENT } from "./versions.js";
export {
  deriveVersionedScopes,
  deriveWebhookScopes,
  joinVersionedScopes,
  type WebhookScope,
} from "./webhook-scopes.js";
export { deriveWorkloadScopes, podMatchesOf } from "./workload-scopes.js";

export type { Mismatch } from "./conditions.js";
export { compileFilters } from "./filters.js";
export { concernsResource, explainMismatch, PolicyIndex, type Selected, type PolicySelection } from "./policy-index.js";
export { namespaceOf } from "./route.js";
export { matchedResource } from "./rules.js";
export { compileSelector, type SelectorTest } from "./selector.js";
export { deriveWebhookScopes, type WebhookScope } from "./webhook-scopes.js";

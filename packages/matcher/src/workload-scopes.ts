import { builtInResources, type Match, type Plugin, WORKLOADS } from "@pratique/core";
import { claimsOf } from "./claims.js";
import { selectorOf, widen } from "./label-bounds.js";
import { concernsResource } from "./policy-index.js";
import { deriveWebhookScopes, type WebhookScope } from "./webhook-scopes.js";

/** The matches of the policies that the creation of a Pod can concern. */
export function podMatchesOf(plugins: readonly Plugin[]): Match[] {
  const pods = builtInResources.filter(({ kind }) => kind === "Pod");
  return plugins
    .flatMap(({ mutators = [], validators = [] }) => [...mutators, ...validators].map(({ match }) => match))
    .filter((match) => pods.some((resource) => concernsResource(match, "CREATE", resource, pods)));
}

/**
 * The webhook that gets the workloads whose Pods one of these matches could concern; none, if there is no match. A
 * workload need not have its Pods' labels, so only namespaces narrow it.
 */
export function deriveWorkloadScopes(podMatches: readonly Match[]): WebhookScope[] {
  const claims = podMatches.flatMap((match) => claimsOf(match, builtInResources));
  if (claims.length === 0) return [];
  const resourceRules = WORKLOADS.filter(({ kind }) => kind !== "Pod").map(({ group, version, resource }) => ({
    apiGroups: [group],
    apiVersions: [version],
    resources: [resource],
    operations: ["CREATE", "UPDATE"] as const,
  }));
  const namespaceSelector = selectorOf(widen(claims.map(({ namespaceLabels }) => namespaceLabels)));
  return deriveWebhookScopes([{ resourceRules, namespaceSelector }]);
}

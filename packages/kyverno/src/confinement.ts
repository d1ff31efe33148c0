import type { ApiResource, ClusterNeed, Match, MatchResources } from "@pratique/core";

/*
 * Whoever may write a namespaced policy borrows Pratique's rights, so all that it matches, reads and writes passes here.
 * `own` is the policy's namespace, and undefined for a policy that is cluster-scoped.
 */

/** Why the policy may not read or write objects of this resource in this namespace. Undefined if it may. */
export function confinementFault(
  own: string | undefined,
  { resource, namespaced }: Pick<ApiResource, "resource" | "namespaced">,
  namespace: string | undefined,
): string | undefined {
  if (own === undefined || (namespaced && namespace === own)) return undefined;
  const where = !namespaced ? "which are cluster-scoped" : namespace ? `in ${namespace}` : "in all namespaces";
  return `a policy in the namespace ${own} cannot reach ${resource} ${where}`;
}

/** The rules' scope keeps out the Namespace itself, which a filter counts as being in itself. */
export function confineMatch<M extends MatchResources>(own: string | undefined, match: M): M & Pick<Match, "filters"> {
  if (own === undefined) return match;
  const resourceRules = (match.resourceRules ?? []).map((rule) => ({ ...rule, scope: "Namespaced" as const }));
  return { ...match, resourceRules, filters: { namespaces: [own] } };
}

/** For the `verbs` of a need, which a Role then grants. */
export function confineNeed(own: string | undefined, need: ClusterNeed): ClusterNeed {
  return own === undefined ? need : { ...need, namespaces: [own] };
}

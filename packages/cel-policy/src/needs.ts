import {
  builtInResources,
  type ClusterNeed,
  type GroupVersionKind,
  type LabelSelector,
  NAMESPACE_KIND,
  ResourceCatalog,
  resourcesDefinedBy,
  SUBJECT_ACCESS_REVIEW_KIND,
} from "@pratique/core";
import type { BindingOptions } from "./admission/binding-options.js";
import { DEFINITION_KIND, type Definitions } from "./admission/definitions.js";
import { paramIndexFor } from "./admission/param-index.js";
import type { CelPolicy } from "./model.js";

/** What a policy reads of the cluster under its bindings. */
export function needsOf(
  policy: CelPolicy,
  allBindingOptions: readonly BindingOptions[],
  definitions: Definitions,
): ClusterNeed[] {
  const { paramKind, reads, constraints } = policy;
  const needs: ClusterNeed[] = [];
  if (paramKind && allBindingOptions.some(({ paramRef }) => paramRef)) {
    const indexes = allBindingOptions.flatMap(({ paramRef }) =>
      paramRef && !paramRef.name ? paramIndexFor(paramKind, paramRef.selector).index : [],
    );
    const need = { kind: paramKind, resource: knownPlural(paramKind, definitions), cached: true };
    needs.push(indexes.length > 0 ? { ...need, indexes: [...new Set(indexes)] } : need);
  }
  const selectors = [constraints, ...allBindingOptions.map(({ resources }) => resources)].map(
    (one) => one?.namespaceSelector,
  );
  if (reads.has("namespaceObject") || selectors.some(selectsSome)) needs.push({ kind: NAMESPACE_KIND, cached: true });
  if (reads.has("authorizer")) needs.push({ kind: SUBJECT_ACCESS_REVIEW_KIND, verbs: ["create"] });

  // Every mutation of a custom resource takes its schema. A validation asks only how to convert one, which is rare.
  const undefinedRules = (constraints.resourceRules ?? []).filter(({ apiGroups, resources }) =>
    apiGroups.some((group) =>
      resources.some((resource) => definitions.isInCluster(group, resource.replace(/\/.*/, ""))),
    ),
  );
  if ("mutations" in policy) {
    if (undefinedRules.length > 0) needs.push({ kind: DEFINITION_KIND, cached: true });
  } else if (undefinedRules.some(({ apiVersions }) => !apiVersions.includes("*"))) {
    needs.push({ kind: DEFINITION_KIND, verbs: ["get"] });
  }
  return needs;
}

/** The plural of a kind that is built in, or defined among the policies. */
function knownPlural(kind: GroupVersionKind, definitions: Definitions): string | undefined {
  const catalog = new ResourceCatalog([...builtInResources, ...definitions.given.flatMap(resourcesDefinedBy)]);
  return catalog.resourceOf(kind)?.resource;
}

function selectsSome({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): boolean {
  return Object.keys(matchLabels).length + matchExpressions.length > 0;
}

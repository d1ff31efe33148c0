import {
  type ApiResource,
  builtInResources,
  type ClusterView,
  type KubeClient,
  type MatchResources,
} from "@pratique/core";
import { namedByRules } from "./needs.js";

/** The resources that the rules name, each in one version. A namespaced policy gets none that is cluster-scoped. */
function choose(served: readonly ApiResource[], constraints: MatchResources, namespace?: string): ApiResource[] {
  const has = (list: readonly string[], value: string): boolean => list.includes("*") || list.includes(value);
  const chosen = new Map<string, ApiResource>();
  for (const isExact of constraints.matchPolicy === "Exact" ? [true] : [true, false]) {
    for (const resource of served) {
      const key = `${resource.group}/${resource.resource}`;
      const isNamed = constraints.resourceRules?.some(
        ({ apiGroups, apiVersions, resources }) =>
          has(apiGroups, resource.group) &&
          (!isExact || has(apiVersions, resource.version)) &&
          has(
            resources.map((one) => one.replace(/\/.*/, "")),
            resource.resource,
          ),
      );
      const isReachable =
        resource.verbs?.includes("list") !== false && (namespace === undefined || resource.namespaced);
      if (isNamed && isReachable && !chosen.has(key)) chosen.set(key, resource);
    }
  }
  return [...chosen.values()];
}

/** From the API server's discovery. */
export async function servedResources(
  client: KubeClient,
  constraints: MatchResources,
  namespace?: string,
): Promise<ApiResource[]> {
  const named = new Set(constraints.resourceRules?.flatMap(({ apiGroups }) => apiGroups));
  const served: ApiResource[] = [];
  for (const group of named.has("*") ? await client.groups() : named) {
    // One aggregated API that is down must not stop a policy for every group.
    served.push(
      ...(await client
        .resourcesIn(group)
        .catch((error: unknown) => (named.has("*") ? [] : Promise.reject(error as Error)))),
    );
  }
  return choose(served, constraints, namespace);
}

/** From what a view knows. A wildcard stands for the built-in kinds alone. */
export function knownResources(cluster: ClusterView, constraints: MatchResources, namespace?: string): ApiResource[] {
  const named = namedByRules(constraints).flatMap(({ kind, resource = "" }) =>
    cluster.equivalentsOf({ ...kind, resource }),
  );
  return choose([...builtInResources, ...named], constraints, namespace);
}

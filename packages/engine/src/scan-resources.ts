import {
  type ApiResource,
  builtInResources,
  type ClusterView,
  isKubeError,
  kindKey,
  type KubeClient,
  messageOf,
  type Plugin,
  type Policy,
  type ResourceRule,
  type WorkloadMode,
  WORKLOADS,
} from "@pratique/core";
import { concernsResource, podMatchesOf } from "@pratique/matcher";

export interface ResourcesToScan {
  resources: ApiResource[];
  /** The API groups that a policy may concern and that could not be discovered, each with the reason. */
  unreadGroups: Map<string, string>;
}

/** The stored resources whose creation some policy concerns, or that of their Pods, each in one version. */
export async function resourcesToScan(
  client: Pick<KubeClient, "groups" | "resourcesIn">,
  cluster: ClusterView,
  plugins: readonly Plugin[],
  workloads?: WorkloadMode,
  isReadFor: (plugin: Plugin, resource: ApiResource) => boolean = () => true,
): Promise<ResourcesToScan> {
  const podOwners = workloads !== "off" && podMatchesOf(plugins).length > 0 ? WORKLOADS.map(kindKey) : [];
  const policiesFor = (resource: ApiResource): Policy[] =>
    plugins
      .filter((plugin) => isReadFor(plugin, resource))
      .flatMap(({ mutators = [], validators = [] }) => [...mutators, ...validators]);
  const found: ResourcesToScan = { resources: [], unreadGroups: new Map() };
  const seen = new Set<string>();
  for (const group of await client.groups()) {
    try {
      for (const resource of chooseVersions(await client.resourcesIn(group), cluster, policiesFor, podOwners)) {
        // Events are served by two groups.
        const names = [resource, ...cluster.equivalentsOf(resource)].map((one) => `${one.group}/${one.resource}`);
        if (names.some((name) => seen.has(name))) continue;
        for (const name of names) seen.add(name);
        found.resources.push(resource);
      }
    } catch (error) {
      if (!isKubeError(error)) throw error;
      if (mayConcern(plugins, group)) found.unreadGroups.set(group, messageOf(error));
    }
  }
  return found;
}

/** An aggregated API that is down is no gap in the scan of policies that are for other groups. */
function mayConcern(plugins: readonly Plugin[], group: string): boolean {
  // Workloads and the two groups of Events are judged for policies that name another group.
  if (builtInResources.some((resource) => resource.group === group)) return true;
  const covers = (rules: readonly ResourceRule[] | undefined): boolean =>
    !rules?.length || rules.some(({ apiGroups }) => apiGroups.includes(group) || apiGroups.includes("*"));
  return plugins
    .flatMap(({ mutators = [], validators = [] }) => [...mutators, ...validators])
    .some(
      ({ match }) =>
        covers(match.resourceRules) &&
        covers(match.narrowedBy?.resourceRules) &&
        (match.kindRule?.group ?? group) === group,
    );
}

/** The versions that some policy concerns: first those that one names, which then need no conversion. */
function chooseVersions(
  resources: ApiResource[],
  cluster: ClusterView,
  policiesFor: (resource: ApiResource) => Policy[],
  podOwners: string[],
): ApiResource[] {
  const stored = resources.filter(({ verbs = [] }) => verbs.includes("create") && verbs.includes("list"));
  const concerned = (equivalents: (resource: ApiResource) => readonly ApiResource[]): ApiResource[] =>
    stored.filter((resource) =>
      policiesFor(resource).some(({ match }) => concernsResource(match, "CREATE", resource, equivalents(resource))),
    );
  return [
    ...concerned(() => []),
    ...concerned((resource) => cluster.equivalentsOf(resource)),
    ...stored.filter((resource) => podOwners.includes(kindKey(resource))),
  ];
}

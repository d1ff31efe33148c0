import {
  builtInResources,
  type ClusterNeed,
  type Host,
  type KubeClient,
  type KubeObject,
  type Match,
  NAMESPACE_KIND,
  type Plugin,
  POD_OWNERS,
} from "@pratique/core";
import { concernsResource } from "@pratique/matcher";
import { ensureDefinition } from "./definitions.js";
import type { LiveCluster } from "./live-cluster.js";
import { retryUntilDone } from "./retry.js";

const PODS = builtInResources.filter(({ group, kind }) => group === "" && kind === "Pod");

/** What plugins say that they need, the Namespaces that their selectors read, and the owners of Pods that they relabel. */
export function needsOf(plugins: readonly Plugin[]): ClusterNeed[] {
  const readsNamespaces = matchesOf(plugins).some(
    ({ namespaceSelector: selector }) =>
      Object.keys(selector?.matchLabels ?? {}).length > 0 || selector?.matchExpressions?.length,
  );
  const mutatesPods = plugins
    .flatMap(({ mutators = [] }) => mutators)
    .some(({ match }) => PODS.some((pods) => concernsResource(match, "CREATE", pods, PODS)));
  return [
    ...plugins.flatMap(({ needs = [] }) => needs),
    ...(readsNamespaces ? [{ kind: NAMESPACE_KIND, cached: true }] : []),
    ...(mutatesPods ? POD_OWNERS.map((kind) => ({ kind, verbs: ["get"] })) : []),
  ];
}

/**
 * A plugin to load beside the given ones. It installs their definitions and fills the view's caches, and is ready when
 * that is done, or the API server has refused.
 */
export function provisionFor(plugins: readonly Plugin[], view: LiveCluster): Plugin {
  const provision = async (host: Host): Promise<void> => {
    const installs = new Map<KubeObject, Promise<void>>();
    await Promise.all(
      needsOf(plugins).map(async (need) => {
        const { definition } = need;
        if (definition && host.connection) {
          if (!installs.has(definition)) installs.set(definition, install(host.connection.client, definition, host));
          await installs.get(definition);
        }
        await view.cache([need], host.signal);
      }),
    );
    await view.discover(customGroupsOf(plugins));
  };
  return { name: "pratique/caches", everyMode: true, prepare: provision };
}

function install(client: KubeClient, definition: KubeObject, host: Host): Promise<void> {
  return new Promise((resolve) => {
    const attempt = (): Promise<void> => ensureDefinition(client, definition, host);
    void retryUntilDone(`install ${definition.metadata?.name ?? ""}`, attempt, { ...host, onRefusal: resolve }).then(
      resolve,
    );
  });
}

function matchesOf(plugins: readonly Plugin[]): Match[] {
  return plugins
    .flatMap(({ mutators = [], validators = [] }) => [...mutators, ...validators])
    .flatMap(({ match }) => (match.narrowedBy ? [match, match.narrowedBy] : [match]));
}

function customGroupsOf(plugins: readonly Plugin[]): string[] {
  return matchesOf(plugins)
    .flatMap(({ resourceRules = [], excludeResourceRules = [], kindRule }) => [
      ...[...resourceRules, ...excludeResourceRules].flatMap(({ apiGroups }) => apiGroups),
      // Only discovery tells whose subresource a request is for.
      ...(kindRule?.group && !kindRule.resource && kindRule.subresources?.some(Boolean) ? [kindRule.group] : []),
    ])
    .filter((group) => group !== "*" && !builtInResources.some((resource) => resource.group === group));
}

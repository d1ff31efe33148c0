import {
  type ClusterIndex,
  type ClusterView,
  type Connection,
  type GroupVersionKind,
  type Host,
  isPromise,
  type MaybePromise,
  onAbort,
} from "@pratique/core";
import { LiveCluster } from "@pratique/watch-queue";
import { GATEWAY_GROUP, ROUTE_KINDS } from "./gateway-routes.js";
import { routeKeysOf, routesOf } from "./routes.js";

const VERSIONS = ["v1", "v1beta1", "v1alpha3", "v1alpha2"];
const DISCOVERY_MS = 30_000;

const keys: ClusterIndex["keys"] = (object) => [...new Set(routesOf(object).flatMap(routeKeysOf))];

export const indexByRoute = (kind: GroupVersionKind): ClusterIndex => ({ kind, keys });

/** A view that caches the kinds of Gateway API routes once they are asked for, in the versions that are served. */
export class RouteCachingCluster extends LiveCluster {
  readonly #held = new Map<string, { index: ClusterIndex; life: AbortController }>();
  #discovery: Promise<void> | undefined;
  #discoveredAt = -Infinity;

  constructor(private readonly options: Host & Connection) {
    super(options);
  }

  /** `requested` is known to be served, though it may not have been a moment ago. */
  async routeIndexes(requested?: string): Promise<ClusterIndex[]> {
    const isNew = requested !== undefined && ROUTE_KINDS.includes(requested) && !this.#held.has(requested);
    if (isNew || this.options.clock.now() - this.#discoveredAt > DISCOVERY_MS)
      await (this.#discovery ??= this.#discoverRoutes().finally(() => (this.#discovery = undefined)));
    return [...this.#held.values()].map(({ index }) => index);
  }

  async #discoverRoutes(): Promise<void> {
    const { client, clock, signal } = this.options;
    const served = await client.resourcesIn(GATEWAY_GROUP, { signal });
    this.#discoveredAt = clock.now();
    for (const kind of ROUTE_KINDS) {
      const version = VERSIONS.find((one) => served.some((other) => other.kind === kind && other.version === one));
      const held = this.#held.get(kind);
      if (held?.index.kind.version === version) continue;
      held?.life.abort();
      this.#held.delete(kind);
      if (version === undefined) continue;
      const [index, life] = [indexByRoute({ group: GATEWAY_GROUP, version, kind }), new AbortController()];
      onAbort(
        life.signal,
        onAbort(signal, () => life.abort()),
      );
      this.#held.set(kind, { index, life });
      // It rejects only when it is no longer wanted. Until it is filled, lookups ask the API server.
      this.cache([{ kind: index.kind, indexes: [index] }], life.signal).catch(() => undefined);
    }
  }
}

const ofView = new WeakMap<ClusterView, MaybePromise<ClusterIndex[]>>();

/** An index for each kind of Gateway API route that a view may have. */
export function routeIndexesIn(cluster: ClusterView, requested?: string): MaybePromise<ClusterIndex[]> {
  if (cluster instanceof RouteCachingCluster) return cluster.routeIndexes(requested);
  // Files need no CRD, and their objects are found under any version.
  const find = async (kind: string): Promise<ClusterIndex> => {
    for (const version of VERSIONS) {
      const candidate = { group: GATEWAY_GROUP, version, kind };
      if (await cluster.resourceOf(candidate)) return indexByRoute(candidate);
    }
    return indexByRoute({ group: GATEWAY_GROUP, version: "v1", kind });
  };
  const indexes = ofView.get(cluster) ?? Promise.all(ROUTE_KINDS.map(find));
  ofView.set(cluster, indexes);
  if (isPromise(indexes))
    indexes.then(
      (found) => ofView.set(cluster, found),
      () => ofView.delete(cluster),
    );
  return indexes;
}

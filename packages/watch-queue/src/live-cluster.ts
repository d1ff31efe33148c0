import {
  type AccessAttributes,
  type AccessDecision,
  type ApiResource,
  apiVersionOf,
  type ClusterIndex,
  type ClusterNeed,
  type ClusterView,
  type Connection,
  freezeJson,
  type GroupVersionKind,
  type GroupVersionResource,
  type Informer,
  isKubeError,
  kindKey,
  KubeError,
  type KubeObject,
  type MaybePromise,
  messageOf,
  onAbort,
  type RequestOptions,
  ResourceCatalog,
  SUBJECT_ACCESS_REVIEW_KIND,
} from "@pratique/core";
import { type Dependencies, dependenciesOf } from "./dependencies.js";

export interface LiveClusterOptions extends Connection, Dependencies {}

interface AccessReview {
  status?: { allowed?: boolean; reason?: string; evaluationError?: string };
}

/** No admission call lasts longer, so no one would be waiting for a later answer. */
const DIRECT_READ = { timeoutMs: 10_000 };
/** It still asks, since a call from the API server may be the first sign that an outage is over. */
const DIRECT_READ_WHILE_DISCONNECTED = { timeoutMs: 1000 };
const GROUP_KNOWN_MS = 60_000;

/** The `ClusterView` of a real cluster. What a fresh cache holds is answered at once; all else is asked of the API server. */
export class LiveCluster implements ClusterView {
  readonly #connection: Connection;
  readonly #dependencies: Required<Dependencies>;
  readonly #catalog = new ResourceCatalog();
  readonly #groupsReadAt = new Map<string, number>();
  /** Every hold on a kind's informer. They all lead to the same cache. */
  readonly #held = new Map<string, Informer[]>();
  /** The caches that hold only part of a kind, and so serve only one index. */
  readonly #partial = new Map<ClusterIndex, Informer>();
  /** The lists under way that stand in for a stale cache. */
  readonly #listing = new Map<string, Promise<readonly KubeObject[]>>();

  constructor(options: LiveClusterOptions) {
    this.#connection = options;
    this.#dependencies = dependenciesOf(options);
  }

  /**
   * Caches what the needs call for until `signal` aborts. Resolves once each cache is filled, or the API server has
   * refused to list its kind: reads of that kind then fail, and it is tried again for ever. Waits out an outage.
   */
  async cache(needs: readonly ClusterNeed[], signal: AbortSignal): Promise<void> {
    const holds = needs
      .filter(({ cached, indexes }) => cached ?? indexes?.length)
      .map(({ kind, indexes = [] }) => {
        const informer = this.#connection.informers.hold(kind, signal);
        const key = kindKey(kind);
        this.#held.set(key, [...(this.#held.get(key) ?? []), informer]);
        onAbort(signal, () => this.#held.set(key, this.#held.get(key)?.filter((other) => other !== informer) ?? []));
        for (const index of indexes) informer.lookup(index, "");
        return informer.settled();
      });
    await Promise.all(holds);
  }

  /** Like `cache`, for an index that gives keys only to the objects that `labelSelector` selects. It holds no others. */
  cacheIndex(index: ClusterIndex, labelSelector: string, signal: AbortSignal): Promise<void> {
    const informer = this.#connection.informers.hold(index.kind, signal, { labelSelector });
    this.#partial.set(index, informer);
    onAbort(signal, () => this.#partial.get(index) === informer && this.#partial.delete(index));
    informer.lookup(index, "");
    return informer.settled();
  }

  /** Learns these groups' resources now, so that `equivalentsOf` knows them from the first request on. */
  async discover(groups: Iterable<string>): Promise<void> {
    await Promise.all([...new Set(groups)].map((group) => this.#readGroup(group)));
  }

  get(kind: GroupVersionKind, name: string, namespace?: string): MaybePromise<KubeObject | undefined> {
    return this.#freshCache(kind)?.get(name, namespace) ?? this.#getDirectly(kind, name, namespace);
  }

  list(kind: GroupVersionKind, namespace?: string): MaybePromise<readonly KubeObject[]> {
    return this.#freshCache(kind)?.list(namespace) ?? this.#listDirectly(kind, namespace);
  }

  lookup(index: ClusterIndex, key: string): MaybePromise<readonly KubeObject[]> {
    const partial = this.#partial.get(index);
    return (
      (partial?.isFresh ? partial : this.#freshCache(index.kind))?.lookup(index, key) ??
      this.#listDirectly(index.kind).then((objects) => objects.filter((object) => index.keys(object).includes(key)))
    );
  }

  resourceOf(kind: GroupVersionKind): MaybePromise<ApiResource | undefined> {
    return (
      this.#catalog.resourceOf(kind) ??
      this.#connection.client.resourceOf(kind, this.#directRead).then((resource) => {
        if (resource) this.#catalog.add(resource);
        return resource;
      })
    );
  }

  async resourceNamed({ group, version, resource }: GroupVersionResource): Promise<ApiResource | undefined> {
    const served = await this.#connection.client.resourcesIn(group, this.#directRead);
    for (const one of served) this.#catalog.add(one);
    return served.find((one) => one.version === version && one.resource === resource);
  }

  equivalentsOf(resource: GroupVersionResource): readonly ApiResource[] {
    const known = this.#catalog.equivalentsOf(resource);
    if (!known.some(({ version }) => version === resource.version)) void this.#readGroup(resource.group);
    return known;
  }

  async authorize({ user: { username, uid, groups, extra }, ...question }: AccessAttributes): Promise<AccessDecision> {
    const review = {
      apiVersion: apiVersionOf(SUBJECT_ACCESS_REVIEW_KIND),
      kind: SUBJECT_ACCESS_REVIEW_KIND.kind,
      spec: { user: username, uid, groups, extra, ...question },
    };
    try {
      const { status = {} } = await this.#connection.client.create<AccessReview>(review, this.#directRead);
      const decision = { allowed: status.allowed === true, reason: status.reason ?? "" };
      return status.evaluationError ? { ...decision, error: status.evaluationError } : decision;
    } catch (error) {
      return { allowed: false, reason: "", error: messageOf(error) };
    }
  }

  get #directRead(): RequestOptions {
    return this.#connection.informers.isConnected === false ? DIRECT_READ_WHILE_DISCONNECTED : DIRECT_READ;
  }

  #informerOf(kind: GroupVersionKind): Informer | undefined {
    return this.#held.get(kindKey(kind))?.[0];
  }

  #freshCache(kind: GroupVersionKind): Informer | undefined {
    const informer = this.#informerOf(kind);
    return informer?.isFresh ? informer : undefined;
  }

  async #getDirectly(kind: GroupVersionKind, name: string, namespace?: string): Promise<KubeObject | undefined> {
    const { client } = this.#connection;
    return freezeJson(await this.#readDirectly(kind, client.get({ kind, name, namespace }, this.#directRead)));
  }

  #listDirectly(kind: GroupVersionKind, namespace?: string): Promise<readonly KubeObject[]> {
    const list = async (): Promise<readonly KubeObject[]> => {
      const listing = this.#connection.client.list(kind, { namespace, ...this.#directRead });
      return freezeJson((await this.#readDirectly(kind, listing))?.items ?? []);
    };
    if (!this.#informerOf(kind)) return list();
    // Requests share one list, or a stale cache would turn each of them into a list of the whole kind.
    const key = JSON.stringify([kindKey(kind), namespace]);
    const listing = this.#listing.get(key) ?? list().finally(() => this.#listing.delete(key));
    this.#listing.set(key, listing);
    return listing;
  }

  /** A kind that the cluster does not have has no objects, as offline. */
  async #readDirectly<T>(kind: GroupVersionKind, reading: Promise<T>): Promise<T | undefined> {
    this.#countDirectRead(kind);
    try {
      return await reading;
    } catch (error) {
      if (isKubeError(error, "KindNotServed") && !(await this.#mayHaveObjects(kind))) return undefined;
      const informer = this.#informerOf(kind);
      if (!isKubeError(error) || !informer?.isFilled || informer.isFresh) throw error;
      const { code, reason, status } = error;
      const message = `the cache of ${kindKey(kind)} is out of date, and a direct read failed: ${error.message}`;
      throw new KubeError(message, { code, reason, status, cause: error });
    }
  }

  /** Objects outlive the version that they were served in. The cache is no guide: it may have missed their CRD's deletion. */
  async #mayHaveObjects(kind: GroupVersionKind): Promise<boolean> {
    const served = await this.#connection.client.resourcesIn(kind.group, this.#directRead);
    return served.some((resource) => resource.kind === kind.kind);
  }

  #countDirectRead(kind: GroupVersionKind): void {
    this.#dependencies.metrics
      .counter({
        name: "cache_misses_total",
        help: "Reads during admission that went to the API server",
        labelNames: ["kind"],
      })
      .add(1, { kind: kindKey(kind) });
  }

  async #readGroup(group: string): Promise<void> {
    const { clock, log } = this.#dependencies;
    if (clock.now() - (this.#groupsReadAt.get(group) ?? -Infinity) < GROUP_KNOWN_MS) return;
    this.#groupsReadAt.set(group, clock.now());
    try {
      for (const resource of await this.#connection.client.resourcesIn(group, DIRECT_READ)) this.#catalog.add(resource);
    } catch (error) {
      log.warn({ group, reason: messageOf(error) }, "could not discover an API group");
    }
  }
}

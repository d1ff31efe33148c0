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
  type KubeObject,
  type MaybePromise,
  messageOf,
  onAbort,
  ResourceCatalog,
  SUBJECT_ACCESS_REVIEW_KIND,
} from "@pratique/core";
import { type Instruments, instrumentsOf } from "./instruments.js";

export interface LiveClusterOptions extends Connection, Instruments {}

interface AccessReview {
  status?: { allowed?: boolean; reason?: string; evaluationError?: string };
}

/** No admission call lasts longer, so no one would be waiting for a later answer. */
const DIRECT_READ = { timeoutMs: 10_000 };
const GROUP_KNOWN_MS = 60_000;

/** The `ClusterView` of a real cluster. What is cached is answered at once; all else is asked of the API server. */
export class LiveCluster implements ClusterView {
  readonly #connection: Connection;
  readonly #instruments: Required<Instruments>;
  readonly #catalog = new ResourceCatalog();
  readonly #groupsReadAt = new Map<string, number>();
  /** Every hold on a kind's informer. They all lead to the same cache. */
  readonly #held = new Map<string, Informer[]>();

  constructor(options: LiveClusterOptions) {
    this.#connection = options;
    this.#instruments = instrumentsOf(options);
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

  /** Learns these groups' resources now, so that `equivalentsOf` knows them from the first request on. */
  async discover(groups: Iterable<string>): Promise<void> {
    await Promise.all([...new Set(groups)].map((group) => this.#readGroup(group)));
  }

  get(kind: GroupVersionKind, name: string, namespace?: string): MaybePromise<KubeObject | undefined> {
    return this.#filledCache(kind)?.get(name, namespace) ?? this.#getDirectly(kind, name, namespace);
  }

  list(kind: GroupVersionKind, namespace?: string): MaybePromise<readonly KubeObject[]> {
    return this.#filledCache(kind)?.list(namespace) ?? this.#listDirectly(kind, namespace);
  }

  lookup(index: ClusterIndex, key: string): MaybePromise<readonly KubeObject[]> {
    return (
      this.#filledCache(index.kind)?.lookup(index, key) ??
      this.#listDirectly(index.kind).then((objects) => objects.filter((object) => index.keys(object).includes(key)))
    );
  }

  resourceOf(kind: GroupVersionKind): MaybePromise<ApiResource | undefined> {
    return (
      this.#catalog.resourceOf(kind) ??
      this.#connection.client.resourceOf(kind, DIRECT_READ).then((resource) => {
        if (resource) this.#catalog.add(resource);
        return resource;
      })
    );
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
      const { status = {} } = await this.#connection.client.create<AccessReview>(review, DIRECT_READ);
      const decision = { allowed: status.allowed === true, reason: status.reason ?? "" };
      return status.evaluationError ? { ...decision, error: status.evaluationError } : decision;
    } catch (error) {
      return { allowed: false, reason: "", error: messageOf(error) };
    }
  }

  #filledCache(kind: GroupVersionKind): Informer | undefined {
    const informer = this.#held.get(kindKey(kind))?.[0];
    return informer?.isFilled ? informer : undefined;
  }

  async #getDirectly(kind: GroupVersionKind, name: string, namespace?: string): Promise<KubeObject | undefined> {
    this.#countDirectRead(kind);
    return freezeJson(await this.#connection.client.get({ kind, name, namespace }, DIRECT_READ).catch(unlessNotServed));
  }

  async #listDirectly(kind: GroupVersionKind, namespace?: string): Promise<readonly KubeObject[]> {
    this.#countDirectRead(kind);
    const list = await this.#connection.client.list(kind, { namespace, ...DIRECT_READ }).catch(unlessNotServed);
    return freezeJson(list?.items ?? []);
  }

  #countDirectRead(kind: GroupVersionKind): void {
    this.#instruments.metrics
      .counter({
        name: "cache_misses_total",
        help: "Reads during admission that went to the API server",
        labelNames: ["kind"],
      })
      .add(1, { kind: kindKey(kind) });
  }

  async #readGroup(group: string): Promise<void> {
    const { clock, log } = this.#instruments;
    if (clock.now() - (this.#groupsReadAt.get(group) ?? -Infinity) < GROUP_KNOWN_MS) return;
    this.#groupsReadAt.set(group, clock.now());
    try {
      for (const resource of await this.#connection.client.resourcesIn(group, DIRECT_READ)) this.#catalog.add(resource);
    } catch (error) {
      log.warn({ group, reason: messageOf(error) }, "could not discover an API group");
    }
  }
}

/** A kind that is not served has no objects, as offline. */
function unlessNotServed(error: unknown): undefined {
  if (!isKubeError(error, "KindNotServed")) throw error;
}

import {
  addTo,
  type Amounts,
  type GroupVersionKind,
  type KubeObject,
  type MemoryCluster,
  NAMESPACE_KIND,
  NO_AMOUNTS,
  type Quantity,
  subtractFrom,
} from "@pratique/core";

export interface UsageCounterOptions {
  cluster: MemoryCluster;
  kind: GroupVersionKind;
  /** Whether the objects in a Namespace count. */
  counts: (namespace: KubeObject) => boolean;
  usageOf: (object: KubeObject, now: number) => Amounts;
}

/** The usage of one kind across namespaces. It follows the cluster's changes, so a batch of manifests takes linear time. */
export class UsageCounter {
  readonly #total = new Map<string, Quantity>();
  readonly #namespaces = new Set<string>();
  readonly #lasting = new Map<string, Amounts>();
  /** What these use depends on the time. */
  readonly #terminating = new Map<string, KubeObject>();
  #revision = 0;

  constructor(private readonly options: UsageCounterOptions) {}

  usedAt(now: number): Amounts {
    const { cluster, kind, counts, usageOf } = this.options;
    // If an object cannot be measured, the next call does all this again, which does no harm.
    for (const namespace of cluster.changedSince(NAMESPACE_KIND, this.#revision)) {
      const name = namespace.metadata?.name ?? "";
      const isCounted = counts(namespace);
      if (isCounted === this.#namespaces.has(name)) continue;
      for (const object of cluster.list(kind, name)) this.#enter(object, isCounted, now);
      if (isCounted) this.#namespaces.add(name);
      else this.#namespaces.delete(name);
    }
    for (const object of cluster.changedSince(kind, this.#revision)) {
      if (this.#namespaces.has(object.metadata?.namespace ?? "")) this.#enter(object, true, now);
    }
    this.#revision = cluster.revision;

    const used = new Map(this.#total);
    for (const object of this.#terminating.values()) addTo(used, usageOf(object, now));
    return used;
  }

  #enter(object: KubeObject, isCounted: boolean, now: number): void {
    const { namespace = "", name = "", deletionTimestamp } = object.metadata ?? {};
    const key = `${namespace}/${name}`;
    const usage = isCounted && !deletionTimestamp ? this.options.usageOf(object, now) : NO_AMOUNTS;
    subtractFrom(this.#total, this.#lasting.get(key) ?? NO_AMOUNTS);
    addTo(this.#total, usage);
    this.#lasting.set(key, usage);
    if (isCounted && deletionTimestamp) this.#terminating.set(key, object);
    else this.#terminating.delete(key);
  }
}

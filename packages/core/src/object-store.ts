import type { ClusterIndex } from "./cluster-view.js";
import type { KubeObject } from "./objects.js";

type Keys = ClusterIndex["keys"];
type Buckets = Map<string, Set<KubeObject>>;

const byNamespace: Keys = (object) => [object.metadata?.namespace ?? ""];
const objectKey = (name = "", namespace = ""): string => `${namespace}/${name}`;

/** The objects of one kind, by name and by index. An index is built when it is first used, then kept up. */
export class ObjectStore {
  readonly #objects = new Map<string, KubeObject>();
  readonly #indexes = new Map<{ keys: Keys }, Buckets>();
  readonly #namespaceIndex = { keys: byNamespace };

  get size(): number {
    return this.#objects.size;
  }

  get(name: string, namespace?: string): KubeObject | undefined {
    return this.#objects.get(objectKey(name, namespace));
  }

  list(namespace?: string): KubeObject[] {
    return namespace === undefined ? [...this.#objects.values()] : this.lookup(this.#namespaceIndex, namespace);
  }

  lookup(index: Pick<ClusterIndex, "keys">, key: string): KubeObject[] {
    let buckets = this.#indexes.get(index);
    if (!buckets) {
      buckets = new Map();
      for (const object of this.#objects.values()) file(buckets, index.keys(object), object);
      this.#indexes.set(index, buckets);
    }
    return [...(buckets.get(key) ?? [])];
  }

  /** The object must not change afterwards. Returns the one that it replaces. */
  put(object: KubeObject): KubeObject | undefined {
    const { name = "", namespace } = object.metadata ?? {};
    const replaced = this.delete(name, namespace);
    this.#objects.set(objectKey(name, namespace), object);
    for (const [index, buckets] of this.#indexes) file(buckets, index.keys(object), object);
    return replaced;
  }

  delete(name: string, namespace?: string): KubeObject | undefined {
    const object = this.get(name, namespace);
    if (!object) return undefined;
    this.#objects.delete(objectKey(name, namespace));
    for (const [index, buckets] of this.#indexes) {
      for (const key of index.keys(object)) {
        const bucket = buckets.get(key);
        if (bucket?.delete(object) && bucket.size === 0) buckets.delete(key);
      }
    }
    return object;
  }
}

function file(buckets: Buckets, keys: readonly string[], object: KubeObject): void {
  for (const key of keys) buckets.set(key, (buckets.get(key) ?? new Set()).add(object));
}

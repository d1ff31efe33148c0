import type { ClusterIndex } from "./cluster-view.js";
import type { Selection } from "./kube-client.js";
import type { ObjectFilters } from "./match.js";
import type { GroupVersionKind, KubeObject } from "./objects.js";

/** An object that was deleted and made again is reported as `DELETED`, then `ADDED`. */
export type Change =
  | { type: "ADDED" | "DELETED"; object: KubeObject; previous?: undefined }
  | { type: "MODIFIED"; object: KubeObject; previous: KubeObject };

/** A cache of one kind that follows the cluster. Its objects are shared, and frozen. */
export interface Informer {
  /** Whether the first list has arrived. Until then the cache is empty. */
  readonly isFilled: boolean;
  /**
   * Whether it is filled and follows the cluster. While it does not, as when the API server is out of reach or refuses
   * the kind, the cache keeps what it last knew, and no verdict or deletion should rest on that.
   */
  readonly isFresh: boolean;
  /** The version that the cache has reached, the change that a listener is hearing included. A restore of etcd lowers it. */
  readonly resourceVersion: string | undefined;
  /** Resolves once it is filled, however long that takes, and rejects when the holder's signal aborts. */
  filled(): Promise<void>;
  /** Like `filled`, but it also resolves if the API server is up and will not list this kind. */
  settled(): Promise<void>;
  get(name: string, namespace?: string): KubeObject | undefined;
  list(namespace?: string): readonly KubeObject[];
  lookup(index: Pick<ClusterIndex, "keys">, key: string): readonly KubeObject[];
  /**
   * Reports what the cache holds as `ADDED`, then every change, until the holder's signal aborts. The listener runs
   * once the cache has the change, and should only queue work. It hears nothing of the ignored namespaces.
   * With filters, it hears of a change if the object passes them, or did before it.
   */
  subscribe(listener: (change: Change) => void, filters?: ObjectFilters): void;
  /** Like `subscribe`, with the ignored namespaces too. For one who keeps a copy of the cache. */
  subscribeToAll?(listener: (change: Change) => void): void;
}

export interface Informers {
  /** False while the API server is known to be out of reach. */
  readonly isConnected?: boolean;
  /**
   * Holds the informer for a kind until `signal` aborts. All who ask for the same kind and selection share one watch
   * and one cache. A selection that names a namespace is heard even if that namespace is ignored.
   */
  hold(kind: GroupVersionKind, signal: AbortSignal, selection?: Selection): Informer;
}

import { type Change, type Informer, type ObjectFilters, onAbort, type Selection, unlessAborted } from "@pratique/core";
import { compileFilters } from "@pratique/matcher";
import type { Cache } from "./cache.js";

/** A cache and what keeps it up: a watch, or the informer of another thread. */
export interface InformerSource {
  readonly cache: Cache;
  readonly isFilled: boolean;
  readonly isFresh: boolean;
  readonly version: string;
  readonly filled: Promise<void>;
  readonly settled: Promise<void>;
}

/** One holder's view of a shared cache, until `signal` aborts. */
export function informerOf(
  source: InformerSource,
  signal: AbortSignal,
  selection: Selection,
  ignoredNamespaces: readonly string[],
): Informer {
  const { cache } = source;
  const isHeeded = compileFilters(selection.namespace ? {} : { excludedNamespaces: ignoredNamespaces });
  const subscribeToAll = (listener: (change: Change) => unknown): void => {
    if (!signal.aborted) onAbort(signal, cache.subscribe(listener));
  };
  return {
    get isFilled() {
      return source.isFilled;
    },
    get isFresh() {
      return source.isFresh;
    },
    get resourceVersion() {
      return source.isFilled ? source.version : undefined;
    },
    filled: () => unlessAborted(source.filled, signal),
    settled: () => unlessAborted(source.settled, signal),
    get: (name, namespace) => cache.store.get(name, namespace),
    list: (namespace) => cache.store.list(namespace),
    lookup: (index, key) => cache.store.lookup(index, key),
    subscribe(listener: (change: Change) => unknown, filters: ObjectFilters = {}) {
      const passes = compileFilters(filters);
      const concerns = ({ object, previous }: Change): boolean =>
        isHeeded(object) && (passes(object) || (previous !== undefined && passes(previous)));
      subscribeToAll((change) => concerns(change) && listener(change));
    },
    subscribeToAll,
  };
}

import { AsyncLocalStorage } from "node:async_hooks";
import { types } from "node:util";
import { type ClusterNeed, type ClusterView, type Host, isPromise, type Logger } from "@pratique/core";

/** A capability in one engine: on whose behalf, and in which cluster, `K8s()` and the Store work. */
export interface CapabilityIdentity {
  readonly name: string;
  /** A Pepr module's uuid. */
  readonly moduleId?: string;
  /** Absent until it has started. */
  readonly host?: Host;
  /** Those that it declares. */
  readonly needs?: readonly ClusterNeed[];
}

/** One capability's identities, since several engines can load it. An engine is known by its view of the cluster. */
export class CapabilityIdentities {
  #latest: CapabilityIdentity;
  /** Left out until there is a second engine, so that one alone pays for no lookup. */
  #byCluster: WeakMap<ClusterView, CapabilityIdentity> | undefined;

  constructor(readonly name: string) {
    this.#latest = { name };
  }

  add(identity: CapabilityIdentity & { host: Host }): void {
    const earlier = this.#latest.host?.cluster;
    if (earlier && earlier !== identity.host.cluster) this.#byCluster ??= new WeakMap([[earlier, this.#latest]]);
    this.#byCluster?.set(identity.host.cluster, identity);
    this.#latest = identity;
  }

  in(cluster: ClusterView): CapabilityIdentity {
    return this.#byCluster?.get(cluster) ?? this.#latest;
  }
}

// `K8s` is not reached through a capability, so this is how it learns which one calls it.
const storage = new AsyncLocalStorage<CapabilityIdentity | undefined>();
let isStorageInUse = false;
/** The capability whose action is on the stack, while the storage is not in use. */
let onStack: CapabilityIdentity | undefined;
/** Whose action first returned a promise, until that settles: the one promise that the storage comes too late for. */
let awaited: CapabilityIdentity | undefined;

export function currentCapability(): CapabilityIdentity | undefined {
  return onStack ?? storage.getStore() ?? awaited;
}

/** Runs `work`, and all that it sets going, on the capability's behalf. */
export function runAs<T>(identity: CapabilityIdentity | undefined, work: () => T): T {
  followAsyncActions();
  return storage.run(identity, work);
}

/** From now on, what a synchronous action sets going is its capability's too. */
export function followAsyncActions(): void {
  isStorageInUse = true;
}

/** An action, with the cluster of the engine that calls it. */
export type AttributedAction<R, T> = (request: R, log: Logger, cluster: ClusterView) => T;

/**
 * `runAs` for a Mutate or Validate action. Before Node 24 the storage switches on async hooks, which every request pays
 * for. So a synchronous action does without it until something in the process shows that it may be needed.
 */
export function actingAs<R, T>(
  identities: CapabilityIdentities,
  action: (request: R, log: Logger) => T,
): AttributedAction<R, T> {
  const isAsync = types.isAsyncFunction(action);
  return (request, log, cluster) => {
    const identity = identities.in(cluster);
    if (isAsync || isStorageInUse) return runAs(identity, () => action(request, log));
    onStack = identity;
    try {
      const result = action(request, log);
      if (isPromise(result)) {
        followAsyncActions();
        awaited = identity;
        const forget = (): void => (awaited = undefined);
        result.then(forget, forget);
      }
      return result;
    } finally {
      onStack = undefined;
    }
  };
}

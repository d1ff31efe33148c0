import type { ClusterView, Host } from "@pratique/core";
import { type CapabilityIdentity, currentCapability } from "../current-capability.js";
import type { StorePlace } from "./resource.js";
import { ReplicatedStore, type Store } from "./store.js";

/** A Store in one engine. */
interface Instance {
  store: ReplicatedStore;
  /** Of the starts that have not been stopped. A reload can start a capability again before it stops it. */
  signals: AbortSignal[];
  opening?: Promise<void>;
}

const newInstance = (): Instance => ({ store: new ReplicatedStore(), signals: [] });

/** One Store of a capability. Each engine that loads the capability has its own, and `api` leads to the caller's. */
export class CapabilityStore {
  /** Whether the capability's code has asked for it yet. */
  isTaken = false;
  #latest = newInstance();
  #hasStarted = false;
  readonly #byCluster = new WeakMap<ClusterView, Instance>();
  readonly #open = new Set<Instance>();
  /** What the module did with it while loading. Each engine's Store starts with that. */
  readonly #setUp: ((store: Store) => unknown)[] = [];

  constructor(private readonly purpose: StorePlace["purpose"]) {}

  readonly api: Store = {
    getItem: (key) => this.#current.getItem(key),
    keys: () => this.#current.keys(),
    setItem: (key, value) => this.#inEveryEngine((store) => store.setItem(key, value)),
    removeItem: (key) => this.#inEveryEngine((store) => store.removeItem(key)),
    clear: () => this.#inEveryEngine((store) => store.clear()),
    setItemAndWait: (key, value) => this.#current.setItemAndWait(key, value),
    removeItemAndWait: (key) => this.#current.removeItemAndWait(key),
    compareAndSet: (key, expected, value) => this.#current.compareAndSet(key, expected, value),
    onReady: (listener) => this.#inEveryEngine((store) => store.onReady(listener)),
    subscribe: (listener) => {
      const ends = new WeakMap<Store, () => void>();
      const first = this.#current;
      this.#inEveryEngine((store) => void ends.set(store, store.subscribe(listener)));
      return () => (ends.get(this.#current) ?? ends.get(first))?.();
    },
  };

  open(capability: CapabilityIdentity & { host: Host }): void {
    const { host, name, moduleId = host.id } = capability;
    let instance = this.#byCluster.get(host.cluster);
    if (!instance) {
      instance = this.#hasStarted ? newInstance() : this.#latest;
      if (this.#hasStarted) for (const step of this.#setUp) step(instance.store.api);
      this.#byCluster.set(host.cluster, instance);
    }
    [this.#latest, this.#hasStarted] = [instance, true];
    instance.store.capability = capability;
    if (instance.signals.push(host.signal) > 1) return;
    this.#open.add(instance);
    const opening = instance.store.open(host, { owner: moduleId, capability: name, purpose: this.purpose });
    // It may never be used, so a failure to read it is left to fail the action that does use it.
    instance.opening = this.isTaken ? opening : opening.catch(() => undefined);
  }

  /** Resolves once it has loaded, or the API server has refused it. */
  settled({ cluster }: Host): Promise<void> | undefined {
    return this.#byCluster.get(cluster)?.opening;
  }

  /** Closes it in each engine that has stopped the capability. */
  closeStopped(): Promise<unknown> {
    const stopped = [...this.#open].filter((instance) => {
      instance.signals = instance.signals.filter(({ aborted }) => !aborted);
      return instance.signals.length === 0 && this.#open.delete(instance);
    });
    return Promise.all(stopped.map(({ store }) => store.close()));
  }

  get #current(): Store {
    const cluster = currentCapability()?.host?.cluster;
    return ((cluster && this.#byCluster.get(cluster)) ?? this.#latest).store.api;
  }

  #inEveryEngine(step: (store: Store) => unknown): void {
    step(this.#current);
    if (!this.#hasStarted) this.#setUp.push(step);
  }
}

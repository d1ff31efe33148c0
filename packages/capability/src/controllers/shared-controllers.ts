import type { Connection } from "@pratique/core";
import type { CapabilityIdentity } from "../current-capability.js";
import type { FinalizeBinding } from "./bindings.js";
import type { Handover } from "./handover.js";

/** What the capabilities that watch one cluster share: the queues' keys, one finalizer, and what outlasts a reload. */
export class SharedControllers {
  static readonly #all = new WeakMap<Connection, SharedControllers>();
  readonly finalizers = new Set<FinalizeBinding>();
  /** By the name of their Lease. */
  readonly handovers = new Map<string, Handover>();
  /** Those that have started. During a reload, two can have one name. */
  readonly #capabilities = new Set<CapabilityIdentity>();
  /** For each key in use, the end of the last work that wants it. */
  readonly #turns = new Map<string, Promise<unknown>>();
  readonly #underWay = new Map<string, Promise<void>>();

  static of(connection: Connection): SharedControllers {
    const sharedControllers = SharedControllers.#all.get(connection) ?? new SharedControllers();
    SharedControllers.#all.set(connection, sharedControllers);
    return sharedControllers;
  }

  /** Returns a function that takes them out again. */
  register(capability: CapabilityIdentity, bindings: readonly FinalizeBinding[]): () => void {
    const member = { ...capability };
    this.#capabilities.add(member);
    const own = bindings.map((binding) => ({ ...binding }));
    for (const binding of own) this.finalizers.add(binding);
    return () => {
      this.#capabilities.delete(member);
      for (const binding of own) this.finalizers.delete(binding);
    };
  }

  hasOnly({ name, moduleId }: CapabilityIdentity): boolean {
    const all = [...this.#capabilities];
    return all.length > 0 && all.every((one) => one.name === name && one.moduleId === moduleId);
  }

  /** Runs `work`, or waits for the run that is under way for this key. */
  once(key: string, work: () => Promise<void>): Promise<void> {
    const run = this.#underWay.get(key) ?? work().finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, run);
    return run;
  }

  /** Runs `work` once nothing else holds the key: no other capability, nor this one from before a reload. */
  async inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.#turns.get(key) ?? Promise.resolve()).then(work, work);
    this.#turns.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.#turns.get(key) === turn) this.#turns.delete(key);
    }
  }
}

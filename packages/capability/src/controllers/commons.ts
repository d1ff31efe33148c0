import type { Connection } from "@pratique/core";
import type { FinalizeBinding } from "./bindings.js";

/** What the capabilities that watch one cluster share: the queues' keys, and one finalizer. */
export class Commons {
  static readonly #all = new WeakMap<Connection, Commons>();
  readonly finalizers = new Set<FinalizeBinding>();
  /** For each key in use, the end of the last work that wants it. */
  readonly #turns = new Map<string, Promise<unknown>>();

  static of(connection: Connection): Commons {
    const commons = Commons.#all.get(connection) ?? new Commons();
    Commons.#all.set(connection, commons);
    return commons;
  }

  /** Returns a function that takes them out again. */
  enlist(bindings: readonly FinalizeBinding[]): () => void {
    const own = bindings.map((binding) => ({ ...binding }));
    for (const binding of own) this.finalizers.add(binding);
    return () => own.forEach((binding) => this.finalizers.delete(binding));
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

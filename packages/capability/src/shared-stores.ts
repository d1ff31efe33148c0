import { type Host, onAbort, sleep } from "@pratique/core";
import { storeName } from "./store/resource.js";
import { SharedStore } from "./store/shared-store.js";
import type { OpeningMessage, WriteMessage } from "./store/thread-messages.js";

const POLL_MS = 100;

/** The Stores of a replica whose policies run in worker threads. The main thread keeps them, as their only writer. */
export class SharedStores {
  readonly #stores = new Map<string, SharedStore>();
  readonly #life = new AbortController();
  #isPolling = false;

  constructor(private readonly host: Host) {}

  /** Links a thread to a Store until `signal` aborts. Returns the function that takes the thread's later messages. */
  open(firstMessage: unknown, post: (message: unknown) => void, signal: AbortSignal): (message: unknown) => void {
    const { place, initial } = firstMessage as OpeningMessage;
    const name = storeName(place);
    const store = this.#stores.get(name) ?? new SharedStore(place, this.host, initial);
    this.#stores.set(name, store);
    store.join(post);
    onAbort(signal, () => store.leave(post));
    // With no cluster the data is nowhere else, so it is kept even while no thread has it open.
    if (this.host.connection && !this.#isPolling) void this.#poll();
    return (message) => store.write(post, message as WriteMessage);
  }

  /** Sends the writes that are waiting, for up to 10 s. */
  async close(): Promise<void> {
    this.#life.abort();
    const stores = [...this.#stores.values()];
    this.#stores.clear();
    await Promise.all(stores.map((store) => store.close()));
  }

  /** An informer does not say when it goes stale. */
  async #poll(): Promise<void> {
    this.#isPolling = true;
    while (this.#stores.size > 0) {
      for (const [name, store] of this.#stores) {
        if (store.isInUse) store.reportStatus();
        else if (this.#stores.delete(name)) void store.close();
      }
      await sleep(this.host.clock, POLL_MS, this.#life.signal);
    }
    this.#isPolling = false;
  }
}

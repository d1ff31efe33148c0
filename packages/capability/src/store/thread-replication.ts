import { type Clock, InputError, type StoreChannel, type StoreLink } from "@pratique/core";
import type { Contents, Edit } from "./contents.js";
import type { StorePlace } from "./resource.js";
import type { StoreCache } from "./store-cache.js";
import type { MainMessage, OpeningMessage, WriteMessage } from "./thread-messages.js";
import { isPlain, type Write, WriteQueue } from "./write-queue.js";

/** Past this, writes are gathered into one batch, so that a policy that writes without end cannot flood the other threads. */
const MAX_BATCHES_UNDER_WAY = 4;

/** Keeps a worker thread's cache in step with the main thread's, which puts the writes of all threads in one order. */
export class ThreadReplication {
  /** Resolves once the Store has loaded, or the API server has refused it. */
  readonly settled: Promise<void>;
  /** Why the Store is not loaded, or the last write has not gone through. */
  lastFailure: string | undefined;
  readonly #unsent = new WriteQueue();
  /** The batches that the main thread has yet to receive. They come after all that it has told of. */
  readonly #underWay: Write[][] = [];
  readonly #awaited = new Map<number, Write["waiters"]>();
  #lastAwaited = 0;
  #link: StoreLink | undefined;
  #freshUntil: BigInt64Array | undefined;
  #markSettled!: () => void;

  constructor(
    private readonly cache: StoreCache,
    private readonly clock: Clock,
  ) {
    this.settled = new Promise((resolve) => (this.#markSettled = resolve));
    // From the top of a module.
    for (const edit of cache.pending) this.#unsent.add(edit);
  }

  /** Whether other replicas' writes may have been missed. */
  get isStale(): boolean {
    return this.#freshUntil !== undefined && this.clock.now() >= Atomics.load(this.#freshUntil, 0);
  }

  open(channel: StoreChannel, place: StorePlace, initial?: Contents): void {
    const opening: OpeningMessage = { place, initial: initial?.entries };
    this.#link = channel.open(opening, (message) => this.#receive(message as MainMessage));
    this.#sendSoon();
  }

  add(edit: Edit): Write {
    if (isPlain(edit)) this.cache.add(edit);
    const write = this.#unsent.add(edit);
    this.#sendSoon();
    return write;
  }

  #sendSoon(): void {
    if (this.#unsent.size === 0) return;
    this.#link?.queue(() => this.#takeBatch());
    if (this.#underWay.length < MAX_BATCHES_UNDER_WAY) this.#link?.flushSoon();
  }

  #takeBatch(): WriteMessage {
    const batch = this.#unsent.drain();
    this.#underWay.push(batch);
    const writes = batch.map(({ edit, waiters }): [Edit, number?] => {
      if (waiters.size === 0) return [edit];
      this.#awaited.set(++this.#lastAwaited, waiters);
      return [edit, this.#lastAwaited];
    });
    return { writes };
  }

  #receive(message: MainMessage): void {
    const { cache } = this;
    switch (message.type) {
      case "opened":
        this.#freshUntil = message.freshUntil;
        break;
      case "status":
        this.lastFailure = message.lastFailure;
        if (message.isSettled) this.#markSettled();
        break;
      case "received":
        this.#underWay.shift();
        this.#sendSoon();
        break;
      case "written":
        this.#addBeforeOwn(message.edits);
        break;
      case "settled":
        cache.dropWrites();
        this.#addBeforeOwn(message.pending);
        if (message.changes) cache.settle(cache.stored.copy(message.changes));
        break;
      case "outcome": {
        const { awaited, outcome } = message;
        const waiters = this.#awaited.get(awaited) ?? [];
        this.#awaited.delete(awaited);
        if (outcome === undefined) break;
        for (const tell of waiters) tell(typeof outcome === "string" ? new InputError(outcome) : outcome);
      }
    }
  }

  #addBeforeOwn(edits: readonly Edit[]): void {
    const own = [...this.#underWay.flat(), ...this.#unsent.plain].map(({ edit }) => edit).filter(isPlain);
    for (const edit of [...edits, ...own]) this.cache.add(edit);
  }
}

import {
  type Change,
  type GroupVersionKind,
  type Informer,
  type Informers,
  kindKey,
  type Logger,
  onAbort,
  type Selection,
} from "@pratique/core";
import { Cache, informerOf, type InformerSource } from "@pratique/watch-queue";
import type { CacheChange, CacheState, ChannelToFront } from "../protocol.js";

/** The front confirms each second that a cache is fresh. One that was suspended or blocked confirms nothing. */
const CONFIRMATION_LASTS_MS = 4000;

/** A copy of one of the front's caches. */
class Mirror implements InformerSource {
  readonly cache: Cache;
  readonly filled: Promise<void>;
  readonly settled: Promise<void>;
  isFilled = false;
  version = "";
  holders = 0;
  freshUntil = 0;
  #markFilled!: () => void;
  #markSettled!: () => void;

  constructor(
    readonly id: number,
    log: Logger,
  ) {
    this.cache = new Cache(log);
    this.filled = new Promise((resolve) => (this.#markFilled = resolve));
    this.settled = new Promise((resolve) => (this.#markSettled = resolve));
  }

  get isFresh(): boolean {
    return this.isFilled && Date.now() < this.freshUntil;
  }

  settle([, version, , isSettled]: CacheState): void {
    if (version !== undefined) {
      this.version = version;
      this.isFilled = true;
      this.#markFilled();
    }
    if (isSettled || this.isFilled) this.#markSettled();
  }
}

/** A thread's informers. They follow those of the front, so the API server has one watch for all threads. */
export class ThreadInformers implements Informers {
  isConnected = true;
  readonly #byKey = new Map<string, Mirror>();
  readonly #byId = new Map<number, Mirror>();
  #received: CacheChange[] = [];
  #lastId = 0;

  constructor(
    private readonly channel: ChannelToFront,
    private readonly log: Logger,
    private readonly ignoredNamespaces: readonly string[],
  ) {
    channel.handle({
      cacheChanges: (changes, states) => {
        this.#received.push(...changes);
        if (!states) return;
        this.isConnected = states.isConnected;
        for (const [id, , isFresh] of states.caches) {
          const mirror = this.#byId.get(id);
          if (mirror) mirror.freshUntil = isFresh ? states.at + CONFIRMATION_LASTS_MS : 0;
        }
        this.#apply(this.#received.splice(0));
        for (const state of states.caches) this.#byId.get(state[0])?.settle(state);
      },
    });
  }

  hold({ group, version, kind }: GroupVersionKind, signal: AbortSignal, selection: Selection = {}): Informer {
    const { namespace, labelSelector, fieldSelector } = selection;
    const key = JSON.stringify([kindKey({ group, version, kind }), namespace, labelSelector, fieldSelector]);
    const mirror = this.#byKey.get(key) ?? new Mirror(++this.#lastId, this.log);
    if (mirror.holders++ === 0) {
      this.#byKey.set(key, mirror);
      this.#byId.set(mirror.id, mirror);
      this.channel.post("hold", mirror.id, { group, version, kind }, { namespace, labelSelector, fieldSelector });
    }
    onAbort(signal, () => {
      if (--mirror.holders > 0) return;
      this.#byKey.delete(key);
      this.#byId.delete(mirror.id);
      this.channel.post("release", mirror.id);
    });
    return informerOf(mirror, signal, selection, this.ignoredNamespaces);
  }

  /** The changes of one list share a version. Listeners hear of them only once all are in, as they do in the front. */
  #apply(received: readonly CacheChange[]): void {
    let changes: Change[] = [];
    for (const [i, [id, type, object, version]] of received.entries()) {
      const mirror = this.#byId.get(id);
      if (mirror) changes.push(...(type === "DELETED" ? mirror.cache.delete(object) : mirror.cache.put(object)));
      const next = received[i + 1];
      if (!mirror || (next?.[0] === id && next[3] === version)) continue;
      mirror.version = version;
      mirror.isFilled = true;
      mirror.cache.announce(changes);
      changes = [];
    }
  }
}

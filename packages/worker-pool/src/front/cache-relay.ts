import { type Informer, type Informers, isRecord, jsonEqual, type KubeObject, MAX_DEPTH } from "@pratique/core";
import type { CacheChange, CacheState, ChannelToThread } from "../protocol.js";

/** So many objects are copied in one turn of the event loop, which keeps the front's pauses short. */
const CHANGES_PER_MESSAGE = 200;
const POLL_MS = 100;
const CONFIRM_MS = 1000;

/** Holds informers for a thread, and sends it their changes. */
export class CacheRelay {
  readonly #holds = new Map<number, { informer: Informer; life: AbortController; isSettled: boolean }>();
  readonly #poll = setInterval(() => this.#sendSoon(), POLL_MS).unref();
  #unsent: CacheChange[] = [];
  #sent: { states: unknown; at: number } = { states: undefined, at: 0 };
  #isDue = false;
  #isClosed = false;

  constructor(
    private readonly channel: ChannelToThread,
    private readonly informers: Informers,
  ) {
    channel.handle({
      hold: (id, kind, selection) => {
        const life = new AbortController();
        const informer = informers.hold(kind, life.signal, selection);
        const hold = { informer, life, isSettled: false };
        this.#holds.set(id, hold);
        informer[informer.subscribeToAll ? "subscribeToAll" : "subscribe"]?.(({ type, object }) => {
          if (!this.#isClosed) this.#unsent.push([id, type, object, informer.resourceVersion ?? ""]);
          this.#sendSoon();
        });
        const settle = (): void => {
          hold.isSettled = true;
          this.#sendSoon();
        };
        informer.settled().then(settle, () => undefined);
      },
      release: (id) => {
        this.#holds.get(id)?.life.abort();
        this.#holds.delete(id);
      },
    });
  }

  /** The watches stay open for `lingerMs`, so that a thread which takes over needs no new list. */
  close(lingerMs: number): void {
    this.#isClosed = true;
    this.#unsent = [];
    clearInterval(this.#poll);
    const release = (): void => this.#holds.forEach(({ life }) => life.abort());
    if (lingerMs > 0) setTimeout(release, lingerMs).unref();
    else release();
  }

  #sendSoon(): void {
    if (this.#isDue || this.#isClosed || this.#holds.size === 0) return;
    this.#isDue = true;
    setImmediate(() => {
      this.#isDue = false;
      if (!this.#isClosed) this.#send();
    });
  }

  #send(): void {
    const changes = this.#unsent.splice(0, CHANGES_PER_MESSAGE);
    if (this.#unsent.length > 0) {
      this.#post(changes);
      this.#sendSoon();
      return;
    }
    const caches = [...this.#holds].map(([id, { informer, isSettled }]): CacheState => [
      id,
      informer.resourceVersion,
      informer.isFresh,
      isSettled,
    ]);
    const [states, at] = [{ caches, isConnected: this.informers.isConnected !== false }, Date.now()];
    if (changes.length === 0 && Math.abs(at - this.#sent.at) < CONFIRM_MS && jsonEqual(states, this.#sent.states))
      return;
    this.#sent = { states, at };
    this.#post(changes, { ...states, at });
  }

  #post(changes: CacheChange[], states?: { caches: CacheState[]; isConnected: boolean; at: number }): void {
    try {
      this.channel.post("cacheChanges", changes, states);
    } catch {
      // Nested too deep for the stack. One such custom resource must not stop its kind's cache.
      const shallow = changes.map(([id, type, object, version]): CacheChange => [
        id,
        type,
        cutAt(MAX_DEPTH, object) as KubeObject,
        version,
      ]);
      this.channel.post("cacheChanges", shallow, states);
    }
  }
}

function cutAt(depth: number, value: unknown): unknown {
  if (Array.isArray(value)) return depth === 0 ? null : value.map((item) => cutAt(depth - 1, item));
  if (!isRecord(value)) return value;
  if (depth === 0) return null;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, cutAt(depth - 1, member)]));
}

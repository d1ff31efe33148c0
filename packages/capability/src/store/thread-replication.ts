import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { onAbort } from "@pratique/core";
import { Contents } from "./contents.js";
import type { StoreCache } from "./store-cache.js";

/** A key's last write, by a clock that all the threads of a process share. Null for a removal. */
type Entry = [key: string, value: string | null, at: bigint];

interface Message {
  entries: Entry[];
  /** The sender has just started, and asks for all that the others have. */
  isNew?: boolean;
}

/** Keeps a Store in memory the same in all the threads of a server that has no cluster. The last write of a key wins. */
export class ThreadReplication {
  readonly #channel: BroadcastChannel;
  readonly #entries = new Map<string, Entry>();
  /** What the cache had stored when this last looked. */
  #known = new Contents();

  constructor(
    private readonly cache: StoreCache,
    name: string,
    signal: AbortSignal,
  ) {
    this.#known = cache.stored;
    // Every thread starts with the same, and anything written since must win over it.
    for (const [key, value] of this.#known.entries) this.#entries.set(key, [key, value, 0n]);
    this.#channel = new BroadcastChannel(name).unref();
    this.#channel.onmessage = (event) => this.#take((event as { data: Message }).data);
    this.#channel.postMessage({ entries: [], isNew: true });
    onAbort(signal, () => this.#channel.close());
  }

  /** Takes in what has been sent, without waiting for the event loop, so that one request sees the last one's writes. */
  receive(): void {
    for (let next; (next = receiveMessageOnPort(this.#channel as unknown as MessagePort));) {
      this.#take(next.message as Message);
    }
  }

  /** Settles the cache's writes, and tells the other threads what they changed. */
  send(): void {
    this.receive();
    const before = this.#known;
    this.cache.settleLocally();
    const after = (this.#known = this.cache.stored);
    const at = process.hrtime.bigint();
    const entries = [...new Set([...before.entries.keys(), ...after.entries.keys()])]
      .filter((key) => before.get(key) !== after.get(key))
      .map((key): Entry => [key, after.get(key), at]);
    for (const entry of entries) this.#entries.set(entry[0], entry);
    if (entries.length > 0) this.#channel.postMessage({ entries });
  }

  #take({ entries, isNew }: Message): void {
    if (isNew) this.#channel.postMessage({ entries: [...this.#entries.values()] });
    const newer = entries.filter(([key, , at]) => at > (this.#entries.get(key)?.[2] ?? -1n));
    if (newer.length === 0) return;
    for (const entry of newer) this.#entries.set(entry[0], entry);
    const values = [...this.#entries.values()].flatMap(([key, value]): [string, string][] =>
      value === null ? [] : [[key, value]],
    );
    this.cache.settle((this.#known = new Contents(values)));
  }
}

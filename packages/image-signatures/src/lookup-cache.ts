import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { type Clock, freezeJson, type MaybePromise, stringifyJson } from "@pratique/core";
import { LRUCache } from "lru-cache";

export interface Lookup<T> {
  key: string;
  /** 0 shares it only among those who ask while it runs. */
  lifetimeMs: number;
  /** Whether a kept result will do. By default any does. */
  accepts?: (value: T) => boolean;
  run(): Promise<T>;
}

interface Entry {
  value: object;
  expiresAt: number;
}

type Message = { key: string; started: true } | { key: string; started?: false; entry?: Entry };

const MAX_ENTRIES = 10_000;
const MAX_CHARACTERS = 32 * 2 ** 20;
/** A thread that is ended in the middle of a lookup never says so. */
const PEER_WAIT_MS = 2000;

/** Keeps results, and runs each lookup once for all who wait for it: in this thread, and in others on the same channel. */
export class LookupCache {
  readonly #entries = new LRUCache<string, Entry>({
    max: MAX_ENTRIES,
    maxSize: MAX_CHARACTERS,
    sizeCalculation: ({ value }, key) => key.length + stringifyJson(value).length,
  });
  readonly #running = new Map<string, Promise<object>>();
  /** When another thread began each lookup that it is running. */
  readonly #elsewhere = new LRUCache<string, number>({ max: MAX_ENTRIES });
  readonly #waiting = new Map<string, (entry?: Entry) => void>();
  #channel: BroadcastChannel | undefined;

  constructor(
    private readonly clock: Clock,
    channel?: string,
  ) {
    if (channel === undefined) return;
    this.#channel = new BroadcastChannel(channel);
    this.#channel.onmessage = (event) => this.#receive((event as { data: Message }).data);
    this.#channel.unref();
  }

  /** A kept result is returned as it is, with no promise. */
  get<T extends object>(lookup: Lookup<T>): MaybePromise<T> {
    const { key } = lookup;
    const known = this.#kept(lookup) ?? (this.#catchUp() ? this.#kept(lookup) : undefined);
    if (known) return known;
    let running = this.#running.get(key) as Promise<T> | undefined;
    if (!running) {
      running = this.#run(lookup).finally(() => this.#running.delete(key));
      this.#running.set(key, running);
    }
    return running;
  }

  close(): void {
    this.#channel?.close();
    this.#channel = undefined;
  }

  #kept<T>({ key, accepts }: Lookup<T>): T | undefined {
    const entry = this.#entries.get(key);
    if (!entry || entry.expiresAt <= this.clock.now()) return undefined;
    return accepts?.(entry.value as T) === false ? undefined : (entry.value as T);
  }

  async #run<T extends object>(lookup: Lookup<T>): Promise<T> {
    const { key, lifetimeMs } = lookup;
    const waitMs = (this.#elsewhere.get(key) ?? -Infinity) + PEER_WAIT_MS - this.clock.now();
    let entry = waitMs > 0 ? await this.#waitForPeer(key, waitMs) : undefined;
    if (entry) return entry.value as T;

    this.#post({ key, started: true });
    try {
      const value = await lookup.run();
      entry = { value, expiresAt: this.clock.now() + lifetimeMs };
      this.#keep(key, entry);
      return value;
    } finally {
      this.#post({ key, entry });
    }
  }

  #waitForPeer(key: string, waitMs: number): Promise<Entry | undefined> {
    return new Promise((resolve) => {
      const finish = (entry?: Entry): void => {
        cancel();
        this.#waiting.delete(key);
        resolve(entry);
      };
      const cancel = this.clock.setTimer(waitMs, finish);
      this.#waiting.set(key, finish);
    });
  }

  #keep(key: string, entry: Entry): void {
    freezeJson(entry.value);
    if (entry.expiresAt > this.clock.now()) this.#entries.set(key, entry);
  }

  #post(message: Message): void {
    this.#channel?.postMessage(message);
  }

  /** Reads what other threads have said since this one was last idle. */
  #catchUp(): boolean {
    const next = (): { message: unknown } | undefined =>
      this.#channel && receiveMessageOnPort(this.#channel as unknown as MessagePort);
    let hasNews = false;
    for (let received = next(); received; received = next()) {
      this.#receive(received.message as Message);
      hasNews = true;
    }
    return hasNews;
  }

  #receive(message: Message): void {
    const { key } = message;
    if (message.started) {
      this.#elsewhere.set(key, this.clock.now());
      return;
    }
    this.#elsewhere.delete(key);
    if (message.entry) this.#keep(key, message.entry);
    this.#waiting.get(key)?.(message.entry);
  }
}

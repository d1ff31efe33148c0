import {
  backoffDelay,
  type GroupVersionKind,
  isKubeError,
  kindKey,
  type KubeClient,
  messageOf,
  type Selection,
  sleep,
} from "@pratique/core";
import { Cache } from "./cache.js";
import type { Instruments } from "./instruments.js";
import { RECONNECT } from "./retry.js";

export interface ReflectorSettings extends Required<Instruments> {
  client: KubeClient;
  watchSeconds: number;
  relistMs: number;
}

/** A watch that ends sooner than this, with nothing to report, has failed however it ended. */
const HEALTHY_WATCH_MS = 900;
const FAULTS_BEFORE_GIVING_WAY = 3;

/** Keeps one cache equal to the cluster: lists, watches from there, and starts again whenever it must. */
export class Reflector {
  readonly cache: Cache;
  isFilled = false;
  readonly filled: Promise<void>;
  /** Resolves once it is filled, or the API server is up but will not list this kind. */
  readonly settled: Promise<void>;
  #markFilled!: () => void;
  #markSettled!: () => void;
  /** Undefined when a list is due. */
  #version: string | undefined;
  #listedAt = 0;
  #heardAt: number;
  #isWatching = false;
  #failures = 0;
  #serverFaults = 0;
  #loggedFailure: string | undefined;

  constructor(
    private readonly kind: GroupVersionKind,
    private readonly selection: Selection,
    private readonly settings: ReflectorSettings,
    private readonly signal: AbortSignal,
  ) {
    this.cache = new Cache(settings.log);
    this.filled = new Promise((resolve) => (this.#markFilled = resolve));
    this.settled = new Promise((resolve) => (this.#markSettled = resolve));
    this.#heardAt = settings.clock.now();
  }

  get name(): string {
    return kindKey(this.kind);
  }

  /** For how long it may have been missing changes. 0 while a watch is open. */
  get stalenessMs(): number {
    return this.#isWatching ? 0 : this.settings.clock.now() - this.#heardAt;
  }

  /** Resolves when the signal aborts, and not before. */
  async run(): Promise<void> {
    const { clock, relistMs } = this.settings;
    while (!this.signal.aborted) {
      try {
        // After etcd is restored from a backup, a watch from a version that it never reached is just silent.
        if (clock.now() - this.#listedAt > relistMs) this.#version = undefined;
        await this.#watch(this.#version ?? (await this.#list()));
      } catch (error) {
        if (this.signal.reason !== undefined) return;
        this.#noteFailure(error);
        await sleep(clock, backoffDelay(++this.#failures, RECONNECT), this.signal);
      }
    }
  }

  async #list(): Promise<string> {
    const { client, clock } = this.settings;
    const { items, resourceVersion } = await client.list(this.kind, { ...this.selection, signal: this.signal });
    const changes = this.cache.replace(items);
    this.#version = resourceVersion;
    this.#listedAt = this.#heardAt = clock.now();
    this.isFilled = true;
    this.cache.announce(changes);
    this.#markFilled();
    this.#markSettled();
    return resourceVersion;
  }

  async #watch(resourceVersion: string): Promise<void> {
    const { client, clock, watchSeconds } = this.settings;
    const timeoutSeconds = Math.ceil(watchSeconds * (1 - Math.random() / 2));
    const events = await client.watch(this.kind, {
      ...this.selection,
      resourceVersion,
      timeoutSeconds,
      signal: this.signal,
    });
    const openedAt = clock.now();
    const hasLasted = (): boolean => clock.now() - openedAt >= HEALTHY_WATCH_MS;
    this.#isWatching = true;
    try {
      for await (const { type, object } of events) {
        if (type !== "BOOKMARK")
          this.cache.announce(type === "DELETED" ? this.cache.delete(object) : this.cache.put(object));
        this.#version = object.metadata?.resourceVersion ?? this.#version;
        this.#heardAt = clock.now();
      }
      if (!hasLasted() && this.#version === resourceVersion) throw new Error("the watch ended at once");
      this.#heardAt = clock.now();
    } finally {
      this.#isWatching = false;
      if (hasLasted() || this.#version !== resourceVersion) {
        this.#heardAt = Math.max(this.#heardAt, openedAt);
        this.#failures = 0;
        this.#loggedFailure = undefined;
      }
    }
  }

  #noteFailure(error: unknown): void {
    const { log, metrics } = this.settings;
    const { code, reason } = isKubeError(error) ? error : { code: 0, reason: "Ended" };
    // Only a refusal to serve now, or a lost connection, says nothing against the version that it has reached.
    if (code !== 0 && code !== 429 && code !== 503) this.#version = undefined;
    if (reason === "KindNotServed") this.cache.announce(this.cache.replace([]));

    this.#serverFaults = code >= 500 ? this.#serverFaults + 1 : 0;
    const isRefused = code === 400 || code === 403 || code === 404 || code === 405;
    if (isRefused || this.#serverFaults >= FAULTS_BEFORE_GIVING_WAY) this.#markSettled();

    metrics
      .counter({
        name: "watch_restarts_total",
        help: "Lists and watches that failed, and were begun again",
        labelNames: ["kind", "reason"],
      })
      .add(1, { kind: this.name, reason });
    if (this.#loggedFailure === reason) return;
    this.#loggedFailure = reason;
    log[code === 410 ? "debug" : "warn"](
      { kind: this.name, reason: messageOf(error) },
      "could not watch; trying again",
    );
  }
}

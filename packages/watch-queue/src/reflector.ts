import {
  backoffDelay,
  type GroupVersionKind,
  isKubeError,
  kindKey,
  type KubeClient,
  type KubeError,
  messageOf,
  onAbort,
  type Selection,
  sleep,
} from "@pratique/core";
import { Cache } from "./cache.js";
import type { Heartbeat } from "./heartbeat.js";
import type { Dependencies } from "./dependencies.js";
import { detectRestore, isNewer, verifyWatch } from "./resource-version.js";
import { RECONNECT } from "./retry.js";

export interface ReflectorSettings extends Required<Dependencies> {
  client: KubeClient;
  heartbeat: Pick<Heartbeat, "answeredAt" | "isOverdue">;
  watchSeconds: number;
  relistMs: number;
}

/** A watch that ends sooner than this, with nothing to report, has failed however it ended. */
const HEALTHY_WATCH_MS = 900;
/** Long enough to open a watch again, so that one broken connection sends no reads to the API server. */
const STALE_AFTER_MS = 4000;
/** A server installs its CRDs as it starts, so for this long a missing kind is not worth a warning. */
const INSTALLING_MS = 10_000;
const FAULTS_BEFORE_GIVING_WAY = 3;
const RECOVERED = new Error("the API server is back");

/** Keeps one cache equal to the cluster: lists, watches from there, and starts again whenever it must. */
export class Reflector {
  readonly cache: Cache;
  isFilled = false;
  /** The version that the cache has reached. */
  version = "";
  readonly filled: Promise<void>;
  /** Resolves once it is filled, or the API server is up but will not list this kind. */
  readonly settled: Promise<void>;
  readonly #startedAt: number;
  #markFilled!: () => void;
  #markSettled!: () => void;
  #isListDue = true;
  #listedAt = 0;
  /** When the cache was last known to be right. */
  #heardAt: number;
  /** When etcd was last known not to have been restored. */
  #checkedAt = 0;
  /** From an outage until the next list. A watch cannot tell that etcd was restored meanwhile. */
  #mayBeRestored = false;
  /** From when versions have gone back until watches are seen to work again. */
  #wasRestored = false;
  /** Aborts the list, the watch or the pause that is under way. */
  #step = new AbortController();
  #state: "paused" | "listing" | "opening" | "watching" = "paused";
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
    this.#startedAt = this.#heardAt = settings.clock.now();
    onAbort(signal, () => this.#step.abort(signal.reason));
  }

  get name(): string {
    return kindKey(this.kind);
  }

  /** For how long it may have been missing changes. 0 while a sound watch is open and the API server answers. */
  get stalenessMs(): number {
    const { clock, heartbeat } = this.settings;
    if (!this.#isFollowing) return clock.now() - this.#heardAt;
    return heartbeat.isOverdue ? clock.now() - Math.max(this.#heardAt, heartbeat.answeredAt) : 0;
  }

  get isFresh(): boolean {
    if (!this.isFilled || this.#mayBeRestored || this.#wasRestored) return false;
    // A routine list of a large kind can take longer, and is no reason to send reads to the API server.
    return this.stalenessMs < STALE_AFTER_MS || (this.#failures === 0 && !this.settings.heartbeat.isOverdue);
  }

  get #isFollowing(): boolean {
    return this.#state === "watching" && this.#failures === 0 && !this.#mayBeRestored;
  }

  /** Resolves when the signal aborts, and not before. */
  async run(): Promise<void> {
    const { clock, relistMs } = this.settings;
    while (!this.signal.aborted) {
      try {
        if (clock.now() - this.#listedAt > relistMs && !this.#mayBeRestored) this.#isListDue = true;
        if (this.#isListDue) await this.#list();
        else if (this.#wasRestored) await this.#verifyWatch();
        else if (this.#mayBeRestored) await this.#catchUp(this.version);
        else await this.#watch(this.version);
      } catch (error) {
        if (this.signal.reason !== undefined) return;
        if (error === RECOVERED) continue;
        this.#noteFailure(error);
        await sleep(clock, backoffDelay(++this.#failures, RECONNECT), this.#begin("paused"));
      }
    }
  }

  /** Opens the watch again, from the version that it has reached. A list is left to finish. */
  dropWatch(error: KubeError): void {
    if (this.#state === "opening" || this.#state === "watching") this.#step.abort(error);
  }

  /** Ends any wait, since the API server is back, and trusts nothing until it has listed again. */
  recover(failedAt: number): void {
    if (this.#listedAt > failedAt) return;
    if (this.#isFollowing) this.#heardAt = Math.max(this.#heardAt, this.settings.heartbeat.answeredAt);
    this.#mayBeRestored = true;
    this.#step.abort(RECOVERED);
  }

  #begin(state: "paused" | "listing" | "opening"): AbortSignal {
    this.#state = state;
    this.#step = new AbortController();
    return this.#step.signal;
  }

  async #list(): Promise<void> {
    const { client, clock } = this.settings;
    const signal = this.#begin("listing");
    const { items, resourceVersion } = await client.list(this.kind, { ...this.selection, signal });
    const changes = this.cache.replace(items);
    this.#wasRestored ||= isNewer(this.version, resourceVersion);
    this.version = resourceVersion;
    this.#isListDue = false;
    this.#listedAt = this.#heardAt = this.#checkedAt = clock.now();
    this.#mayBeRestored = false;
    this.isFilled = true;
    this.cache.announce(changes);
    this.#markFilled();
    this.#markSettled();
  }

  async #verifyWatch(): Promise<void> {
    const signal = this.#begin("opening");
    await verifyWatch(this.settings.client, this.kind, { ...this.selection, signal }, this.version);
    this.#wasRestored = false;
  }

  /** Reports what happened during an outage, if the API server still knows. A list would show only how it ended. */
  async #catchUp(resourceVersion: string): Promise<void> {
    await this.#follow(resourceVersion, 1);
    this.#isListDue = true;
  }

  async #watch(resourceVersion: string): Promise<void> {
    const { clock, heartbeat, watchSeconds } = this.settings;
    let openedAt = Infinity;
    let cancelCheck: (() => void) | undefined;
    const hasWorked = (): boolean => clock.now() - openedAt >= HEALTHY_WATCH_MS || this.version !== resourceVersion;
    try {
      await this.#follow(resourceVersion, Math.ceil(watchSeconds * (1 - Math.random() / 2)), () => {
        openedAt = clock.now();
        cancelCheck = clock.setTimer(HEALTHY_WATCH_MS, () => void this.#check(this.#step));
      });
      if (!hasWorked()) throw new Error("the watch ended at once");
      this.#noteSuccess();
      if (!heartbeat.isOverdue) this.#heardAt = clock.now();
    } catch (error) {
      if (this.#isFollowing && hasWorked()) this.#heardAt = Math.max(this.#heardAt, heartbeat.answeredAt);
      throw error;
    } finally {
      cancelCheck?.();
      if (heartbeat.isOverdue) this.#mayBeRestored = true;
    }
  }

  async #follow(resourceVersion: string, timeoutSeconds: number, onOpen?: () => void): Promise<void> {
    const { client, clock } = this.settings;
    const signal = this.#begin("opening");
    const events = await client.watch(this.kind, { ...this.selection, resourceVersion, timeoutSeconds, signal });
    this.#state = "watching";
    onOpen?.();
    for await (const { type, object } of events) {
      this.version = object.metadata?.resourceVersion ?? this.version;
      if (type !== "BOOKMARK")
        this.cache.announce(type === "DELETED" ? this.cache.delete(object) : this.cache.put(object));
      if (!this.#mayBeRestored) this.#heardAt = clock.now();
    }
  }

  /** Once for each watch. One from a version that a restored etcd has not reached is accepted, and stays silent. */
  async #check(step: AbortController): Promise<void> {
    const { client, clock } = this.settings;
    const restore = await detectRestore(client, this.kind, { ...this.selection, signal: step.signal }, this.version);
    if (step !== this.#step || step.signal.aborted) return;
    if (restore) {
      this.#wasRestored = true;
      this.#heardAt = this.#checkedAt;
      step.abort(restore);
    } else {
      this.#checkedAt = clock.now();
      this.#noteSuccess();
    }
  }

  #noteSuccess(): void {
    this.#failures = 0;
    this.#loggedFailure = undefined;
  }

  /** The cache keeps its objects whatever the failure: those of a version that is no longer served still exist. */
  #noteFailure(error: unknown): void {
    const { clock, log, metrics } = this.settings;
    const { code, reason } = isKubeError(error) ? error : { code: 0, reason: "Ended" };
    // Only a refusal to serve now, or a lost connection, says nothing against the version that it has reached.
    if (code !== 0 && code !== 429 && code !== 503) this.#isListDue = true;
    if (this.#state === "opening" && (code === 0 || code === 503)) this.#mayBeRestored = true;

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
    if (reason === "KindNotServed" && !this.isFilled && clock.now() - this.#startedAt < INSTALLING_MS) return;
    if (this.#loggedFailure === reason) return;
    this.#loggedFailure = reason;
    log[code === 410 ? "debug" : "warn"](
      { kind: this.name, reason: messageOf(error) },
      "could not watch; trying again",
    );
  }
}

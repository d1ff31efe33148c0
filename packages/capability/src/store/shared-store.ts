import { type Host, isEnforcing, messageOf } from "@pratique/core";
import { Contents } from "./contents.js";
import { CONFIRM_MS, Replication } from "./replication.js";
import { storeName, type StorePlace } from "./resource.js";
import { StoreCache } from "./store-cache.js";
import type { MainMessage, WriteMessage } from "./thread-messages.js";
import { isPlain, type Outcome, type Write } from "./write-queue.js";

/** Sends to one worker thread. */
type Thread = (message: MainMessage) => void;

/** A main thread that was suspended or blocked confirms nothing, so its last word must run out. */
const FRESHNESS_LASTS_MS = 4000;

/** One Store in the main thread. It orders the writes of the worker threads, stores them, and tells each of the others'. */
export class SharedStore {
  readonly #threads = new Set<Thread>();
  readonly #life = new AbortController();
  readonly #freshUntil = new BigInt64Array(new SharedArrayBuffer(8));
  readonly #cache = new StoreCache(
    (before) => this.#tell(this.#settledSince(before)),
    (error) => this.#report("a write to the Store was refused", error),
  );
  readonly #replication: Replication | undefined;
  #status: Extract<MainMessage, { type: "status" }>;

  constructor(
    private readonly place: StorePlace,
    private readonly host: Host,
    initial: ReadonlyMap<string, string> | undefined,
  ) {
    const { connection } = host;
    this.#status = { type: "status", isSettled: !connection, lastFailure: undefined };
    if (!connection) this.#cache.settle(new Contents(initial));
    this.#replication =
      connection && new Replication(this.#cache, place, { ...host, signal: this.#life.signal }, connection);
    void this.#replication?.settled.then(() => this.reportStatus(true));
    this.reportStatus();
  }

  get isInUse(): boolean {
    return this.#threads.size > 0 || this.#unsent > 0;
  }

  join(thread: Thread): void {
    this.#threads.add(thread);
    if (this.#replication) thread({ type: "opened", freshUntil: this.#freshUntil });
    thread(this.#settledSince(undefined));
    thread(this.#status);
  }

  leave(thread: Thread): void {
    this.#threads.delete(thread);
  }

  write(writer: Thread, { writes }: WriteMessage): void {
    for (const [edit, awaited] of writes) {
      const write = this.#cache.add(edit);
      if (awaited !== undefined) this.#confirm(write, (outcome) => writer({ type: "outcome", awaited, outcome }));
    }
    const edits = writes.map(([edit]) => edit).filter(isPlain);
    for (const thread of this.#threads) {
      if (thread === writer) thread({ type: "received" });
      else if (edits.length > 0) thread({ type: "written", edits });
    }
    if (this.#replication) void this.#replication.send();
    else this.#cache.settleLocallySoon();
  }

  reportStatus(isSettled = this.#status.isSettled): void {
    const { isStale, lastFailure } = this.#replication ?? {};
    Atomics.store(this.#freshUntil, 0, BigInt(isStale ? 0 : Math.floor(this.host.clock.now()) + FRESHNESS_LASTS_MS));
    if (this.#status.isSettled === isSettled && this.#status.lastFailure === lastFailure) return;
    this.#tell((this.#status = { type: "status", isSettled, lastFailure }));
  }

  async close(): Promise<void> {
    await this.#replication?.flush();
    this.#life.abort();
    if (this.#unsent > 0)
      this.#report(`${this.#unsent} writes to the Store were lost`, this.#replication?.lastFailure ?? "it was stopped");
  }

  /** In the other modes, and with no cluster, no write is meant to be sent. */
  get #unsent(): number {
    return this.#replication && isEnforcing(this.host) ? this.#cache.backlog : 0;
  }

  /** The thread has given up by the time that this does, and is told only so that it can forget the write. */
  #confirm({ waiters }: Write, reply: (outcome?: boolean | string) => void): void {
    const tell = (outcome?: Outcome): void => {
      cancel();
      waiters.delete(tell);
      reply(outcome instanceof Error ? outcome.message : outcome);
    };
    const cancel = this.host.clock.setTimer(CONFIRM_MS, tell);
    waiters.add(tell);
  }

  #settledSince(before: Contents | undefined): MainMessage {
    const { isLoaded, stored, pending } = this.#cache;
    return { type: "settled", changes: isLoaded ? stored.changesSince(before ?? new Contents()) : undefined, pending };
  }

  #tell(message: MainMessage): void {
    for (const thread of this.#threads) thread(message);
  }

  #report(message: string, error: unknown): void {
    this.host.log.error({ store: storeName(this.place), reason: messageOf(error) }, message);
  }
}

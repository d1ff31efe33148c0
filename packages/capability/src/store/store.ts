import { type Clock, type Host, isEnforcing, messageOf, silentLogger, systemClock } from "@pratique/core";
import { type CapabilityIdentity, currentCapability, runAs } from "../current-capability.js";
import { isDryRun, outsideDryRun } from "../dry-run.js";
import type { Contents, Edit } from "./contents.js";
import { StoreCache } from "./store-cache.js";
import { CONFIRM_MS, Replication } from "./replication.js";
import { contentsOf, STORE_KIND, storeName, type StoreObject, type StorePlace } from "./resource.js";
import { ThreadReplication } from "./thread-replication.js";
import type { Write } from "./write-queue.js";

/** Gets a copy of all that is stored. Its keys start with `v2-`, as Pepr's do. */
export type StoreListener = (data: Record<string, string>) => unknown;

/** Strings by key, shared by all replicas. In a dry run, writes are checked and then do nothing. */
export interface Store {
  /** From the local copy, which has this replica's own writes at once. Null if there is no such key. */
  getItem(key: string): string | null;
  keys(): string[];
  /** Sent at once, and again until it is stored. Throws if the Store would grow past its limit. */
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
  clear(): void;
  /** Resolves once the API server has stored it. */
  setItemAndWait(key: string, value: string): Promise<"ok">;
  removeItemAndWait(key: string): Promise<"ok">;
  /**
   * Writes `value` only if the key holds `expected`, where null stands for no such key. After `false`, `getItem` has
   * the value that was found.
   */
  compareAndSet(key: string, expected: string | null, value: string | null): Promise<boolean>;
  /** Calls the listener after the first load and after each stored change. Returns a function that ends this. */
  subscribe(listener: StoreListener): () => void;
  /** Calls the listener once, after the first load. */
  onReady(listener: StoreListener): void;
}

interface Session {
  host: Host;
  replication?: Replication;
  /** In a worker thread, in place of `replication`. */
  mainThread?: ThreadReplication;
  end: AbortController;
  place: StorePlace;
  /** Why it could not be read from a view. */
  failure?: string;
  /** The copies from before a reload that still have writes to send. */
  predecessors: Set<ReplicatedStore>;
}

/** Those in a cluster. */
const openSessions = new Set<Session>();

/** A Store and its life. Until it is opened in a cluster, it is in memory. */
export class ReplicatedStore {
  readonly #listeners = new Set<StoreListener>();
  readonly #cache: StoreCache = new StoreCache(
    (before) => {
      if (!before?.equals(this.#cache.stored)) this.#tell(this.#listeners);
    },
    (error) => this.#report("a write to the Store was refused", error),
  );
  #session: Session | undefined;
  /** The last session in a cluster, once it is over. */
  #ended: Session | undefined;
  /**
   * True while a module's `onReady` listener does again what it has done in an earlier thread. Any user's slow request
   * can start a thread, which must not put a module's first values back over the live ones.
   */
  #isRepeating = false;

  /** Whose it is, once that has started. */
  capability: CapabilityIdentity | undefined;

  /** Its methods work without `this`. */
  readonly api: Store = {
    getItem: (key) => this.#loaded(checkText("key", key)).view.get(key),
    keys: () => [...this.#loaded().view.entries.keys()],
    setItem: (key, value) => this.#write({ key, value: checkText("value", value) }),
    removeItem: (key) => this.#write({ key, value: null }),
    clear: () => this.#write("clear"),
    setItemAndWait: async (key, value) =>
      this.#writeAndWait({ key, value: checkText("value", value) }).then(() => "ok" as const),
    removeItemAndWait: (key) => this.#writeAndWait({ key, value: null }).then(() => "ok" as const),
    compareAndSet: async (key, expected, value) =>
      this.#writeAndWait({
        key,
        expected: expected === null ? null : checkText("expected value", expected),
        value: value === null ? null : checkText("value", value),
      }),
    subscribe: (listener) => {
      const own = this.#attributed(listener);
      this.#listeners.add(own);
      return () => void this.#listeners.delete(own);
    },
    onReady: (listener) => {
      if (this.#cache.isLoaded) {
        const own = this.#attributed(listener);
        queueMicrotask(() => this.#tell([own]));
        return;
      }
      const isModules = !this.#session;
      const unsubscribe = this.api.subscribe((data) => {
        unsubscribe();
        this.#isRepeating = isModules && this.#session?.host.isLateThread === true;
        try {
          return listener(data);
        } finally {
          this.#isRepeating = false;
        }
      });
    },
  };

  /** Resolves once it has loaded, or the API server has refused it. */
  open(given: Host, place: StorePlace): Promise<void> {
    if (this.#session?.mainThread) return this.#session.mainThread.settled;
    // Its own signal, since it goes on writing after the host has stopped.
    const end = new AbortController();
    const host = { ...given, signal: end.signal };
    const { connection, storeChannel } = host;
    if (host.isLateThread && !this.#ended && !this.#cache.isLoaded) this.#cache.dropWrites();
    return outsideDryRun(async () => {
      const session: Session = (this.#session = { host, end, place, predecessors: new Set() });
      if (storeChannel) {
        session.mainThread = new ThreadReplication(this.#cache, host.clock);
        session.mainThread.open(storeChannel, place, connection ? undefined : await this.#readView(session));
      } else if (connection) {
        session.replication = new Replication(this.#cache, place, host, connection);
        openSessions.add(session);
        void session.replication.send();
      } else {
        const stored = await this.#readView(session);
        if (stored) this.#cache.settle(stored);
        this.#cache.settleLocally();
      }
      await (session.mainThread ?? session.replication)?.settled;
    });
  }

  async #readView(session: Session): Promise<Contents | undefined> {
    const { host, place } = session;
    try {
      const stored: StoreObject | undefined = await host.cluster.get(STORE_KIND, storeName(place), host.namespace);
      return stored && contentsOf(stored);
    } catch (error) {
      session.failure = messageOf(error);
      throw error;
    }
  }

  /** Sends what is waiting: for as long as a reload's copy of the Store is open, or else for up to 10 s. */
  async close(): Promise<void> {
    const session = this.#session;
    // In a worker thread the session lasts as long as the thread, and the main thread goes on sending.
    if (!session || session.mainThread) return;
    const { host, place, replication } = session;
    openSessions.delete(session);
    const predecessors = [...session.predecessors].map((store) => store.close());
    const successor = [...openSessions].find(
      (other) => other.host.connection === host.connection && storeName(other.place) === storeName(place),
    );
    if (replication && successor && this.#cache.backlog > 0) {
      successor.predecessors.add(this);
      void replication.send().then(() => {
        successor.predecessors.delete(this);
        this.#end(session);
      });
    } else {
      if (replication) await replication.flush();
      else this.#cache.settleLocally();
      this.#end(session);
    }
    await Promise.all(predecessors);
  }

  #end(session: Session): void {
    if (session.end.signal.aborted) return;
    // With no cluster nobody reads the reason, and the default one takes a stack trace.
    session.end.abort(session.replication ? undefined : "closed");
    if (this.#session !== session) return;
    const { backlog } = this.#cache;
    if (backlog > 0 && isEnforcing(session.host))
      this.#report(`${backlog} writes to the Store were lost`, session.replication?.lastFailure ?? "it was stopped");
    this.#session = undefined;
    this.#ended = session.replication && session;
  }

  /** A value that is not here yet, or out of date, could pass for a verdict, so reading it fails. */
  #loaded(key?: string): StoreCache {
    const { failure } = this.#session ?? {};
    const replication = this.#replication;
    if (failure !== undefined) throw new Error(`the Store could not be read: ${failure}`);
    if (!replication || (this.#cache.isLoaded && !replication.isStale)) return this.#cache;
    if (key !== undefined && this.#cache.decides(key)) return this.#cache;
    if (this.#cache.isLoaded) throw new Error("the Store may be out of date, since PratiqueStores cannot be watched");
    throw new Error(`the Store has not loaded yet${because(replication)}`);
  }

  #check(edit: Edit): void {
    if (this.#session?.host.readOnly) throw new Error("this write to the Store is refused, since a scan is read-only");
    if (edit !== "clear") checkText("key", edit.key);
    const refusal = this.#cache.view.refusalOf(edit);
    if (refusal) throw refusal;
  }

  #write(edit: Edit): void {
    this.#check(edit);
    if (this.#isDryRun || this.#isRepeating) return;
    this.#add(edit);
  }

  async #writeAndWait(edit: Exclude<Edit, "clear">): Promise<boolean> {
    this.#check(edit);
    if (this.#isDryRun) return edit.expected === undefined || edit.expected === this.api.getItem(edit.key);
    if (this.#isRepeating && edit.expected === undefined) return true;
    if (!this.#session && !this.#ended)
      throw new Error("the Store cannot confirm a write before its capability has started; use Store.onReady");
    const { waiters } = this.#add(edit);
    return new Promise((resolve, reject) => {
      const cancel = this.#clock.setTimer(CONFIRM_MS, () => {
        waiters.delete(tell);
        reject(
          new Error(
            `the write was not confirmed in ${CONFIRM_MS / 1000} s, and may still happen${because(this.#replication)}`,
          ),
        );
      });
      const tell = (outcome: boolean | Error): void => {
        cancel();
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
      waiters.add(tell);
    });
  }

  get #isDryRun(): boolean {
    return isDryRun() || (this.#session !== undefined && !isEnforcing(this.#session.host));
  }

  get #clock(): Clock {
    return this.#session?.host.clock ?? systemClock;
  }

  get #replication(): Replication | ThreadReplication | undefined {
    return this.#session?.mainThread ?? this.#session?.replication;
  }

  #add(edit: Edit): Write {
    if (this.#session?.mainThread) return this.#session.mainThread.add(edit);
    const write = this.#cache.add(edit);
    this.#send();
    return write;
  }

  #send(): void {
    if (this.#session?.replication) void this.#session.replication.send();
    else if (!this.#session && this.#ended) {
      // From a request or a callback that began before a reload.
      void this.open(this.#ended.host, this.#ended.place);
      void this.close();
    } else if (this.#session) this.#cache.settleLocallySoon();
  }

  /** A listener acts for the capability that subscribed it or, as a file loads, for the Store's. */
  #attributed(listener: StoreListener): StoreListener {
    const subscriber = currentCapability();
    return (data) => runAs(subscriber ?? this.capability, () => listener(data));
  }

  #tell(listeners: Iterable<StoreListener>): void {
    for (const listener of [...listeners]) {
      const data = Object.fromEntries([...this.#cache.stored.entries].map(([key, value]) => [`v2-${key}`, value]));
      new Promise((resolve) => resolve(listener(data))).catch((error: unknown) =>
        this.#report("a listener of the Store failed", error),
      );
    }
  }

  #report(message: string, error: unknown): void {
    (this.#session?.host.log ?? silentLogger).error({ reason: messageOf(error) }, message);
  }
}

function because(replication: Pick<Replication, "lastFailure"> | undefined): string {
  return replication?.lastFailure ? `: ${replication.lastFailure}` : "";
}

function checkText(what: string, text: unknown): string {
  if (typeof text !== "string")
    throw new TypeError(`a ${what} in the Store must be a string, not ${text === null ? "null" : typeof text}`);
  // The API server would store another character in its place.
  if (/\p{Surrogate}/u.test(text)) throw new TypeError(`a ${what} in the Store must not hold half of a surrogate pair`);
  return text;
}

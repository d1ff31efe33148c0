import { randomUUID } from "node:crypto";
import {
  apiVersionOf,
  backoffDelay,
  type Connection,
  type Host,
  type Informer,
  isEnforcing,
  isKubeError,
  messageOf,
  type ObjectAddress,
  sleep,
} from "@pratique/core";
import { ensureDefinition, ensureNamespace, retryUntilDone } from "@pratique/watch-queue";
import { SharedControllers } from "../controllers/shared-controllers.js";
import { Contents } from "./contents.js";
import { type StoreCache, type Plan, plan } from "./store-cache.js";
import { contentsOf, STORE_DEFINITION, STORE_KIND, storeName, type StoreObject, type StorePlace } from "./resource.js";

/** How long a policy waits for a write to be stored. */
export const CONFIRM_MS = 15_000;
const FLUSH_MS = 10_000;
const WRITERS_REMEMBERED = 32;
const REQUEST_MS = 5000;
const RECHECK_MS = 5000;
const AFTER_CONFLICT = { firstMs: 4, maxMs: 200 };
const AFTER_FAILURE = { firstMs: 100, maxMs: 2000 };

/** Keeps a cache and its PratiqueStore in step, until the host's signal aborts. */
export class Replication {
  /** Resolves once the Store has loaded, or the API server has refused it. */
  readonly settled: Promise<void>;
  /** Why the Store is not loaded, or the last write has not gone through. */
  lastFailure: string | undefined;
  readonly #address: ObjectAddress;
  readonly #writer = randomUUID().slice(0, 13);
  /** The newest copy that is known. Undefined if there is no such object. */
  #object: StoreObject | undefined;
  #watched: StoreObject | undefined;
  /** Set while `#object` has come from a request, and the watch has yet to catch up with it. */
  #isAhead = false;
  #isRecheckDue = false;
  #informer: Informer | undefined;
  #sending: Promise<void> | undefined;

  constructor(
    private readonly cache: StoreCache,
    private readonly place: StorePlace,
    private readonly host: Host,
    private readonly connection: Connection,
  ) {
    this.#address = { kind: STORE_KIND, name: storeName(place), namespace: host.namespace };
    this.settled = new Promise(
      (resolve) =>
        void this.#load(resolve)
          .catch(() => undefined)
          .finally(resolve),
    );
  }

  /** Whether other replicas' writes may have been missed. */
  get isStale(): boolean {
    return this.#informer?.isFilled === true && !this.#informer.isFresh;
  }

  /** Resolves once no write is waiting, or the signal has aborted. */
  send(): Promise<void> {
    return (this.#sending ??= this.#sendAll());
  }

  /** Like `send`, for as long as a stop may wait. */
  flush(): Promise<void> {
    return Promise.race([this.send(), sleep(this.host.clock, FLUSH_MS, this.host.signal)]);
  }

  async #load(giveWay: () => void): Promise<void> {
    const { host } = this;
    const prepare = async (): Promise<boolean> => {
      try {
        if (!isEnforcing(host)) return (await this.connection.client.resourceOf(STORE_KIND)) !== undefined;
        await this.#install();
        return true;
      } catch (error) {
        this.lastFailure = messageOf(error);
        throw error;
      }
    };
    const isServed = await retryUntilDone("install the Store", prepare, { ...host, onRefusal: giveWay });
    this.lastFailure = undefined;
    if (isServed === false) {
      this.cache.settle(new Contents());
      giveWay();
      await this.#untilServed();
      if (host.signal.aborted) return;
    }

    const informer = this.connection.informers.hold(STORE_KIND, host.signal, { namespace: host.namespace });
    this.#informer = informer;
    const follow = (): void => this.#follow(informer.get(this.#address.name, host.namespace));
    informer.subscribe(follow, { name: this.#address.name });
    await informer.settled();
    if (!informer.isFilled) {
      this.lastFailure = "PratiqueStores cannot be listed";
      giveWay();
      await informer.filled();
      this.lastFailure = undefined;
    }
    follow();
  }

  /** A server that does not enforce can start before the kind is installed, and must then see what others write. */
  async #untilServed(): Promise<void> {
    const { clock, signal } = this.host;
    for (;;) {
      await sleep(clock, RECHECK_MS, signal);
      if (signal.aborted || (await this.connection.client.resourceOf(STORE_KIND).catch(() => undefined))) return;
    }
  }

  /** All the Stores that open at one time share one attempt. */
  #install(): Promise<void> {
    const { connection, host } = this;
    return SharedControllers.of(connection).once(`install the Store in ${host.namespace}`, async () => {
      await ensureDefinition(connection.client, STORE_DEFINITION, host);
      await ensureNamespace(connection.client, host.namespace, host);
    });
  }

  #follow(watched: StoreObject | undefined): void {
    const before = this.#watched;
    this.#watched = watched;
    const known = this.#object?.metadata;
    const isOlder = watched
      ? watched.metadata?.uid === known?.uid && (watched.metadata?.generation ?? 0) < (known?.generation ?? 0)
      : before?.metadata?.uid !== known?.uid;
    if (this.#isAhead && isOlder) return;
    this.#isAhead = false;
    this.#object = watched;
    this.cache.settle(contentsOf(watched));
  }

  /** Takes a copy that a request gave, unless the watch has brought a later one meanwhile. */
  #learn(object: StoreObject | undefined): void {
    const [given, watched] = [object?.metadata, this.#watched?.metadata];
    this.#isAhead = given?.uid !== watched?.uid || (given?.generation ?? 0) > (watched?.generation ?? 0);
    this.#object = this.#isAhead ? object : this.#watched;
    if (this.#isAhead) void this.#recheck();
  }

  /** After etcd is restored from a backup, the watch never catches up with a copy from before. */
  async #recheck(): Promise<void> {
    if (this.#isRecheckDue) return;
    this.#isRecheckDue = true;
    const { clock, signal } = this.host;
    const isAhead = (): boolean => this.#isAhead && !signal.aborted;
    while (isAhead()) {
      const known = this.#object;
      await sleep(clock, RECHECK_MS, signal);
      if (!isAhead() || this.#object !== known) continue;
      const read = await this.#get().then(
        (object) => ({ object }),
        () => undefined,
      );
      if (!read || this.#object !== known || this.#sending) continue;
      this.#learn(read.object);
      this.cache.settle(contentsOf(this.#object));
    }
    this.#isRecheckDue = false;
  }

  async #sendAll(): Promise<void> {
    // Writes that are made in one go are sent in one go.
    await new Promise(setImmediate);
    while (this.cache.backlog > 0 && isEnforcing(this.host) && !this.host.signal.aborted) {
      const outcomes = await this.#sendBatch();
      if (outcomes) this.cache.settle(contentsOf(this.#object), outcomes);
    }
    this.#sending = undefined;
  }

  /** Writes the whole object by compare-and-swap, so each edit is made once, and against what is really stored. */
  async #sendBatch(): Promise<Plan["outcomes"] | undefined> {
    const { clock, log, signal } = this.host;
    const batch = this.cache.takeBatch();
    const sent = new Map<string, Plan>();
    let mustRead = !this.cache.isLoaded;
    for (let failures = 1; !signal.aborted; mustRead = true) {
      try {
        const base = mustRead ? await this.#read() : this.#object;
        const landed = base?.lastWrites?.map((mark) => sent.get(mark)).find(Boolean);
        if (landed) return landed.outcomes;
        const before = contentsOf(base);
        const planned = plan(before, batch);
        // One mark for each copy that is built on: of the writes that build on one, at most one can succeed.
        const mark = `${this.#writer}/${base?.metadata?.resourceVersion ?? randomUUID()}`;
        if (planned.contents.equals(before)) {
          // That there is nothing to write is believed only of a fresh copy.
          if (mustRead) return planned.outcomes;
          continue;
        }
        sent.set(mark, planned);
        await this.#write(base, planned.contents, mark);
        return planned.outcomes;
      } catch (error) {
        const isRace = isKubeError(error, "Conflict", "AlreadyExists");
        if (!isRace && signal.reason === undefined && this.lastFailure !== messageOf(error)) {
          log.warn(
            { store: this.#address.name, reason: (this.lastFailure = messageOf(error)) },
            "could not write the Store; trying again",
          );
        }
        if (isKubeError(error, "KindNotServed", "NotFound")) await this.#install().catch(() => undefined);
        await sleep(clock, backoffDelay(failures++, isRace ? AFTER_CONFLICT : AFTER_FAILURE), signal);
      }
    }
    return undefined;
  }

  async #read(): Promise<StoreObject | undefined> {
    const object = await this.#get();
    this.#learn(object);
    return object;
  }

  #get(): Promise<StoreObject | undefined> {
    return this.connection.client.get<StoreObject>(this.#address, { signal: this.host.signal, timeoutMs: REQUEST_MS });
  }

  async #write(base: StoreObject | undefined, contents: Contents, mark: string): Promise<void> {
    const { client } = this.connection;
    const others = base?.lastWrites?.filter((earlier) => !earlier.startsWith(this.#writer)) ?? [];
    const object: StoreObject = {
      apiVersion: apiVersionOf(STORE_KIND),
      kind: STORE_KIND.kind,
      metadata: { name: this.#address.name, namespace: this.#address.namespace },
      ...base,
      capability: this.place.capability,
      data: Object.fromEntries(contents.entries),
      lastWrites: [mark, ...others].slice(0, WRITERS_REMEMBERED),
    };
    const options = { signal: this.host.signal, timeoutMs: REQUEST_MS };
    this.#learn(
      await (base ? client.update<StoreObject>(object, options) : client.create<StoreObject>(object, options)),
    );
    this.lastFailure = undefined;
  }
}

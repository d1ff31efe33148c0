import {
  type GroupVersionKind,
  type Informer,
  type Informers,
  kindKey,
  type KubeClient,
  onAbort,
  type Selection,
} from "@pratique/core";
import { Heartbeat } from "./heartbeat.js";
import { type Dependencies, dependenciesOf } from "./dependencies.js";
import { informerOf } from "./informer.js";
import { Reflector, type ReflectorSettings } from "./reflector.js";

export interface InformersOptions extends Dependencies {
  client: KubeClient;
  /** Listeners hear nothing of these. Their objects are cached all the same, since policies may look them up. */
  ignoredNamespaces?: readonly string[];
  /** The longest that one watch lasts, and so about the longest that a lost right goes unnoticed. By default 45. */
  watchSeconds?: number;
  /** How often a kind is listed afresh though nothing has failed. By default every 30 minutes. */
  relistMs?: number;
}

interface Shared {
  reflector: Reflector;
  holders: number;
  stop(): void;
}

/** One watch and one cache for each kind, for as long as anyone holds it. */
export class SharedInformers implements Informers {
  readonly #shared = new Map<string, Shared>();
  readonly #settings: Omit<ReflectorSettings, "heartbeat">;
  readonly #ignoredNamespaces: readonly string[];
  /** Runs while any informer is held. */
  #heartbeat: { heartbeat: Heartbeat; life: AbortController } | undefined;

  constructor(options: InformersOptions) {
    const { client, ignoredNamespaces = [], watchSeconds = 45, relistMs = 30 * 60_000 } = options;
    this.#settings = { ...dependenciesOf(options), client, watchSeconds, relistMs };
    this.#ignoredNamespaces = ignoredNamespaces;
  }

  get isConnected(): boolean {
    return this.#heartbeat?.heartbeat.isConnected ?? true;
  }

  hold(kind: GroupVersionKind, signal: AbortSignal, selection: Selection = {}): Informer {
    return informerOf(this.#acquire(kind, signal, selection), signal, selection, this.#ignoredNamespaces);
  }

  #acquire(
    kind: GroupVersionKind,
    signal: AbortSignal,
    { namespace, labelSelector, fieldSelector }: Selection,
  ): Reflector {
    const key = JSON.stringify([kindKey(kind), namespace, labelSelector, fieldSelector]);
    const shared = this.#shared.get(key) ?? this.#start(kind, { namespace, labelSelector, fieldSelector });
    this.#shared.set(key, shared);
    shared.holders++;
    onAbort(signal, () => {
      if (--shared.holders > 0) return;
      this.#shared.delete(key);
      shared.stop();
      if (this.#shared.size > 0) return;
      this.#heartbeat?.life.abort();
      this.#heartbeat = undefined;
    });
    return shared.reflector;
  }

  #start(kind: GroupVersionKind, selection: Selection): Shared {
    const controller = new AbortController();
    const { heartbeat } = (this.#heartbeat ??= this.#startHeartbeat());
    const reflector = new Reflector(kind, selection, { ...this.#settings, heartbeat }, controller.signal);
    const labels = { kind: reflector.name, selection: Object.values(selection).filter(Boolean).join(" ") };
    const track = (name: string, help: string, read: () => number): void => {
      const gauge = this.#settings.metrics.gauge({ name, help, labelNames: Object.keys(labels) });
      onAbort(controller.signal, gauge.track(read, labels));
    };
    track(
      "watch_staleness_seconds",
      "For how long a cache may have been missing changes",
      () => reflector.stalenessMs / 1000,
    );
    track("cached_objects", "Objects in an informer's cache", () => reflector.cache.store.size);
    void reflector.run();
    return { reflector, holders: 0, stop: () => controller.abort() };
  }

  #startHeartbeat(): { heartbeat: Heartbeat; life: AbortController } {
    const life = new AbortController();
    const heartbeat = new Heartbeat(this.#settings, {
      missed: (error) => this.#shared.forEach(({ reflector }) => reflector.dropWatch(error)),
      recovered: (failedAt) => this.#shared.forEach(({ reflector }) => reflector.recover(failedAt)),
    });
    const gauge = this.#settings.metrics.gauge({
      name: "api_server_reachable",
      help: "1 while the API server answers",
    });
    onAbort(
      life.signal,
      gauge.track(() => Number(heartbeat.isConnected)),
    );
    void heartbeat.run(life.signal);
    return { heartbeat, life };
  }
}

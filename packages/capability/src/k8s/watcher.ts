import { EventEmitter } from "node:events";
import { cloneJson, type GroupVersionKind, messageOf, onAbort, type Selection } from "@pratique/core";
import { attachedHost } from "../attached-host.js";
import type { WatchPhase } from "../controllers/bindings.js";
import { outsideDryRun } from "../dry-run.js";
import { loggable } from "../secret-errors.js";
import { withK8sErrors } from "./error.js";
import { needsCluster } from "./gateway.js";

/** A watch of one's own. Unlike a chain's `Watch`, it runs on every replica that starts it. */
export class Watcher<T> {
  /** Emits `connect`, `data` (object, phase), `data_error` (what the callback threw) and `abort`. */
  readonly events = new EventEmitter();
  #life: AbortController | undefined;

  constructor(
    private readonly kind: GroupVersionKind,
    private readonly selection: Selection,
    private readonly callback: (object: T, phase: WatchPhase) => unknown,
  ) {}

  /** Resolves once the existing objects have been reported, or the API server has refused. It reconnects for ever. */
  start(): Promise<AbortController> {
    return withK8sErrors(() => outsideDryRun(() => this.#start()));
  }

  close(): void {
    this.#life?.abort();
  }

  async #start(): Promise<AbortController> {
    const { connection, log, signal } = attachedHost();
    if (!connection) throw needsCluster(`a watch of ${this.kind.kind}`);
    this.close();
    const life = (this.#life = new AbortController());
    const stopListening = onAbort(signal.aborted ? undefined : signal, () => life.abort());
    onAbort(life.signal, () => {
      stopListening();
      this.events.emit("abort");
    });
    const informer = connection.informers.hold(this.kind, life.signal, this.selection);
    informer.subscribe(({ type, object }) => {
      const copy = cloneJson(object) as T;
      new Promise((resolve) => {
        this.events.emit("data", copy, type);
        resolve(this.callback(copy, type));
      }).catch((error: unknown) => {
        log.error({ kind: this.kind.kind, reason: messageOf(loggable(error, object)) }, "a watch's callback failed");
        this.events.emit("data_error", error);
      });
    });
    await informer.settled().catch(() => undefined);
    if (informer.isFilled) this.events.emit("connect");
    return life;
  }
}

import { EventEmitter } from "node:events";
import {
  type Change,
  cloneJson,
  type GroupVersionKind,
  type Host,
  type KubeClient,
  type KubeObject,
  messageOf,
  onAbort,
} from "@pratique/core";
import { retryUntilDone } from "@pratique/watch-queue";
import type { WatchPhase } from "../controllers/bindings.js";
import { currentCapability, runAs } from "../current-capability.js";
import { outsideDryRun } from "../dry-run.js";
import { loggable } from "../secret-errors.js";
import { withK8sErrors } from "./error.js";
import { type ObjectSelectors, selectionOf } from "./api-client.js";
import { watchOffline } from "./offline-watch.js";

interface WatchTarget {
  kind: GroupVersionKind;
  plural: string | undefined;
  selectors: ObjectSelectors;
}

/** A watch of one's own. Unlike a chain's `Watch`, it runs on every replica that starts it. */
export class Watcher<T> {
  /** Emits `connect`, `data` (object, phase), `data_error` (what the callback threw) and `abort` (an error). */
  readonly events = new EventEmitter();
  #life: AbortController | undefined;

  constructor(
    private readonly target: WatchTarget,
    private readonly callback: (object: T, phase: WatchPhase) => unknown,
    private readonly hostOf: () => Host,
  ) {}

  /** Resolves once the existing objects have been reported, or the API server has refused. It reconnects for ever. */
  start(): Promise<AbortController> {
    return withK8sErrors(() => outsideDryRun(() => this.#start()));
  }

  close(): void {
    this.#life?.abort();
  }

  async #start(): Promise<AbortController> {
    const host = this.hostOf();
    const { connection, log, signal } = host;
    const { kind, plural, selectors } = this.target;
    this.close();
    const life = (this.#life = new AbortController());
    const stopListening = onAbort(signal.aborted ? undefined : signal, () => life.abort());
    onAbort(life.signal, () => {
      stopListening();
      this.events.emit("abort", life.signal.reason);
    });
    const capability = currentCapability();
    const report = ({ type, object }: Change): void => {
      const copy = cloneJson(object) as T;
      new Promise((resolve) =>
        runAs(capability, () => {
          this.events.emit("data", copy, type);
          resolve(this.callback(copy, type));
        }),
      ).catch((error: unknown) => {
        log.error({ kind: kind.kind, reason: messageOf(loggable(error, object)) }, "a watch's callback failed");
        this.events.emit("data_error", error);
      });
    };
    if (!connection) {
      const { resource = plural } = (await host.cluster.resourceOf(kind)) ?? {};
      const caller = { capability: capability?.name, moduleId: capability?.moduleId };
      const { name, namespace } = selectors;
      host.onApiCall?.({ kind, resource, name, namespace, verbs: ["list", "watch"], ...caller });
      await watchOffline(kind, selectors, { cluster: host.cluster, signal: life.signal }, report);
      this.events.emit("connect");
      return life;
    }
    const informer = connection.informers.hold(kind, life.signal, selectionOf(selectors));
    // The API server also says DELETED of an object that has only left the selectors. Later changes wait for the answer.
    const hasSelectors = Object.keys({ ...selectors.labels, ...selectors.fields }).length > 0;
    let last: Promise<void> | undefined;
    informer.subscribe((change) => {
      const isInDoubt = hasSelectors && change.type === "DELETED";
      if (!isInDoubt && !last) {
        report(change);
        return;
      }
      const isGone = (): Promise<boolean> => this.#isGone(connection.client, change.object, life.signal);
      const turn = (last ?? Promise.resolve()).then(async () => {
        const isTrue =
          !isInDoubt || (await retryUntilDone("confirm a deletion", isGone, { ...host, signal: life.signal }));
        if (isTrue && !life.signal.aborted) report(change);
        if (last === turn) last = undefined;
      });
      last = turn;
    });
    await informer.settled().catch(() => undefined);
    if (informer.isFilled) this.events.emit("connect");
    return life;
  }

  /** By a list, since the right to watch need not come with the right to get. */
  async #isGone(client: KubeClient, { metadata = {} }: KubeObject, signal: AbortSignal): Promise<boolean> {
    const { name, namespace, uid } = metadata;
    const { items } = await client.list(this.target.kind, { ...selectionOf({ name, namespace }), signal });
    return !items.some((object) => object.metadata?.uid === uid);
  }
}

import {
  type Change,
  cloneJson,
  type Connection,
  type Controller,
  type GroupVersionKind,
  type Host,
  type Informer,
  isRecord,
  type KeyStrategy,
  kindKey,
  type KubeObject,
  named,
} from "@pratique/core";
import { compileFilters } from "@pratique/matcher";
import {
  type Attempt,
  type Outcome,
  queueKey,
  scopeKey,
  selectionFor,
  type WatchScope,
  WorkQueue,
} from "@pratique/watch-queue";
import { loggable } from "../secret-errors.js";
import {
  type BoundAction,
  compilePhase,
  type FinalizeBinding,
  needsReplay,
  type WatchBinding,
  type WatchPhase,
} from "./bindings.js";
import { SharedControllers } from "./shared-controllers.js";
import { finalizerOn, runFinalizers } from "./finalizing.js";
import type { Handover } from "./handover.js";
import { watchedBy } from "./needs.js";
import type { Delivery } from "./replayable-watch.js";

export interface Watches {
  capability: string;
  watches: readonly WatchBinding[];
  finalizers: readonly FinalizeBinding[];
  strategy?: KeyStrategy;
  /** Undefined if no binding needs a replay. */
  handover(): Handover | undefined;
}

interface Job {
  /** Undefined for finalizing. */
  binding?: WatchBinding;
  subject: string;
  object: KubeObject;
  phase: WatchPhase;
  informer: Informer;
  hasRun?: boolean;
  /** Says that no later leader need do it again. */
  finish?: () => void;
}

type Listener = (change: Change, informer: Informer, delivery?: Delivery) => void;

const WATCH_CONCURRENCY = 64;
/** No later change can replace a failing deletion, so it is given up: after some 20 minutes. */
const DELETION_ATTEMPTS = 16;

/** One controller for each kind, so that callbacks which hang on one kind take no places from another. */
export function watchControllers(all: Watches): Controller[] {
  const kinds = new Set(all.watches.map(({ kind }) => kindKey(kind)));
  return [...kinds].map((id) => {
    const name = `${all.capability}/${id}`;
    const isOfKind = (binding: { kind: GroupVersionKind }): boolean => kindKey(binding.kind) === id;
    const own = { ...all, watches: all.watches.filter(isOfKind), finalizers: all.finalizers.filter(isOfKind) };
    return {
      name,
      async run(host) {
        if (host.connection) await new KindWatcher(name, own, host, host.connection).run();
        else host.log.warn({ controller: name }, "Watch, Reconcile and Finalize need a cluster, so they do not run");
      },
    };
  });
}

class KindWatcher {
  readonly #sharedControllers: SharedControllers;
  readonly #queue: WorkQueue<Job>;

  constructor(
    name: string,
    private readonly own: Watches,
    private readonly host: Host,
    private readonly connection: Connection,
  ) {
    this.#sharedControllers = SharedControllers.of(connection);
    const key = ({ object }: Job): string => queueKey(object, own.strategy);
    this.#queue = new WorkQueue<Job>({
      ...host,
      name,
      key,
      subject: (job) => job.subject,
      coalesce,
      shouldRetry: (job, failures) => job.phase !== "DELETED" || failures < DELETION_ATTEMPTS || giveUp(job),
      handle: async (job, attempt) => {
        const outcome = await this.#sharedControllers.inTurn(key(job), () => this.#work(job, attempt));
        this.#finish(job, attempt);
        return outcome;
      },
    });
  }

  async run(): Promise<void> {
    const { host, own } = this;
    const queues = new Set([this.#queue]);
    const scopes = new Map<string, { scope: WatchScope; listeners: Listener[] }>();
    const listen = (binding: BoundAction, listener: Listener): void => {
      for (const scope of watchedBy(binding, host.ignoredNamespaces)) {
        const listeners = scopes.get(scopeKey(scope))?.listeners ?? [];
        scopes.set(scopeKey(scope), { scope, listeners: [...listeners, listener] });
      }
    };
    own.watches.forEach((binding, index) => {
      const queue = binding.isQueued ? this.#queue : this.#unorderedQueue(binding);
      queues.add(queue);
      listen(binding, listenerOf(binding, index, queue));
    });
    // With no filter, since an object keeps the finalizer when it loses its labels.
    const finalizing: Listener = ({ type: phase, object }, informer) => {
      const isDue = phase !== "DELETED" && object.metadata?.deletionTimestamp && finalizerOn(object, host.id);
      if (isDue) this.#queue.add({ phase, object, informer, subject: `finalize ${queueKey(object)}` });
    };
    for (const binding of own.finalizers) listen(binding, finalizing);

    const handover = own.handover();
    for (const { scope, listeners } of scopes.values()) {
      const informer = this.connection.informers.hold(scope.kind, host.signal, selectionFor(scope));
      const tell = (change: Change, delivery?: Delivery): void =>
        new Set(listeners).forEach((listener) => listener(change, informer, delivery));
      if (!handover?.follow(scope, tell, host.signal)) informer.subscribe(tell);
    }
    const drained = Promise.all([...queues].map(({ stopped }) => stopped));
    await Promise.all([drained, handover?.keepSaving(host.signal, drained)]);
  }

  /** A `Watch` hears of every change once, and its calls can overlap. */
  #unorderedQueue(binding: WatchBinding): WorkQueue<Job> {
    let count = 0;
    return new WorkQueue<Job>({
      ...this.host,
      name: binding.name,
      key: ({ object }) => `${queueKey(object)} (${++count})`,
      concurrency: WATCH_CONCURRENCY,
      shouldRetry: giveUp,
      handle: async (job, attempt) => {
        await this.#call(binding, job.object, job.phase, attempt);
        this.#finish(job, attempt);
      },
    });
  }

  /** A callback that was told to stop may have returned with its work half done. */
  #finish(job: Job, { signal }: Attempt): void {
    if (!(signal.aborted && this.host.signal.aborted)) job.finish?.();
  }

  async #work(job: Job, attempt: Attempt): Promise<Outcome> {
    // It may have waited a long time for its key.
    attempt.signal.throwIfAborted();
    const { binding, phase } = job;
    if (!binding) {
      await runFinalizers(
        job.object,
        [...this.#sharedControllers.finalizers],
        { ...this.host, ...this.connection },
        attempt,
      );
      return undefined;
    }
    const object = job.hasRun ? this.#stillDue(job, binding) : job.object;
    if (!object) return undefined;
    job.hasRun = true;
    const answer = await this.#call(binding, object, phase, attempt);
    return isRecord(answer) && typeof answer.requeueAfterMs === "number"
      ? { requeueAfterMs: answer.requeueAfterMs }
      : undefined;
  }

  /** A retry or a requeue is about the object as it is now. It lapses when its event is no longer the truth. */
  #stillDue({ object, phase, informer }: Job, { filters }: WatchBinding): KubeObject | undefined {
    const current = informer.get(object.metadata?.name ?? "", object.metadata?.namespace);
    if (phase === "DELETED") return current ? undefined : object;
    return current && current.metadata?.uid === object.metadata?.uid && compileFilters(filters)(current)
      ? current
      : undefined;
  }

  async #call(binding: WatchBinding, object: KubeObject, phase: WatchPhase, attempt: Attempt): Promise<unknown> {
    const { action, name, alias } = binding;
    try {
      return await named(name, action)(cloneJson(object), phase, this.host.log.child({ policy: name, alias }), attempt);
    } catch (error) {
      throw loggable(error, object);
    }
  }
}

function listenerOf(binding: WatchBinding, index: number, queue: WorkQueue<Job>): Listener {
  const phaseOf = compilePhase(binding);
  const isReplayed = needsReplay(binding);
  return (change, informer, delivery) => {
    const phase = phaseOf(change);
    if (!phase || (delivery?.isReplay && !isReplayed)) return;
    const { object } = change;
    const subject = `${binding.name} (${index}) ${queueKey(object)}`;
    // Like a retry, a Reconcile of such an update is about the object as it is now.
    const hasRun = delivery?.isSuperseded;
    queue.add({ binding, phase, object, informer, subject, hasRun, finish: isReplayed ? delivery?.hold() : undefined });
  };
}

/** A callback that has not yet dealt with an object's arrival is still told that it was `ADDED`. */
function coalesce(earlier: Job, later: Job): Job | undefined {
  const isSameObject = earlier.object.metadata?.uid === later.object.metadata?.uid;
  if (!isSameObject && !earlier.hasRun) return undefined;
  earlier.finish?.();
  return isSameObject && earlier.phase === "ADDED" ? { ...later, phase: "ADDED" } : later;
}

/** The answer to a queue that asks whether to retry. A queue that is stopping does not ask, so its work is replayed. */
function giveUp(job: Job): false {
  job.finish?.();
  return false;
}

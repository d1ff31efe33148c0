import {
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
import { type Attempt, type Outcome, queueKey, WorkQueue } from "@pratique/watch-queue";
import { loggable } from "../secret-errors.js";
import { compilePhase, type FinalizeBinding, type WatchBinding, type WatchPhase } from "./bindings.js";
import { Commons } from "./commons.js";
import { finalizerOf, runFinalizers } from "./finalizing.js";

export interface Watches {
  capability: string;
  watches: readonly WatchBinding[];
  finalizers: readonly FinalizeBinding[];
  strategy?: KeyStrategy;
}

interface Job {
  /** Undefined for finalizing. */
  binding?: WatchBinding;
  subject: string;
  object: KubeObject;
  phase: WatchPhase;
  hasRun?: boolean;
}

const WATCH_CONCURRENCY = 64;
/** No later change can replace a failing deletion, so it is given up: after some 20 minutes. */
const DELETION_ATTEMPTS = 16;

/** One controller for each kind, so that callbacks which hang on one kind take no places from another. */
export function watchControllers(all: Watches): Controller[] {
  const kinds = new Map(all.watches.map(({ kind }) => [kindKey(kind), kind]));
  return [...kinds].map(([id, kind]) => {
    const name = `${all.capability}/${id}`;
    const isOfKind = (binding: { kind: GroupVersionKind }): boolean => kindKey(binding.kind) === id;
    const own = { ...all, watches: all.watches.filter(isOfKind), finalizers: all.finalizers.filter(isOfKind) };
    return {
      name,
      async run(host) {
        if (host.connection) await new KindWatcher(name, kind, own, host, host.connection).run();
        else host.log.warn({ controller: name }, "Watch, Reconcile and Finalize need a cluster, so they do not run");
      },
    };
  });
}

class KindWatcher {
  readonly #informer: Informer;
  readonly #commons: Commons;
  readonly #queue: WorkQueue<Job>;

  constructor(
    name: string,
    kind: GroupVersionKind,
    private readonly own: Watches,
    private readonly host: Host,
    private readonly connection: Connection,
  ) {
    this.#informer = connection.informers.hold(kind, host.signal);
    this.#commons = Commons.of(connection);
    const key = ({ object }: Job): string => queueKey(object, own.strategy);
    this.#queue = new WorkQueue<Job>({
      ...host,
      name,
      key,
      subject: (job) => job.subject,
      coalesce,
      shouldRetry: ({ phase }, failures) => phase !== "DELETED" || failures < DELETION_ATTEMPTS,
      handle: (job, attempt) => this.#commons.inTurn(key(job), () => this.#work(job, attempt)),
    });
  }

  async run(): Promise<void> {
    const queues = [this.#queue];
    this.own.watches.forEach((binding, index) => {
      const queue = binding.isQueued ? this.#queue : this.#unorderedQueue(binding);
      if (!binding.isQueued) queues.push(queue);
      const phaseOf = compilePhase(binding);
      this.#informer.subscribe((change) => {
        const phase = phaseOf(change);
        if (phase)
          queue.add({
            binding,
            phase,
            object: change.object,
            subject: `${binding.name} (${index}) ${queueKey(change.object)}`,
          });
      });
    });
    if (this.own.finalizers.length > 0) {
      const finalizer = finalizerOf(this.host.id);
      // With no filter, since an object keeps the finalizer when it loses its labels.
      this.#informer.subscribe(({ type: phase, object }) => {
        const isDue =
          phase !== "DELETED" && object.metadata?.deletionTimestamp && object.metadata.finalizers?.includes(finalizer);
        if (isDue) this.#queue.add({ phase, object, subject: `finalize ${queueKey(object)}` });
      });
    }
    await Promise.all(queues.map(({ stopped }) => stopped));
  }

  /** A `Watch` hears of every change once, and its calls can overlap. */
  #unorderedQueue(binding: WatchBinding): WorkQueue<Job> {
    let count = 0;
    return new WorkQueue<Job>({
      ...this.host,
      name: binding.name,
      key: ({ object }) => `${queueKey(object)} (${++count})`,
      concurrency: WATCH_CONCURRENCY,
      shouldRetry: () => false,
      handle: async ({ object, phase }, attempt) => {
        await this.#call(binding, object, phase, attempt);
      },
    });
  }

  async #work(job: Job, attempt: Attempt): Promise<Outcome> {
    // It may have waited a long time for its key.
    attempt.signal.throwIfAborted();
    const { binding, phase } = job;
    if (!binding) {
      await runFinalizers(job.object, this.#commons.finalizers, { ...this.host, ...this.connection }, attempt);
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
  #stillDue({ object, phase }: Job, { filters }: WatchBinding): KubeObject | undefined {
    const current = this.#informer.get(object.metadata?.name ?? "", object.metadata?.namespace);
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

/** A callback that has not yet dealt with an object's arrival is still told that it was `ADDED`. */
function coalesce(earlier: Job, later: Job): Job | undefined {
  if (earlier.object.metadata?.uid !== later.object.metadata?.uid) return earlier.hasRun ? later : undefined;
  return earlier.phase === "ADDED" ? { ...later, phase: "ADDED" } : later;
}

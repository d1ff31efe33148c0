import { performance } from "node:perf_hooks";
import type { WorkerOptions } from "node:worker_threads";
import { SharedStores } from "@pratique/capability/shared-stores";
import { createHost, type Host, isEnforcing, messageOf, type Plugin, sleep } from "@pratique/core";
import type { Evaluators, PendingReview } from "@pratique/webhook";
import { type ControllerSet, ControllerThread } from "./front/controller-thread.js";
import { Dispatcher } from "./front/dispatcher.js";
import { EvaluatorSet } from "./front/evaluator-set.js";
import { TrackedGauges } from "./front/metrics-relay.js";
import { lossCounter, PolicyThread, type ThreadSettings } from "./front/policy-thread.js";
import { resourceLimitsFor } from "./front/resource-limits.js";
import type { Source } from "./protocol.js";

export interface WorkerPoolOptions
  extends
    Partial<Pick<Host, "id" | "namespace" | "ignoredNamespaces" | "mode" | "log" | "metrics" | "connection">>,
    Pick<WorkerOptions, "execArgv" | "resourceLimits"> {
  /** What each thread runs: a module that calls `runPolicyThread`. */
  module: URL | string;
  /** How many evaluators. By default 2. */
  workers?: number;
  /** With `admission` it runs no controller, and with `controllers` no evaluator. By default `all`. */
  role?: "all" | "admission" | "controllers";
  /** For how long a controller may block its thread. By default 10 s. */
  controllerTimeoutMs?: number;
  /** As an Engine's. It gets the plugins' data, without their functions. */
  aroundLoad?: (plugins: readonly Plugin[], load: () => Promise<void>) => Promise<void>;
}

/** A set of policies whose modules have been evaluated, and whose plugins have not started. */
export interface PendingSet {
  /** Starts it and swaps it in. If that fails, it rejects, and the last good set goes on serving. */
  use(): Promise<void>;
}

const BUSY_TICK_MS = 20;
const IDLE_TICK_MS = 250;
/** Reviews that wait can keep old evaluators for up to their deadline, which a reload does not wait for. */
const RETIREMENT_AWAITED_MS = 2000;

/** Runs policies in worker threads. Give it to a webhook in place of an Engine. */
export class WorkerPool<Data = undefined> implements Evaluators {
  readonly #settings: ThreadSettings;
  readonly #workers: number;
  readonly #role: NonNullable<WorkerPoolOptions["role"]>;
  readonly #aroundLoad: NonNullable<WorkerPoolOptions["aroundLoad"]>;
  readonly #dispatcher: Dispatcher;
  readonly #controllers: ControllerThread;
  /** The one that serves, one that is starting, and those that are draining. */
  readonly #sets = new Set<EvaluatorSet>();
  readonly #life = new AbortController();
  #pending: PolicyThread | undefined;
  #plugins: readonly Plugin[] = [];
  #lastChange: Promise<unknown> = Promise.resolve();
  #lastSwap: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #tickMs = Infinity;
  #tickedAt = 0;

  constructor(options: WorkerPoolOptions) {
    const { module, workers = 2, role = "all", controllerTimeoutMs = 10_000, execArgv, resourceLimits } = options;
    if (!Number.isInteger(workers) || workers < 1) throw new RangeError(`"workers" must be 1 or more, not ${workers}`);
    const host = createHost(options);
    const worker = {
      execArgv,
      resourceLimits: { ...resourceLimitsFor(process.constrainedMemory()), ...resourceLimits },
    };
    this.#settings = {
      module,
      host,
      worker,
      gauges: new TrackedGauges(),
      stores: new SharedStores(host),
      threads: new Set(),
    };
    this.#workers = workers;
    this.#role = role;
    this.#aroundLoad = options.aroundLoad ?? ((_, load) => load());
    this.#dispatcher = new Dispatcher(workers);
    this.#controllers = new ControllerThread(this.#settings, controllerTimeoutMs);
    if (role === "controllers") this.#controllers.onDescribed = () => this.#refresh();
    this.#report(host);
  }

  /** Whether a set is serving, and its plugins have prepared. */
  get isReady(): boolean {
    if (this.#role === "controllers") return this.#controllers.isReady;
    return this.#dispatcher.set?.isReady === true && !this.#controllers.isPreparing;
  }

  /** The data of the set that is serving, without its functions. */
  get plugins(): readonly Plugin[] {
    return this.#plugins;
  }

  /** Starts fresh threads, which get `data`, and ends the old ones once they have answered what they have. */
  async load(data?: Data): Promise<void> {
    await (await this.read(data)).use();
  }

  /** The first half of `load`, for a caller that may yet find the files changed. It drops an earlier set that is unused. */
  async read(data?: Data, onMessage?: (message: unknown) => void): Promise<PendingSet> {
    this.#life.signal.throwIfAborted();
    this.#pending?.discard();
    const kind = this.#role === "controllers" ? "controllers" : "evaluator";
    const first = (this.#pending = new PolicyThread(kind, this.#settings));
    this.#tickEvery(IDLE_TICK_MS);
    const snapshot = await first.load({ data }, onMessage).catch((error: unknown) => {
      first.discard();
      throw error;
    });
    return {
      use: () => {
        if (this.#pending === first) this.#pending = undefined;
        const swap = this.#lastSwap.then(() => this.#swapIn(first, { data, snapshot }));
        this.#lastSwap = swap.catch(() => undefined);
        return swap;
      },
    };
  }

  submit(review: PendingReview): void {
    if (this.#role === "controllers") {
      review.refuse("error", "this replica runs only the controllers");
    } else if (this.#life.signal.aborted) {
      review.refuse("overloaded", "this replica has stopped; try again");
    } else {
      this.#dispatcher.submit(review);
      this.#tickEvery(BUSY_TICK_MS);
    }
  }

  /**
   * Runs the controllers of whichever set is serving. Resolves when `term` has aborted and they have stopped. Rejects if
   * their thread is blocked or dies, so that a leader can stand down; the next call starts another.
   */
  lead(term: AbortSignal): Promise<void> {
    return this.#controllers.lead(term);
  }

  /** Answers the reviews that evaluators have, stops every plugin, and ends the threads. */
  async stop(): Promise<void> {
    this.#life.abort();
    this.#pending?.discard();
    await Promise.all([this.#controllers.stop(), ...[...this.#sets].map((set) => set.retire())]);
    for (const thread of this.#settings.threads) thread.discard();
    this.#dispatcher.refuseOverdue(Infinity);
    clearInterval(this.#timer);
    await this.#settings.stores.close();
  }

  async #swapIn(first: PolicyThread, source: Source): Promise<void> {
    const { host } = this.#settings;
    // A replica that is not ready has no better set to serve meanwhile.
    const waitsUntilReady = this.isReady;
    if (this.#role === "controllers") {
      await first.channel.call("start", waitsUntilReady).catch(async (error: unknown) => {
        await first.stop();
        throw error;
      });
      this.#plugins = first.plugins ?? [];
      return this.#controllers.follow({ source, runs: "always" }, first);
    }

    const dispatcher = this.#dispatcher;
    const set: EvaluatorSet = new EvaluatorSet(source, this.#workers, this.#settings, {
      freed: () => dispatcher.freed(),
      handOn: (job) => dispatcher.handOn(job),
      described: () => dispatcher.set === set && this.#refresh(),
    });
    this.#sets.add(set);
    const old = dispatcher.set;
    let controllers: PolicyThread | undefined;
    let handedOver: Promise<void> | undefined;
    try {
      await set.start(first, waitsUntilReady);
      const controllerSet = { source, runs: this.#whenControllersRun(set.plugins) };
      controllers = await this.#controllers.prepare(controllerSet, waitsUntilReady);
      const swap = (): void => {
        dispatcher.set = set;
        handedOver = this.#controllers.follow(controllerSet, controllers);
      };
      await this.#announce(() => set.plugins, swap);
    } catch (error) {
      await Promise.all([this.#retire(set), controllers?.stop()]);
      throw error;
    }
    this.#refresh();
    dispatcher.freed();
    if (!old) return;
    const retired = this.#retire(old);
    await Promise.all([
      handedOver,
      Promise.race([retired, sleep(host.clock, RETIREMENT_AWAITED_MS, this.#life.signal)]),
    ]);
  }

  #whenControllersRun(all: readonly Plugin[]): ControllerSet["runs"] {
    const mayRun = ({ controllers = [], everyMode }: Plugin): boolean =>
      controllers.length > 0 && (everyMode === true || isEnforcing(this.#settings.host));
    const plugins = this.#role === "all" ? all.filter(mayRun) : [];
    if (plugins.length === 0) return "never";
    return plugins.some(({ standsBy }) => standsBy) ? "always" : "leading";
  }

  async #retire(set: EvaluatorSet): Promise<void> {
    await set.retire();
    this.#sets.delete(set);
  }

  /** For plugins that have changed their policies. */
  #refresh(): void {
    const current = (): readonly Plugin[] =>
      this.#dispatcher.set?.plugins ?? this.#controllers.plugins ?? this.#plugins;
    this.#announce(current).catch((error: unknown) => {
      if (!this.#life.signal.aborted) this.#settings.host.log.error({ reason: messageOf(error) }, "could not refresh");
    });
  }

  #announce(choose: () => readonly Plugin[], swap?: () => void): Promise<void> {
    const change = this.#lastChange.then(async () => {
      this.#life.signal.throwIfAborted();
      const plugins = choose();
      if (!swap && plugins === this.#plugins) return;
      await this.#aroundLoad(plugins, () => {
        swap?.();
        this.#plugins = plugins;
        return Promise.resolve();
      });
    });
    this.#lastChange = change.catch(() => undefined);
    return change;
  }

  /** It slows down again by itself. */
  #tickEvery(ms: number): void {
    if (ms >= this.#tickMs) return;
    clearInterval(this.#timer);
    this.#tickMs = ms;
    this.#tickedAt = performance.now();
    this.#timer = setInterval(() => this.#tick(), ms).unref();
  }

  #tick(): void {
    const now = performance.now();
    // If the whole process stood still, no thread is to blame for that time.
    const elapsedMs = Math.min(now - this.#tickedAt, this.#tickMs + 100);
    this.#tickedAt = now;
    const dispatcher = this.#dispatcher;
    if (this.#pending?.kind === "evaluator") this.#pending.observe(now, elapsedMs);
    this.#controllers.supervise(now, elapsedMs);
    for (const set of this.#sets) set.supervise(now, elapsedMs, set === dispatcher.set ? dispatcher.demand : undefined);
    dispatcher.refuseOverdue(now);

    const isBusy = dispatcher.hasBeenBusy() || [...this.#sets].some((set) => set.isBusy);
    if (!isBusy && this.#tickMs === BUSY_TICK_MS) this.#tickMs = Infinity;
    this.#tickEvery(isBusy ? BUSY_TICK_MS : IDLE_TICK_MS);
  }

  #report({ metrics }: Host): void {
    const serving = (): EvaluatorSet["serving"] => this.#dispatcher.set?.serving ?? [];
    const evaluators = metrics.gauge({ name: "evaluators", help: "Evaluator threads", labelNames: ["state"] });
    evaluators.track(() => serving().filter(({ isStuck }) => !isStuck).length, { state: "working" });
    evaluators.track(() => serving().filter(({ isStuck }) => isStuck).length, { state: "blocked" });
    metrics
      .gauge({ name: "admission_queued_requests", help: "Admission calls that wait for an evaluator" })
      .track(() => this.#dispatcher.queued);
    for (const thread of ["evaluator", "controllers"])
      for (const cause of ["blocked", "out_of_memory", "crashed"]) lossCounter(metrics).add(0, { thread, cause });
  }
}

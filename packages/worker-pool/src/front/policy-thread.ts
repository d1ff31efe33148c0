import { performance } from "node:perf_hooks";
import { MessageChannel, Worker, type WorkerOptions } from "node:worker_threads";
import type { SharedStores } from "@pratique/capability/shared-stores";
import { type Host, messageOf, noMetrics, type Plugin } from "@pratique/core";
import { Channel } from "../channel.js";
import type { Assignment, ChannelToThread, Outcome, Source, WorkerData } from "../protocol.js";
import { SharedMemory } from "../shared-memory.js";
import { CacheRelay } from "./cache-relay.js";
import { relayClient } from "./client-relay.js";
import { levelOf, relayLog } from "./log-relay.js";
import { MetricsRelay, type TrackedGauges } from "./metrics-relay.js";
import { relayStores } from "./store-relay.js";

export type ThreadKind = "evaluator" | "controllers";

/** A policy or a controller. */
export interface Callee {
  id: string;
  name: string;
}

/** Why a thread ended before it was told to. */
export interface Loss {
  cause: "blocked" | "out_of_memory" | "crashed";
  /** Completes "it …". */
  what: string;
  /** The review that it was running, or 0. */
  slot: number;
  callee: Callee | undefined;
}

/** What all the threads of a pool share. */
export interface ThreadSettings {
  module: URL | string;
  host: Host;
  worker: Pick<WorkerOptions, "execArgv" | "resourceLimits">;
  gauges: TrackedGauges;
  stores: SharedStores;
  /** Those that have not ended. */
  threads: Set<PolicyThread>;
}

const IDLE_PING_MS = 250;
/** Compiling a large set of policies blocks a thread too. */
const MAX_BLOCKED_LOADING_MS = 60_000;
const STOP_MS = 15_000;
const CACHES_LINGER_MS = 15_000;

/** One worker thread, as the front sees it. */
export class PolicyThread {
  readonly memory = new SharedMemory();
  readonly channel: ChannelToThread;
  /** Their data, once they have started. */
  plugins: Plugin[] | undefined;
  isReady = false;
  /** For how long it has left a message unanswered. Time in which the front stood still does not count. */
  blockedMs = 0;
  onOutcomes?: (outcomes: Outcome[], hasTakenBatch: boolean) => void;
  onDescribed?: () => void;
  onLoss?: (loss: Loss) => void;
  readonly #worker: Worker;
  readonly #life = new AbortController();
  readonly #metrics: MetricsRelay;
  readonly #caches: CacheRelay | undefined;
  readonly #callees = new Map<number, Callee>();
  /** Whether each message that waits for its acknowledgement holds reviews. */
  readonly #unacknowledged: boolean[] = [];
  /** How long each policy was seen to run while the thread has been blocked. */
  readonly #blockers = new Map<number, number>();
  #askedAt = 0;
  #pingedAt = 0;

  constructor(
    readonly kind: ThreadKind,
    private readonly settings: ThreadSettings,
  ) {
    const { id, namespace, ignoredNamespaces, mode, log, metrics, connection } = settings.host;
    const { port1, port2: port } = new MessageChannel();
    const workerData: WorkerData = {
      port,
      memory: this.memory.buffer,
      host: {
        id,
        namespace,
        ignoredNamespaces,
        mode,
        neverLeads: kind === "evaluator",
        neverAdmits: kind === "controllers",
      },
      isConnected: connection !== undefined,
      hasMetrics: metrics !== noMetrics,
      logLevel: levelOf(log),
    };
    this.#worker = new Worker(settings.module, { ...settings.worker, workerData, transferList: [port] });
    this.#worker.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "ERR_WORKER_OUT_OF_MEMORY") this.end("out_of_memory", "ran out of memory");
      else this.end("crashed", `crashed: ${messageOf(error)}`);
    });
    this.#worker.on("exit", (status) => this.end("crashed", `ended its thread with status ${status}`));

    const channel: ChannelToThread = (this.channel = new Channel(port1, (error) =>
      log.error({ reason: messageOf(error) }, "could not handle a message from a worker thread"),
    ));
    relayLog(channel, this.memory, log);
    this.#metrics = new MetricsRelay(channel, this.memory, metrics, settings.gauges);
    if (connection) relayClient(channel, connection.client, this.#life.signal);
    relayStores(channel, settings.stores, this.#life.signal);
    this.#caches = connection && new CacheRelay(channel, connection.informers);
    channel.handle({
      defineCallee: (number, calleeId, name) => void this.#callees.set(number, { id: calleeId, name }),
      describe: (plugins, isReady) => {
        this.plugins = plugins;
        this.isReady = isReady;
        this.onDescribed?.();
      },
      report: (outcomes, samples, isAcknowledgement) => {
        const hasTakenBatch = isAcknowledgement && this.#noteAcknowledgement();
        try {
          this.onOutcomes?.(outcomes, hasTakenBatch);
        } finally {
          this.#metrics.enter(samples);
        }
      },
    });
    settings.threads.add(this);
  }

  get isEnded(): boolean {
    return this.#life.signal.aborted;
  }

  /** Evaluates the modules. The first thread of a set gives the snapshot. */
  load(source: Source, onMessage?: (message: unknown) => void): Promise<Source["snapshot"]> {
    this.channel.handle({ tell: (message) => onMessage?.(message) });
    return this.channel.call("load", source);
  }

  assign(assignments: Assignment[], bodies?: ArrayBuffer[]): void {
    if (this.#unacknowledged.push(assignments.length > 0) === 1) this.#askedAt = performance.now();
    if (bodies) this.channel.move(bodies, "assign", assignments);
    else this.channel.post("assign", assignments);
  }

  /** Brings `blockedMs` up to date, `elapsedMs` after the last call. */
  observe(now: number, elapsedMs: number, pingMs = IDLE_PING_MS): void {
    if (this.#unacknowledged.length > 0) this.channel.receiveWaiting();
    if (this.#unacknowledged.length > 0) {
      const moreMs = Math.max(0, Math.min(elapsedMs, now - this.#askedAt));
      const { callee } = this.memory.running;
      this.blockedMs += moreMs;
      this.#blockers.set(callee, (this.#blockers.get(callee) ?? 0) + moreMs);
      if (!this.plugins && this.blockedMs > MAX_BLOCKED_LOADING_MS) this.endBlocked();
    } else if (now - this.#pingedAt >= pingMs) {
      this.#pingedAt = now;
      this.assign([]);
    }
  }

  /** Forgets who has blocked it so far, since it has gone on to other work. */
  resetBlame(): void {
    this.#blockers.clear();
  }

  /** The number of the policy that has blocked it longest, which need not be the one that runs last. 0 for our own code. */
  get blocker(): number {
    return [...this.#blockers].reduce((most, one) => (one[1] >= most[1] ? one : most), [0, 0])[0];
  }

  endBlocked(): void {
    this.end("blocked", `held its thread for ${Math.round(this.blockedMs)} ms, and was ended`, this.blocker);
  }

  /** Ends it at once, as a loss. */
  end(cause: Loss["cause"], what: string, blamed?: number): void {
    // What it sent before it died may hold answers.
    if (!this.isEnded) this.channel.receiveWaiting();
    if (this.isEnded) return;
    const { slot, callee: running } = this.memory.running;
    const callee = this.#callees.get(blamed ?? running);
    this.#close(new Error(`${callee?.name ?? "a worker thread"} ${what}`), CACHES_LINGER_MS);
    const { log, metrics } = this.settings.host;
    log.error(
      { thread: this.kind, policy: callee?.name, id: callee?.id, reason: `it ${what}` },
      "lost a worker thread",
    );
    lossCounter(metrics).add(1, { thread: this.kind, cause });
    this.onLoss?.({ cause, what, slot, callee });
  }

  /** Stops its plugins, which may have writes to finish, and then the thread. */
  async stop(): Promise<void> {
    const timeout = setTimeout(() => this.discard(), STOP_MS);
    await this.channel.call("stop").catch(() => undefined);
    clearTimeout(timeout);
    this.discard();
  }

  /** Ends it at once, as planned. */
  discard(): void {
    if (!this.isEnded) this.#close(new Error("the worker thread was stopped"), 0);
  }

  #close(reason: Error, lingerMs: number): void {
    this.#life.abort();
    this.settings.threads.delete(this);
    this.channel.close(reason);
    this.#metrics.close();
    this.#caches?.close(lingerMs);
    // Not awaited: a thread that waits in native code, as in `execSync`, ends only when that returns.
    void this.#worker.terminate();
  }

  #noteAcknowledgement(): boolean {
    const heldReviews = this.#unacknowledged.shift() === true;
    if (this.#unacknowledged.length > 0) this.#askedAt = performance.now();
    if (this.blockedMs > 0) this.#blockers.clear();
    this.blockedMs = 0;
    return heldReviews;
  }
}

export function lossCounter(metrics: Host["metrics"]): ReturnType<Host["metrics"]["counter"]> {
  return metrics.counter({
    name: "worker_restarts_total",
    help: "Worker threads that were blocked, ran out of memory or crashed",
    labelNames: ["thread", "cause"],
  });
}

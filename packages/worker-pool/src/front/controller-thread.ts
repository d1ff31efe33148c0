import { backoffDelay, messageOf, onAbort, type Plugin, sleep } from "@pratique/core";
import type { Source } from "../protocol.js";
import { PolicyThread, type ThreadSettings } from "./policy-thread.js";
import { EVERYONE, SUSPENDED, Suspensions } from "./suspensions.js";

/** One set of policies, as far as its controllers are concerned. */
export interface ControllerSet {
  source: Source;
  /** When its thread is to run. */
  runs: "never" | "leading" | "always";
}

interface Running {
  set: ControllerSet;
  thread: PolicyThread;
  /** Resolves when the controllers have stopped. */
  leading?: Promise<unknown> | undefined;
}

const RESTART = { firstMs: 500, maxMs: 30_000 };
const HEALTHY_MS = 120_000;
const DRAIN_MS = 30_000;
/** Once the Lease is lost, another replica may start its controllers at any moment. */
const DRAIN_WITHOUT_LEASE_MS = 2000;

/** Runs the controllers in a thread of their own, and never those of two sets side by side. */
export class ControllerThread {
  /** Called when what the thread's plugins are may have changed. */
  onDescribed?: () => void;
  readonly #life = new AbortController();
  #suspensions: Suspensions;
  #set: ControllerSet | undefined;
  #running: Running | undefined;
  #term: { signal: AbortSignal; fail(error: Error): void } | undefined;
  #lastChange: Promise<unknown> = Promise.resolve();
  #hasPrepared = false;
  #failures = 0;
  #failedAt = 0;

  constructor(
    private readonly settings: ThreadSettings,
    private readonly maxBlockedMs: number,
  ) {
    this.#suspensions = new Suspensions(settings.host);
  }

  get isReady(): boolean {
    return this.#running?.thread.isReady === true;
  }

  /** Whether the replica's first thread has yet to listen for changes. Nothing that happens to it later holds up admission. */
  get isPreparing(): boolean {
    this.#hasPrepared ||= this.isReady || this.#failures > 0;
    return !this.#hasPrepared && this.#set?.runs === "always";
  }

  get plugins(): readonly Plugin[] | undefined {
    return this.#running?.thread.plugins;
  }

  /** Starts the set's thread for `follow`, if it is to run at once. Its controllers do not run yet. */
  async prepare(set: ControllerSet, waitsUntilReady: boolean): Promise<PolicyThread | undefined> {
    return this.#isWanted(set) ? this.#start(set.source, waitsUntilReady) : undefined;
  }

  /** `started` is a thread of that set whose plugins have started. Resolves once the old set's thread has gone. */
  follow(set: ControllerSet, started?: PolicyThread): Promise<void> {
    this.#hasPrepared ||= this.#set !== undefined;
    this.#set = set;
    this.#failures = 0;
    this.#suspensions.close();
    this.#suspensions = new Suspensions(this.settings.host);
    return this.#inTurn(() => this.#reconcile(started?.isEnded === false ? { set, thread: started } : undefined));
  }

  /** Resolves when `signal` has aborted and the controllers have stopped. Rejects if their thread is lost. */
  async lead(signal: AbortSignal): Promise<void> {
    try {
      await new Promise<void>((resolve, fail) => {
        this.#term = { signal, fail };
        onAbort(signal, resolve);
        void this.#inTurn(() => this.#reconcile());
      });
    } finally {
      this.#term = undefined;
    }
    const { reason } = signal as { reason: unknown };
    await this.#resign(this.#running, reason instanceof Error && reason.name === "LeadershipLost" ? reason : undefined);
  }

  supervise(now: number, elapsedMs: number): void {
    for (const thread of this.settings.threads) {
      if (thread.kind !== "controllers") continue;
      thread.observe(now, elapsedMs);
      if (thread.plugins && thread.blockedMs >= this.maxBlockedMs) thread.endBlocked();
    }
  }

  async stop(): Promise<void> {
    this.#life.abort();
    this.#set = undefined;
    this.#suspensions.close();
    await this.#retire(this.#running);
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    return (this.#lastChange = this.#lastChange.then(change).catch((error: unknown) => {
      if (this.#life.signal.aborted) return;
      this.settings.host.log.error({ reason: messageOf(error) }, "could not start the controllers; trying again");
      this.#noteFailure(new Error("the controllers' thread did not start"));
    }));
  }

  /** A new thread listens before the old one stops, so that no change falls between them. */
  async #reconcile(given?: Running): Promise<void> {
    const [set, old] = [this.#set, this.#running];
    if (!set) return;
    if (given ?? old?.set !== set) {
      this.#running = undefined;
      if (given) this.#adopt(given);
      await this.#retire(old);
    }
    if (!this.#running && this.#isWanted(set)) {
      const { clock } = this.settings.host;
      const pauseMs = this.#failures > 1 ? this.#failedAt + backoffDelay(this.#failures, RESTART) - clock.now() : 0;
      if (pauseMs > 0) await sleep(clock, pauseMs, this.#life.signal);
      const source = { ...set.source, isLateThread: true };
      this.#adopt({ set, thread: await this.#start(source, false, this.#suspensions.remaining(EVERYONE)) });
    }
    const running = this.#running;
    if (!running || running.leading || !this.#term || this.#term.signal.aborted) return;
    running.leading = running.thread.channel.call("lead").catch(() => undefined);
  }

  #isWanted({ runs }: ControllerSet): boolean {
    return runs === "always" || (runs === "leading" && this.#term !== undefined);
  }

  async #start(
    source: Source,
    waitsUntilReady: boolean,
    suspended: Iterable<[id: string, ms: number]> = [],
  ): Promise<PolicyThread> {
    this.#life.signal.throwIfAborted();
    const thread = new PolicyThread("controllers", this.settings);
    try {
      await thread.load(source);
      for (const [id, ms] of suspended) thread.channel.post("suspend", id, SUSPENDED, ms);
      await thread.channel.call("start", waitsUntilReady);
      return thread;
    } catch (error) {
      await thread.stop();
      throw error;
    }
  }

  #adopt(running: Running): void {
    this.#running = running;
    (running.thread.onDescribed = () => this.onDescribed?.())();
    running.thread.onLoss = ({ callee, what }) => {
      if (this.#running !== running) return;
      this.#running = undefined;
      if (callee) this.#suspensions.strike(callee, EVERYONE);
      this.#noteFailure(new Error(`${callee?.name ?? "the controllers' thread"} ${what}`));
    };
  }

  /** The leader stands down, so that a replica with working controllers can take the Lease. */
  #noteFailure(error: Error): void {
    const now = this.settings.host.clock.now();
    this.#failures = now - this.#failedAt > HEALTHY_MS ? 1 : this.#failures + 1;
    this.#failedAt = now;
    this.#term?.fail(error);
    this.#term = undefined;
    void this.#inTurn(() => this.#reconcile());
  }

  async #resign(running: Running | undefined, lost?: Error): Promise<void> {
    if (!running?.leading) return;
    const { thread } = running;
    thread.channel.post("resign", lost?.message);
    const cancel = this.settings.host.clock.setTimer(lost ? DRAIN_WITHOUT_LEASE_MS : DRAIN_MS, () =>
      thread.end("blocked", "did not stop its controllers in time, and was ended", 0),
    );
    await running.leading;
    cancel();
    running.leading = undefined;
  }

  async #retire(running: Running | undefined): Promise<void> {
    await this.#resign(running);
    await running?.thread.stop();
  }
}

import { performance } from "node:perf_hooks";
import { isDeepStrictEqual } from "node:util";
import { backoffDelay, messageOf, type Plugin } from "@pratique/core";
import type { Source } from "../protocol.js";
import { Evaluator, type EvaluatorListener } from "./evaluator.js";
import { PolicyThread, type ThreadSettings } from "./policy-thread.js";
import { Suspensions } from "./suspensions.js";

export interface SetListener extends EvaluatorListener {
  /** What its plugins match may have changed. */
  described(): void;
}

/** How many more than `workers` there may be while some are stuck. */
const SPARES = 2;
const SPARE_KEPT_MS = 30_000;
/** One that is blocked for so long gets a spare though nobody waits, since the last free one may be blocked next. */
const SPARE_AHEAD_MS = 1000;
const EVICTABLE_MS = 1000;
const HEALTHY_MS = 120_000;
const RESTART = { firstMs: 500, maxMs: 30_000 };

/** The evaluators of one set of policies, kept up to their number. */
export class EvaluatorSet {
  /** Those that take reviews. */
  serving: Evaluator[] = [];
  readonly suspensions: Suspensions;
  /** With those that are starting or draining. */
  readonly #all = new Set<Evaluator>();
  #starting = 0;
  #failedStarts = 0;
  #nextStartAt = 0;
  #strayLosses = { count: 0, at: 0 };
  #lastStuckAt = 0;
  #evicted: Evaluator | undefined;
  #hasBeenReady = false;
  #isRetired = false;
  #plugins: Plugin[] = [];

  constructor(
    private readonly source: Source,
    private readonly workers: number,
    private readonly settings: ThreadSettings,
    private readonly listener: SetListener,
  ) {
    this.suspensions = new Suspensions(settings.host);
  }

  /** It stays so while an evaluator is being replaced, unless that fails and leaves none. */
  get isReady(): boolean {
    return (
      this.#hasBeenReady &&
      (this.serving.length > 0 || (this.#failedStarts === 0 && performance.now() >= this.#nextStartAt))
    );
  }

  get isBusy(): boolean {
    return [...this.#all].some((evaluator) => !evaluator.isIdle || evaluator.thread.blockedMs > 0);
  }

  /** Those of every evaluator, since a plugin can change its policies in one a moment before it does in the next. */
  get plugins(): readonly Plugin[] {
    return this.#plugins;
  }

  /** `first` has loaded already. */
  async start(first: PolicyThread, waitsUntilReady: boolean): Promise<void> {
    const others = Array.from({ length: this.workers - 1 }, () => this.#add(undefined, waitsUntilReady));
    await Promise.all([this.#add(first, waitsUntilReady), ...others]);
  }

  /** `demand` says who is waiting: nobody, only heavy callers, or others too. Only the set that serves is told. */
  supervise(now: number, elapsedMs: number, demand?: "none" | "heavy" | "light"): void {
    for (const evaluator of this.#all) evaluator.supervise(now, elapsedMs);
    if (demand === undefined || this.#isRetired) return;
    const { serving, workers } = this;
    const total = serving.length + this.#starting;
    const stuck = serving.filter(({ isStuck }) => isStuck);
    const working = total - stuck.length;
    if (stuck.length > 0) this.#lastStuckAt = now;
    const isNeeded = demand !== "none" || stuck.some(({ thread }) => thread.blockedMs >= SPARE_AHEAD_MS);
    // One at a time, or each would start more slowly, on the CPU that those which are stuck leave over.
    const wantsSpare = working < (isNeeded ? workers : 1) && total < workers + SPARES && this.#starting === 0;
    if (total < workers || wantsSpare) {
      if (now >= this.#nextStartAt) this.#replenish(now);
    } else if (working === 0 && demand === "light") {
      this.#evictLongestStuck(stuck);
    } else if (serving.length > workers && now - this.#lastStuckAt > SPARE_KEPT_MS) {
      void this.#retire(serving.at(-1));
    }
  }

  /** Each stops once it has answered what it has. */
  async retire(): Promise<void> {
    this.#isRetired = true;
    this.suspensions.close();
    await Promise.all([...this.#all].map((evaluator) => this.#retire(evaluator)));
  }

  #replenish(now: number): void {
    this.#add(undefined, this.#hasBeenReady).then(
      () => (this.#failedStarts = 0),
      (error: unknown) => {
        if (this.#isRetired) return;
        this.#nextStartAt = now + backoffDelay(++this.#failedStarts, RESTART);
        this.settings.host.log.error({ reason: messageOf(error) }, "could not start an evaluator; trying again");
      },
    );
  }

  async #add(loaded: PolicyThread | undefined, waitsUntilReady: boolean): Promise<void> {
    const thread = loaded ?? new PolicyThread("evaluator", this.settings);
    const evaluator = new Evaluator(thread, this.listener);
    thread.onLoss = (loss) => {
      this.#remove(evaluator);
      const caller = evaluator.giveUp(loss, this.#evicted === evaluator);
      if (loss.callee && !this.#isRetired) this.suspensions.strike(loss.callee, caller ?? "no request");
      if (caller === undefined) this.#noteStrayLoss();
      this.listener.freed();
    };
    this.#all.add(evaluator);
    this.#starting++;
    try {
      if (!loaded) await thread.load({ ...this.source, isLateThread: this.#hasBeenReady });
      await thread.channel.call("start", waitsUntilReady);
    } catch (error) {
      await thread.stop();
      this.#remove(evaluator);
      throw error;
    } finally {
      this.#starting--;
    }
    if (this.#isRetired || thread.isEnded) return;
    this.serving = [...this.serving, evaluator];
    (thread.onDescribed = () => this.#describe())();
    this.listener.freed();
  }

  /** No request is to blame, so nothing can be suspended, and the next thread may well go the same way. */
  #noteStrayLoss(): void {
    const now = performance.now();
    const count = now - this.#strayLosses.at > HEALTHY_MS ? 1 : this.#strayLosses.count + 1;
    this.#strayLosses = { count, at: now };
    if (count > this.workers) this.#nextStartAt = now + backoffDelay(count - this.workers, RESTART);
  }

  #describe(): void {
    const threads = this.serving.map(({ thread }) => thread);
    if (threads.length === 0) return;
    this.#hasBeenReady ||= this.#starting === 0 && threads.every(({ isReady }) => isReady);
    const plugins: Plugin[] = [];
    for (const plugin of threads.flatMap((thread) => thread.plugins ?? [])) {
      if (!plugins.some((one) => one.name === plugin.name && isDeepStrictEqual(one, plugin))) plugins.push(plugin);
    }
    if (isDeepStrictEqual(plugins, this.#plugins)) return;
    this.#plugins = plugins;
    this.listener.described();
  }

  #evictLongestStuck(stuck: readonly Evaluator[]): void {
    const [longest] = stuck.toSorted((a, b) => b.thread.blockedMs - a.thread.blockedMs);
    if (!longest || longest.thread.blockedMs < EVICTABLE_MS) return;
    this.#evicted = longest;
    longest.thread.endBlocked();
  }

  async #retire(evaluator: Evaluator | undefined): Promise<void> {
    if (!evaluator) return;
    this.serving = this.serving.filter((other) => other !== evaluator);
    await evaluator.retire();
    this.#remove(evaluator);
  }

  #remove(evaluator: Evaluator): void {
    this.#all.delete(evaluator);
    this.serving = this.serving.filter((other) => other !== evaluator);
    if (!this.#isRetired) this.#describe();
  }
}

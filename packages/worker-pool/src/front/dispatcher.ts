import { performance } from "node:perf_hooks";
import type { PendingReview } from "@pratique/webhook";
import { callerOf } from "./caller.js";
import type { Evaluator, EvaluatorListener } from "./evaluator.js";
import type { EvaluatorSet } from "./evaluator-set.js";
import { FairQueue } from "./fair-queue.js";
import { Job, LARGE_BYTES } from "./job.js";
import { place } from "./placement.js";

/** The least time in which running a review again is worth trying. */
const LAST_CHANCE_MS = 20;
/** Waking an evaluator costs more than a quick review. So while reviews keep arriving, the first waits up to this long for them. */
const GATHER_MS = 1;
/** After a longer pause, the next review is unlikely to have company. */
const LULL_MS = 5;

/** Queues reviews, and gives each to an evaluator of the set that is serving. */
export class Dispatcher implements EvaluatorListener {
  set: EvaluatorSet | undefined;
  readonly #queue = new FairQueue<Job>();
  #isDue = false;
  #hasHadReviews = false;
  #hasNewReviews = false;
  #gatherUntil = 0;
  #dispatchedAt = -Infinity;

  constructor(private readonly workers: number) {}

  get queued(): number {
    return this.#queue.length;
  }

  get demand(): "none" | "heavy" | "light" {
    if (this.queued === 0) return "none";
    return [...this.#queue.backlogged].every((flow) => flow.isHeavy || flow.assigned > 0) ? "heavy" : "light";
  }

  /** Since it was last asked. */
  hasBeenBusy(): boolean {
    const isBusy = this.#hasHadReviews || this.queued > 0;
    this.#hasHadReviews = false;
    return isBusy;
  }

  submit(review: PendingReview): void {
    this.#hasHadReviews = this.#hasNewReviews = true;
    const { startedAt } = review;
    if (this.queued === 0 && startedAt - this.#dispatchedAt < LULL_MS) this.#gatherUntil = startedAt + GATHER_MS;
    const caller = callerOf(review.chunks);
    const flow = this.#queue.flowOf(review.size > LARGE_BYTES ? `large ${caller}` : caller, caller);
    this.#queue.add(new Job(review, flow));
    for (let job; (job = this.#queue.shed());) job.refuse("the queue is full, and this caller has the most in it");
    this.freed();
  }

  handOn(job: Job): void {
    const { dueAt } = job.review;
    job.startBy = job.culprit ? dueAt - LAST_CHANCE_MS : (performance.now() + dueAt) / 2;
    this.#queue.add(job, true);
    this.freed();
  }

  /** Waits for the end of this turn of the event loop, so that reviews which came together go together. */
  freed(): void {
    if (this.#isDue || this.queued === 0) return;
    this.#isDue = true;
    setImmediate(this.#dispatch);
  }

  /** Refuses those that have waited too long, or that nobody waits for any more. */
  refuseOverdue(now: number): void {
    for (const job of this.#queue.removeAll(({ startBy, review }) => now > startBy || review.isAbandoned))
      job.refuse("no evaluator was free for this caller in time");
    this.freed();
  }

  readonly #dispatch = (): void => {
    this.#isDue = false;
    const now = performance.now();
    const isGathering = this.#hasNewReviews && now < this.#gatherUntil;
    this.#hasNewReviews = false;
    if (isGathering) this.freed();
    if (isGathering || !this.set) return;
    this.#dispatchedAt = now;
    const { serving, suspensions } = this.set;
    // The queue takes the last job for which this held.
    let chosen: Evaluator | undefined;
    const canStart = (job: Job): boolean => {
      const evaluator = place(job, serving, this.workers);
      chosen = evaluator ?? chosen;
      return evaluator !== undefined;
    };
    for (let job; (job = this.#queue.take(canStart));) {
      if (job.review.isEnded) continue;
      chosen?.add(job, suspensions.failingFor(job.flow.caller, job.failing), now);
    }
    for (const evaluator of serving) evaluator.flush();
  };
}

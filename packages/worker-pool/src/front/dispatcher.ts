import { performance } from "node:perf_hooks";
import type { PendingReview } from "@pratique/webhook";
import { BatchTimer } from "./batch-timer.js";
import { callerOf } from "./caller.js";
import type { Evaluator, EvaluatorListener } from "./evaluator.js";
import type { EvaluatorSet } from "./evaluator-set.js";
import { FairQueue } from "./fair-queue.js";
import { Job, LARGE_BYTES } from "./job.js";
import { place, WORTH_WAKING_MS } from "./placement.js";

/** The least time in which running a review again is worth trying. */
const LAST_CHANCE_MS = 20;

/** Queues reviews, and gives each to an evaluator of the set that is serving. */
export class Dispatcher implements EvaluatorListener {
  set: EvaluatorSet | undefined;
  readonly #queue = new FairQueue<Job>();
  #isDue = false;
  #hasHadReviews = false;
  readonly #batchTimer = new BatchTimer(() => this.#dispatch());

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
    this.#hasHadReviews = true;
    const caller = callerOf(review.chunks);
    const flow = this.#queue.flowOf(review.size > LARGE_BYTES ? `large ${caller}` : caller, caller);
    this.#queue.add(new Job(review, flow));
    for (let job; (job = this.#queue.shed());) job.refuse("the queue is full, and this caller has the most in it");
    if (flow.isQuick && flow.averageMs < WORTH_WAKING_MS) this.#batchTimer.noteArrival(this.queued, this.#inBatches());
    else this.#batchTimer.stopWaiting();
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
    if (this.#isDue || this.queued === 0 || this.#batchTimer.isWaiting) return;
    this.#isDue = true;
    setImmediate(this.#dispatch);
  }

  /** Refuses those that have waited too long, or that nobody waits for any more. */
  refuseOverdue(now: number): void {
    for (const job of this.#queue.removeAll(({ startBy, review }) => now > startBy || review.isAbandoned))
      job.refuse("no evaluator was free for this caller in time");
    this.freed();
  }

  #inBatches(): number {
    return this.set?.serving.reduce((sum, { batchOutSize }) => sum + batchOutSize, 0) ?? 0;
  }

  readonly #dispatch = (): void => {
    this.#isDue = false;
    this.#batchTimer.stopWaiting();
    if (!this.set) return;
    const now = performance.now();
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

import type { Assignment, Failing, Outcome } from "../protocol.js";
import { paddedSize } from "../shared-memory.js";
import type { Flow } from "./fair-queue.js";
import { type Job, LARGE_BYTES } from "./job.js";
import type { Loss, PolicyThread } from "./policy-thread.js";
import { SlotTable } from "./slot-table.js";

/** After so long, reviews that have not begun go to another evaluator. */
const BUSY_MS = 20;
/** After so long it no longer counts as one of the pool. */
const STUCK_MS = 250;
/** After so long, reviews that are waiting in it for something are run again elsewhere. */
const HAND_ON_MS = 500;
/** A review may block a thread for this share of its time. The rest is for judging it without the policy at fault. */
const BLOCKING_SHARE = 0.75;
const MIN_BLOCKED_MS = 100;
/** For code that no review waits for, such as a timer's. */
const MAX_BLOCKED_MS = 10_000;
const PING_MS = 40;

/** Reviews that wait for something stay parsed in the heap. */
const MAX_HELD_BYTES = 4 * 2 ** 20;
/** Waking a thread costs as much as a quick review does, so those go in batches of about this much work. */
const BATCH_MS = { least: 0.5, most: 5 };

interface Held {
  job: Job;
  isTakenBack: boolean;
  isAbandoned: boolean;
}

export interface EvaluatorListener {
  /** It may have room for more. */
  freed(): void;
  /** The job needs another evaluator. */
  handOn(job: Job): void;
}

/** The reviews that one thread has, and what becomes of them if it blocks or dies. */
export class Evaluator {
  /** How many reviews of each flow it has, without those that were taken back. */
  readonly flows = new Map<Flow<Job>, number>();
  /** Of the large bodies among them. */
  largeBytes = 0;
  /** Of the batch that it has been sent and has not acknowledged, or 0. */
  batchOutSize = 0;
  readonly #held = new SlotTable<Held>();
  #heldBytes = 0;
  #onIdle: (() => void) | undefined;
  #retired: Promise<void> | undefined;
  #batch: Assignment[] = [];
  #batchBytes = 0;
  /** The bodies that did not fit in the inbox. */
  #batchBuffers: ArrayBuffer[] | undefined;
  #batchMs = 0;
  /** Of the batch that is being filled, or else the last: whether all its flows are quick, and its flow if it has one only. */
  #isBatchQuick = false;
  #batchFlow: Flow<Job> | undefined;
  /** The review that blocks it, and the `blockedMs` at which it began to. */
  #blocker = { slot: 0, fromMs: 0 };

  constructor(
    readonly thread: PolicyThread,
    private readonly listener: EvaluatorListener,
  ) {
    thread.onOutcomes = (outcomes, hasTakenBatch) => {
      for (const outcome of outcomes) this.#finish(outcome);
      if (hasTakenBatch) this.batchOutSize = 0;
      if (this.#held.isEmpty) this.#onIdle?.();
      listener.freed();
    };
  }

  get isIdle(): boolean {
    return this.#held.isEmpty;
  }

  get isStuck(): boolean {
    return this.thread.blockedMs >= STUCK_MS;
  }

  /** Whether it is being given a batch, or has one that it is expected to finish in a moment. */
  get batchState(): "filling" | "nearly done" | undefined {
    if (this.#batch.length > 0) return "filling";
    return this.batchOutSize > 0 && this.#isBatchQuick && this.thread.blockedMs < BUSY_MS / 2
      ? "nearly done"
      : undefined;
  }

  /** Whether it is at work for such a flow. While it is blocked, those that merely wait in it do not count. */
  isHeldBy(isMeant: (flow: Flow<Job>) => boolean): boolean {
    const blocker = this.thread.blockedMs >= BUSY_MS ? this.#held.get(this.#blocker.slot) : undefined;
    if (blocker) return isMeant(blocker.job.flow);
    for (const flow of this.flows.keys()) if (isMeant(flow)) return true;
    return false;
  }

  /** Whether it would begin the job at once, or after a few that are known to be quick or are the same caller's. */
  hasRoomFor({ flow, size }: Job, workers: number): boolean {
    if (this.batchOutSize > 0 || this.thread.blockedMs >= BUSY_MS || this.#held.isFull) return false;
    if (size <= LARGE_BYTES && this.#heldBytes - this.largeBytes > MAX_HELD_BYTES) return false;
    if (this.#batch.length === 0) return true;
    // A caller that has had no answer yet has no average to go by.
    if (flow.averageMs === 0) return false;
    // One that may use another evaluator too leaves half of its work for that.
    const mayGoElsewhere = flow.isQuick && (workers > 2 || !this.flows.has(flow));
    const shareMs = mayGoElsewhere ? (this.#batchMs + flow.waiting.length * flow.averageMs) / 2 : Infinity;
    const fits = this.#batchMs + flow.averageMs <= Math.min(Math.max(shareMs, BATCH_MS.least), BATCH_MS.most);
    return fits && (flow === this.#batchFlow || (flow.isQuick && this.#isBatchQuick));
  }

  add(job: Job, failing: Failing | undefined, now: number): void {
    const { review, flow, size } = job;
    const { memory } = this.thread;
    const slot = this.#held.add({ job, isTakenBack: false, isAbandoned: false });
    memory.assign(slot);
    this.#count(job, 1);
    this.#weigh(job, 1);
    const isFirst = this.#batch.length === 0;
    this.#batchMs += flow.averageMs;
    this.#isBatchQuick = flow.isQuick && (isFirst || this.#isBatchQuick);
    this.#batchFlow = isFirst || flow === this.#batchFlow ? flow : undefined;

    let body: Assignment[2] = size;
    if (this.#batchBytes + size <= memory.inbox.length) {
      for (const chunk of review.chunks) {
        memory.inbox.set(chunk, this.#batchBytes);
        this.#batchBytes += chunk.length;
      }
      this.#batchBytes = paddedSize(this.#batchBytes);
    } else {
      const buffer = new ArrayBuffer(size);
      (this.#batchBuffers ??= []).push(buffer);
      body = new Uint8Array(buffer);
      let offset = 0;
      for (const chunk of review.chunks) body.set(chunk, (offset += chunk.length) - chunk.length);
    }
    const [waitedMs, timeoutMs] = [now - review.startedAt, Math.max(Math.floor(review.dueAt - now), 1)];
    this.#batch.push([slot, review.phase, body, waitedMs, timeoutMs, review.versions, failing]);
  }

  /** Sends what has been added. */
  flush(): void {
    if (this.#batch.length === 0) return;
    this.thread.assign(this.#batch, this.#batchBuffers);
    this.#batchBuffers = undefined;
    this.batchOutSize = this.#batch.length;
    this.#batch = [];
    this.#batchBytes = this.#batchMs = 0;
  }

  /** Frees the others from a review that blocks the thread, and in the end ends it. */
  supervise(now: number, elapsedMs: number): void {
    const { thread } = this;
    thread.observe(now, elapsedMs, this.isIdle ? undefined : PING_MS);
    for (const [slot, held] of this.#held.entries()) this.#abandonIfUnwanted(slot, held);
    const { blockedMs, memory } = thread;
    if (blockedMs < BUSY_MS || thread.isEnded) {
      this.#blocker.slot = this.#blocker.fromMs = 0;
      return;
    }
    const { slot: running } = memory.running;
    if (running !== this.#blocker.slot || blockedMs < this.#blocker.fromMs) {
      if (this.#blocker.slot !== 0) thread.resetBlame();
      this.#blocker = { slot: running, fromMs: Math.max(0, blockedMs - elapsedMs) };
    }
    for (const [slot, held] of this.#held.entries()) {
      if (slot !== running && this.#takeBack(slot, held, blockedMs >= HAND_ON_MS)) this.listener.handOn(held.job);
    }

    const job = this.#held.get(running)?.job;
    job?.flow.distrust();
    const ownMs = blockedMs - this.#blocker.fromMs;
    if (!thread.plugins) return;
    // With no policy to leave out, a second run would do no better, so it may use all its time.
    const share = thread.blocker === 0 ? 1 : BLOCKING_SHARE;
    const isOverdue = job ? ownMs >= share * (ownMs + job.review.dueAt - now) : blockedMs >= MAX_BLOCKED_MS;
    if (isOverdue && blockedMs >= MIN_BLOCKED_MS) thread.endBlocked();
  }

  /** Hands on or refuses all that it had. Gives the caller whose review was running. */
  giveUp({ cause, what, slot: running, callee }: Loss, isEvicted: boolean): string | undefined {
    const culprit = this.#held.get(running)?.job;
    culprit?.flow.charge(Math.max(this.thread.blockedMs, STUCK_MS));
    for (const [slot, { job, isTakenBack }] of this.#held.entries()) {
      this.#held.remove(slot);
      this.#weigh(job, -1);
      if (isTakenBack) continue;
      this.#count(job, -1);
      const { review } = job;
      const mayRunAgain = !this.thread.memory.isPinned(slot);
      if (slot !== running) {
        if (mayRunAgain) this.listener.handOn(job);
        else review.refuse("overloaded", "its evaluator was lost in the middle of a reservation; try again");
      } else if (isEvicted) {
        review.refuse("overloaded", `it ${what} early, since every evaluator was blocked; try again`, callee?.name);
      } else if (callee && mayRunAgain) {
        job.culprit = { name: callee.name, reason: `it ${what}` };
        job.failing = new Map([...(job.failing ?? []), [callee.id, `it ${what}`]]);
        this.listener.handOn(job);
      } else {
        review.refuse(
          cause === "blocked" ? "timeout" : "error",
          `${callee ? "it" : "the review"} ${what}`,
          callee?.name,
        );
      }
    }
    this.#onIdle?.();
    return culprit?.flow.caller;
  }

  /** Stops the thread once it has answered what it has. */
  retire(): Promise<void> {
    const drained = (resolve: () => void): void => (this.isIdle ? resolve() : void (this.#onIdle = resolve));
    return (this.#retired ??= new Promise<void>(drained).then(() => this.thread.stop()));
  }

  #abandonIfUnwanted(slot: number, held: Held): void {
    const { review } = held.job;
    if (held.isAbandoned || held.isTakenBack || !(review.isEnded || review.isAbandoned)) return;
    held.isAbandoned = true;
    if (review.isEnded) this.#takeBack(slot, held, true);
    this.thread.channel.post("abandon", slot);
  }

  #takeBack(slot: number, held: Held, evenIfBegun: boolean): boolean {
    if (held.isTakenBack || !this.thread.memory.takeBack(slot, evenIfBegun)) return false;
    held.isTakenBack = true;
    this.#count(held.job, -1);
    return true;
  }

  #finish([slot, busyMs, reply]: Outcome): void {
    const held = this.#held.remove(slot);
    if (!held) return;
    const { job, isTakenBack } = held;
    this.#weigh(job, -1);
    if (!isTakenBack) this.#count(job, -1);
    if (reply === undefined) return;
    job.flow.charge(busyMs);
    if (!isTakenBack) job.review.reply(reply);
  }

  #count({ flow, size }: Job, sign: 1 | -1): void {
    const count = (this.flows.get(flow) ?? 0) + sign;
    if (count > 0) this.flows.set(flow, count);
    else this.flows.delete(flow);
    flow.assigned += sign;
    flow.assignedBytes += sign * size;
  }

  /** One that was taken back is in the thread's heap until the thread lets go of it. */
  #weigh({ size }: Job, sign: 1 | -1): void {
    this.#heldBytes += sign * size;
    if (size > LARGE_BYTES) this.largeBytes += sign * size;
  }
}

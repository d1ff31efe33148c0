import { createHook, executionAsyncResource } from "node:async_hooks";
import { performance } from "node:perf_hooks";
import { DeadlineError, superviseCalls } from "@pratique/core";
import type { ChannelToFront, Failing } from "../protocol.js";
import type { SharedMemory } from "../shared-memory.js";

/** A review, as far as the tracker is concerned. */
export interface Tracked {
  /** 0 once it is over, since the slot may then be another's. */
  readonly slot: number;
  readonly failing: Failing | undefined;
  /** For how long it has held the thread. */
  busyMs: number;
}

const REVIEW = Symbol("review");
const CALLEE = Symbol("callee");
type Resource = { [REVIEW]?: Tracked; [CALLEE]?: number };

/**
 * Keeps in shared memory which review and which policy the thread is running. A promise, a timer or a socket belongs to
 * whoever made it, so a policy is known after an `await` too. Code that makes none of those pays nothing for that.
 */
export class CallTracker {
  readonly #callees = new Map<string, number>();
  readonly #suspended = new Map<string, { reason: string; until: number }>();
  #review: Tracked | undefined;
  #callee = 0;
  /** When the current review got the thread, or was last charged for it. */
  #since = 0;

  constructor(
    private readonly channel: ChannelToFront,
    private readonly memory: SharedMemory,
  ) {
    channel.handle({
      suspend: (id, reason, forMs) => void this.#suspended.set(id, { reason, until: performance.now() + forMs }),
    });
    superviseCalls((id, name, call) => this.#supervise(id, name, call));
    createHook({
      init: (_id, _type, _trigger, resource: Resource) => {
        if (!this.#review && this.#callee === 0) return;
        resource[REVIEW] = this.#review;
        resource[CALLEE] = this.#callee;
      },
      before: () => {
        const resource: Resource = executionAsyncResource();
        this.switchTo(resource[REVIEW], resource[CALLEE]);
      },
      // Shared memory keeps the last entry, or a loop of awaits would be seen running nothing half the time.
      after: () => {
        this.charge();
        this.#review = undefined;
        this.#callee = 0;
      },
    }).enable();
  }

  switchTo(review: Tracked | undefined, callee = 0): void {
    if (review || this.#review) this.charge(true);
    this.#review = review;
    this.#callee = callee;
    this.memory.noteRunning(review?.slot ?? 0, callee);
  }

  /** Brings the current review's `busyMs` up to date. */
  charge(always = false): void {
    if (!this.#review && !always) return;
    const now = performance.now();
    if (this.#review) this.#review.busyMs += now - this.#since;
    this.#since = now;
  }

  #supervise<T>(id: string, name: string, call: () => T): T {
    const review = this.#review;
    const reason = review?.failing?.get(id) ?? (this.#suspended.size > 0 ? this.#whySuspended(id) : undefined);
    if (reason !== undefined) throw new DeadlineError(reason);
    const outer = this.#callee;
    this.#callee = this.#callees.get(id) ?? this.#define(id, name);
    this.memory.noteRunning(review?.slot ?? 0, this.#callee);
    try {
      return call();
    } finally {
      this.#review = review;
      this.#callee = outer;
      this.memory.noteRunning(review?.slot ?? 0, outer);
    }
  }

  #whySuspended(id: string): string | undefined {
    const suspension = this.#suspended.get(id);
    return suspension && performance.now() < suspension.until ? suspension.reason : undefined;
  }

  #define(id: string, name: string): number {
    const number = this.#callees.size + 1;
    this.#callees.set(id, number);
    this.channel.post("defineCallee", number, id, name);
    return number;
  }
}

import { performance } from "node:perf_hooks";
import { type AdmissionRequest, type Admitter, isPromise, type Phase } from "@pratique/core";
import type { Reply, ReviewCall, Reviewer } from "@pratique/webhook/review";
import type { Assignment, Failing, Outcome } from "../protocol.js";
import { paddedSize, type SharedMemory } from "../shared-memory.js";
import type { CallTracker, Tracked } from "./call-tracker.js";

class AssignedCall implements ReviewCall, Tracked {
  slot: number;
  readonly phase: Phase;
  readonly startedAt: number;
  readonly timeoutMs: number;
  readonly versions: string | undefined;
  readonly failing: Failing | undefined;
  request: AdmissionRequest | undefined;
  busyMs = 0;
  readonly #memory: SharedMemory;
  #controller?: AbortController;

  constructor([slot, phase, , waitedMs, timeoutMs, versions, failing]: Assignment, at: number, memory: SharedMemory) {
    this.slot = slot;
    this.phase = phase;
    this.startedAt = at - waitedMs;
    this.timeoutMs = timeoutMs;
    this.versions = versions;
    this.failing = failing;
    this.#memory = memory;
  }

  get isEnded(): boolean {
    return this.#memory.isTakenBack(this.slot);
  }

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  /** An arrow, since a call is copied for the requests that the engine derives from it. */
  readonly beforeReserve = (isIdempotent: boolean): void => {
    if (isIdempotent ? this.isEnded : !this.#memory.pin(this.slot))
      throw new Error("another evaluator has taken the request over");
  };

  abandon(): void {
    (this.#controller ??= new AbortController()).abort(new Error("the caller has gone"));
  }
}

/** The reviews that an evaluator has in hand. */
export class AssignedReviews {
  readonly #waiting = new Map<number, AssignedCall>();

  constructor(
    private readonly admitter: Admitter,
    private readonly reviewer: Reviewer,
    private readonly memory: SharedMemory,
    private readonly tracker: CallTracker,
    /** Gets the outcome of a review whose policies had to wait. */
    private readonly onLater: (outcome: Outcome) => void,
  ) {}

  /** Gives the outcomes that are there at once. */
  run(assignments: readonly Assignment[]): Outcome[] {
    const { memory, tracker } = this;
    const outcomes: Outcome[] = [];
    const now = performance.now();
    let offset = 0;
    for (const assignment of assignments) {
      const [slot, , body] = assignment;
      const start = offset;
      if (typeof body === "number") offset += paddedSize(body);
      if (!memory.begin(slot)) {
        outcomes.push([slot, 0]);
        continue;
      }
      const call = new AssignedCall(assignment, now, memory);
      tracker.switchTo(call);
      const text =
        typeof body === "number"
          ? memory.inbox.toString("utf8", start, start + body)
          : Buffer.from(body.buffer, body.byteOffset, body.length).toString();
      const reply = this.reviewer.review(this.admitter, text, call);
      if (isPromise(reply)) {
        this.#waiting.set(slot, call);
        void reply.then((settled) => {
          this.#waiting.delete(slot);
          this.onLater(this.#end(call, settled));
        });
      } else {
        outcomes.push(this.#end(call, reply));
      }
    }
    tracker.switchTo(undefined);
    return outcomes;
  }

  abandon(slot: number): void {
    this.#waiting.get(slot)?.abandon();
  }

  #end(call: AssignedCall, reply: Reply): Outcome {
    this.tracker.charge();
    const { slot } = call;
    // A timer that a policy leaves behind keeps the call alive, which must not keep the object.
    call.request = undefined;
    call.slot = 0;
    return [slot, call.busyMs, reply];
  }
}

import type { PendingReview } from "@pratique/webhook";
import type { Failing } from "../protocol.js";
import type { Flow } from "./fair-queue.js";

/** Parsed, a body can take fifty times its size. Those above this queue apart, and take turns. */
export const LARGE_BYTES = 256 * 1024;

/** One review on its way through the pool. */
export class Job {
  readonly size: number;
  /** Policies that were left too little time would overrun, so it is refused if it has had no turn by then. */
  startBy: number;
  /** The policies that have cost it an evaluator. It is run again with them failing, so that their `onError` applies. */
  failing: Failing | undefined;
  /** The last of them, for when there is no time to run it again. */
  culprit: { name: string; reason: string } | undefined;

  constructor(
    readonly review: PendingReview,
    readonly flow: Flow<Job>,
  ) {
    this.size = review.size;
    this.startBy = (review.startedAt + review.dueAt) / 2;
  }

  /** Denies it for lack of a turn. */
  refuse(message: string): void {
    const { review, culprit } = this;
    if (culprit) review.refuse("timeout", culprit.reason, culprit.name);
    else review.refuse("overloaded", `${message}; try again`);
  }
}

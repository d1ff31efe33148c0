import { performance } from "node:perf_hooks";

/** A full batch does not wait for the end of the turn, so a review's time never runs behind many others. */
const MAX_REVIEWS = 16;
/** Once a batch has taken this long, the replies so far are sent before its next review. */
const HOLD_MS = 1;

/**
 * Runs the reviews that came in one turn of the event loop in a row, and then sends their replies in a row. Going from
 * TLS to the policies and back for each one takes about a third more CPU.
 */
export class ReviewBatch {
  #reviews: (() => void)[] = [];
  /** Absent unless a batch is being run. */
  #replies: (() => void)[] | undefined;

  add(review: () => void): void {
    const count = this.#reviews.push(review);
    if (count === 1) setImmediate(this.#run);
    else if (count === MAX_REVIEWS) this.#run();
  }

  /** Calls `send` at once, unless a batch is being run. */
  reply(send: () => void): void {
    if (this.#replies) this.#replies.push(send);
    else send();
  }

  readonly #run = (): void => {
    const reviews = this.#reviews;
    this.#reviews = [];
    const sendFrom = performance.now() + HOLD_MS;
    const replies: (() => void)[] = (this.#replies = []);
    try {
      for (const review of reviews) {
        if (replies.length > 0 && performance.now() > sendFrom) for (const send of replies.splice(0)) send();
        review();
      }
    } finally {
      this.#replies = undefined;
      for (const send of replies) send();
    }
  };
}

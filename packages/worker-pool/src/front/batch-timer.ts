/** Waking an evaluator costs more than a quick review. So the first of a batch waits up to this long for the others. */
const MAX_WAIT_MS = 1;
/** In a batch of this size the waking no longer matters. */
const MAX_EXPECTED = 8;

/** Says whether more reviews are worth waiting for. It expects as many as were lately under way at once. */
export class BatchTimer {
  isWaiting = false;
  #expected = 1;
  #queued = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly onTimeout: () => void) {}

  /** For each quick review that arrives. `running` are those in the batches that evaluators have. */
  noteArrival(queued: number, running: number): void {
    this.#queued = queued;
    this.#expected = Math.min(Math.max(this.#expected, queued + running), MAX_EXPECTED);
    if (queued >= this.#expected) {
      this.isWaiting = false;
    } else if (!this.isWaiting) {
      this.isWaiting = true;
      this.#timer = this.#timer?.refresh() ?? setTimeout(this.#expire, MAX_WAIT_MS);
    }
  }

  stopWaiting(): void {
    this.isWaiting = false;
  }

  readonly #expire = (): void => {
    if (!this.isWaiting) return;
    this.isWaiting = false;
    this.#expected = this.#queued;
    this.onTimeout();
  };
}

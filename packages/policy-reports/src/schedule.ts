import { backoffDelay, type Clock } from "@pratique/core";

/** Changes come in bursts, and the policies need a moment to hear of them too. */
const SETTLE_MS = 1000;
const MAX_REST_MS = 60_000;
const FIRST_RETRY_MS = 4000;

/** When the next full scan is due. */
export class Schedule {
  #dueAt = 0;
  #isRequested = false;
  #startedAt = 0;
  #restsUntil = 0;
  #failures = 0;

  constructor(
    private readonly clock: Clock,
    private readonly intervalMs: number,
  ) {}

  get isDue(): boolean {
    return this.clock.now() >= this.#dueAt;
  }

  /** Asks for one soon. However often that happens, scans take about a quarter of the time at most. */
  request(): void {
    this.#isRequested = true;
    this.#dueAt = Math.min(this.#dueAt, Math.max(this.clock.now() + SETTLE_MS, this.#restsUntil));
  }

  begin(): void {
    this.#isRequested = false;
    this.#startedAt = this.clock.now();
  }

  /** `changesAt` are the times at which verdicts change by themselves. Gives the scan's duration. */
  end(isComplete: boolean, changesAt: readonly number[]): number {
    const now = this.clock.now();
    const tookMs = now - this.#startedAt;
    this.#failures = isComplete ? 0 : this.#failures + 1;
    this.#restsUntil = now + Math.min(3 * tookMs, MAX_REST_MS);
    const retry = { firstMs: FIRST_RETRY_MS, maxMs: this.intervalMs };
    const waitMs = isComplete ? this.intervalMs : backoffDelay(this.#failures, retry);
    const next = changesAt.reduce(
      (first, at) => (at >= this.#startedAt ? Math.min(first, at + 1) : first),
      now + waitMs,
    );
    this.#dueAt = Math.max(next, this.#restsUntil);
    if (this.#isRequested) this.request();
    return tookMs;
  }
}

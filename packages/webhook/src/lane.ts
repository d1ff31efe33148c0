export interface Queued {
  /** Of its body, in bytes. */
  readonly size: number;
  /** Its turn has come. */
  begin(hasWaited: boolean): void;
}

/** No review begins while those at work weigh this much: some 30 MB of heap, before any copy. */
const CAPACITY = 600_000;

/** An answered review keeps its place for about a tenth of the time that it took, so other calls get in between. */
const WEIGHT_PER_MS = 15_000;

/**
 * Bounds what is parsed at once, which the bytes in hand do not: `{},` swells twentyfold, and again with each copy.
 * Bodies wait their turn as bytes, outside the heap, and the smallest goes first.
 */
export class Lane {
  readonly #waiting = new Set<Queued>();
  #weight = 0;

  enter(queued: Queued): void {
    if (this.#weight < CAPACITY) queued.begin(false);
    else this.#waiting.add(queued);
  }

  withdraw(queued: Queued): void {
    if (this.#waiting.size > 0) this.#waiting.delete(queued);
  }

  take(weight: number): void {
    this.#weight += weight;
  }

  release(weight: number): void {
    setTimeout(() => {
      this.#weight -= weight;
      for (const queued of [...this.#waiting].sort((a, b) => a.size - b.size)) {
        if (this.#weight >= CAPACITY) return;
        if (this.#waiting.delete(queued)) queued.begin(true);
      }
    }, weight / WEIGHT_PER_MS).unref();
  }
}

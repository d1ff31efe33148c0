export interface Watched {
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
  expire(): void;
}

/** Keeps the deadlines of all calls on one timer, so that a call which ends in time costs no timer of its own. */
export class Watchdog {
  readonly #watched = new Set<Watched>();
  #timer?: NodeJS.Timeout;
  #wakesAt = Infinity;

  watch(item: Watched): void {
    this.#watched.add(item);
    if (item.deadline < this.#wakesAt) this.#wakeAt(item.deadline);
  }

  forget(item: Watched): void {
    this.#watched.delete(item);
  }

  #wakeAt(time: number): void {
    clearTimeout(this.#timer);
    this.#wakesAt = time;
    // The least delay bounds how often all calls are looked through.
    this.#timer = setTimeout(() => this.#expireOverdue(), Math.max(time - performance.now(), 10)).unref();
  }

  #expireOverdue(): void {
    const now = performance.now();
    let next = (this.#wakesAt = Infinity);
    for (const item of this.#watched) {
      if (item.deadline > now) {
        next = Math.min(next, item.deadline);
      } else {
        this.#watched.delete(item);
        item.expire();
      }
    }
    if (next < this.#wakesAt) this.#wakeAt(next);
  }
}

export interface Watched {
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
  /** Its index in the watchdog's list, which the watchdog keeps. -1 while it is not watched. */
  watchedAt: number;
  expire(): void;
}

/** Keeps the deadlines of all calls on one timer, so that a call which ends in time costs no timer of its own. */
export class Watchdog {
  /** Not a Set: V8 keeps the tables that one has outgrown until a full collection, and with them every call. */
  readonly #watched: (Watched | undefined)[] = [];
  readonly #freeIndexes: number[] = [];
  #timer?: NodeJS.Timeout;
  #wakesAt = Infinity;

  watch(item: Watched): void {
    if (item.watchedAt === -1) item.watchedAt = this.#freeIndexes.pop() ?? this.#watched.length;
    this.#watched[item.watchedAt] = item;
    if (item.deadline < this.#wakesAt) this.#wakeAt(item.deadline);
  }

  forget(item: Watched): void {
    if (item.watchedAt === -1) return;
    this.#watched[item.watchedAt] = undefined;
    this.#freeIndexes.push(item.watchedAt);
    item.watchedAt = -1;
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
      if (!item) continue;
      if (item.deadline > now) {
        next = Math.min(next, item.deadline);
      } else {
        this.forget(item);
        item.expire();
      }
    }
    if (next < this.#wakesAt) this.#wakeAt(next);
  }
}

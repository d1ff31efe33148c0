import { SLOTS } from "../shared-memory.js";

/**
 * Items by their slot in shared memory. Not a Map: V8 keeps the tables that a long-lived Map has outgrown until a full
 * collection, and with them every request that they pointed to.
 */
export class SlotTable<T> {
  readonly #items = Array.from({ length: SLOTS }, (): T | undefined => undefined);
  readonly #free = Array.from({ length: SLOTS - 1 }, (_, i) => SLOTS - 1 - i);

  get isEmpty(): boolean {
    return this.#free.length === SLOTS - 1;
  }

  get isFull(): boolean {
    return this.#free.length === 0;
  }

  /** Gives its slot. */
  add(item: T): number {
    const slot = this.#free.pop();
    if (slot === undefined) throw new RangeError("the evaluator has no free slot");
    this.#items[slot] = item;
    return slot;
  }

  get(slot: number): T | undefined {
    return this.#items[slot];
  }

  remove(slot: number): T | undefined {
    const item = this.#items[slot];
    if (item === undefined) return undefined;
    this.#items[slot] = undefined;
    this.#free.push(slot);
    return item;
  }

  entries(): [slot: number, item: T][] {
    const entries: [number, T][] = [];
    for (let slot = 1; entries.length < SLOTS - 1 - this.#free.length; slot++) {
      const item = this.#items[slot];
      if (item !== undefined) entries.push([slot, item]);
    }
    return entries;
  }
}

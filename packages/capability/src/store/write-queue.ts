import type { Edit } from "./contents.js";

/** False if a compare-and-set found another value. An error if the write does not fit. */
export type Outcome = boolean | Error;

export interface Write {
  edit: Edit;
  /** Each is told how it ended. */
  waiters: Set<(outcome: Outcome) => void>;
}

const ALL_KEYS = Symbol();

/** Writes that are on their way, in order. */
export class WriteQueue {
  readonly #writes = new Set<Write>();
  /** The plain writes that a later one can replace, so that an outage holds one write for a key, not all of them. */
  readonly #replaceable = new Map<string | typeof ALL_KEYS, Write>();

  get size(): number {
    return this.#writes.size;
  }

  /** Those that do not depend on what is stored. */
  get plain(): Write[] {
    return [...this.#writes].filter(({ edit }) => isPlain(edit));
  }

  add(edit: Edit): Write {
    const key = edit === "clear" ? ALL_KEYS : edit.key;
    const replaced = isPlain(edit) ? this.#replaceable.get(key) : undefined;
    const write: Write = { edit, waiters: replaced?.waiters ?? new Set() };
    if (replaced) this.#writes.delete(replaced);
    this.#writes.add(write);
    if (edit === "clear") this.#replaceAllBy(write);
    if (isPlain(edit)) this.#replaceable.set(key, write);
    // A compare-and-set reads what these leave.
    else for (const read of [key, ALL_KEYS] as const) this.#replaceable.delete(read);
    return write;
  }

  #replaceAllBy({ waiters }: Write): void {
    for (const write of this.#replaceable.values()) {
      this.#writes.delete(write);
      if (write.waiters !== waiters) for (const tell of write.waiters) waiters.add(tell);
    }
    this.#replaceable.clear();
  }

  /** The writes to send next. They stay in the queue, but no later write replaces them. */
  takeBatch(): Write[] {
    this.#replaceable.clear();
    return [...this.#writes];
  }

  delete(write: Write): void {
    this.#writes.delete(write);
  }

  /** Empties the queue, and gives what it held. */
  drain(): Write[] {
    const batch = this.takeBatch();
    this.#writes.clear();
    return batch;
  }
}

export function isPlain(edit: Edit): boolean {
  return edit === "clear" || edit.expected === undefined;
}

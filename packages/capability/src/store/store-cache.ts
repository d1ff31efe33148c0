import { Contents, type Edit } from "./contents.js";
import { isPlain, type Outcome, type Write, WriteQueue } from "./write-queue.js";

/** What a batch of writes makes of some contents. */
export interface Plan {
  contents: Contents;
  outcomes: Map<Write, Outcome>;
}

/** What is known to be stored, and the writes that are on their way. It does no I/O. */
export class StoreCache {
  /** Undefined until the first load. */
  #stored: Contents | undefined;
  /** What is stored, as the plain writes on their way will leave it. */
  #view = new Contents();
  readonly #writes = new WriteQueue();
  #isLocalSettleDue = false;

  constructor(
    /** Gets what was stored before. It is called before any waiter is told. */
    private readonly onSettle: (before: Contents | undefined) => void,
    private readonly onLoss: (error: Error) => void,
  ) {}

  get isLoaded(): boolean {
    return this.#stored !== undefined;
  }

  get stored(): Contents {
    return this.#stored ?? new Contents();
  }

  get view(): Contents {
    return this.#view;
  }

  get backlog(): number {
    return this.#writes.size;
  }

  /** What the view has on top of what is stored. */
  get pending(): Edit[] {
    return this.#writes.plain.map(({ edit }) => edit);
  }

  /** Whether the writes on their way settle this key's value, whatever is stored. */
  decides(key: string): boolean {
    return this.pending.some((edit) => edit === "clear" || edit.key === key);
  }

  add(edit: Edit): Write {
    if (isPlain(edit)) this.#view.apply(edit);
    return this.#writes.add(edit);
  }

  /** Only before the first load or just before `settle`, and when nobody can be waiting for one. */
  dropWrites(): void {
    this.#writes.drain();
    this.#view = new Contents();
  }

  /** The writes to send next. They stay in the view until they are settled. */
  takeBatch(): Write[] {
    return this.#writes.takeBatch();
  }

  /** Records what is stored now, and the end of the writes that led to it. */
  settle(stored: Contents, outcomes: Plan["outcomes"] = new Map()): void {
    const before = this.#stored;
    this.#stored = stored;
    for (const write of outcomes.keys()) this.#writes.delete(write);
    this.#view = plan(stored, this.#writes.plain).contents;
    this.onSettle(before);
    for (const [{ waiters }, outcome] of outcomes) {
      if (outcome instanceof Error && waiters.size === 0) this.onLoss(outcome);
      for (const tell of waiters) tell(outcome);
    }
  }

  /** Settles every write here and now, as a Store in memory does. */
  settleLocally(): void {
    const { contents, outcomes } = plan(this.stored, this.takeBatch());
    this.settle(contents, outcomes);
  }

  /** Writes that are made in one go are settled in one go. */
  settleLocallySoon(): void {
    if (this.#isLocalSettleDue) return;
    this.#isLocalSettleDue = true;
    setImmediate(() => {
      this.#isLocalSettleDue = false;
      this.settleLocally();
    });
  }
}

export function plan(base: Contents, batch: readonly Write[]): Plan {
  const contents = base.copy();
  const outcomes: Plan["outcomes"] = new Map();
  const refused = new Map<string, Write>();
  for (const write of batch) {
    const { edit } = write;
    const outcome = contents.apply(edit);
    outcomes.set(write, outcome);
    if (edit === "clear") refused.clear();
    else if (outcome instanceof Error) refused.set(edit.key, write);
    else refused.delete(edit.key);
  }
  // A write that made room for one of these may have been replaced by a later write of its key.
  for (const write of refused.values()) outcomes.set(write, contents.apply(write.edit));
  return { contents, outcomes };
}

import { Contents, type Edit } from "./contents.js";

type Outcome = boolean | Error;

export interface Write {
  edit: Edit;
  /** Each is told how it ended. */
  waiters: Set<(outcome: Outcome) => void>;
}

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
  readonly #writes = new Set<Write>();
  /** The plain writes that a later one can replace, so that an outage holds one write for a key, not all of them. */
  readonly #replaceable = new Map<string, Write>();

  constructor(
    private readonly onChange: () => void,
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

  /** Whether the writes on their way settle this key's value, whatever is stored. */
  decides(key: string): boolean {
    return [...this.#writes].some(({ edit }) => edit === "clear" || (edit.key === key && isPlain(edit)));
  }

  add(edit: Edit): Write {
    const replaced = edit !== "clear" && isPlain(edit) ? this.#replaceable.get(edit.key) : undefined;
    const write: Write = { edit, waiters: replaced?.waiters ?? new Set() };
    if (replaced) this.#writes.delete(replaced);
    this.#writes.add(write);
    if (edit === "clear") this.#replaceable.clear();
    else if (isPlain(edit)) this.#replaceable.set(edit.key, write);
    else this.#replaceable.delete(edit.key);
    if (isPlain(edit)) this.#view.apply(edit);
    return write;
  }

  /** Only before the first load, when nobody can be waiting for one. */
  dropWrites(): void {
    this.#writes.clear();
    this.#replaceable.clear();
    this.#view = new Contents();
  }

  /** The writes to send next. They stay in the view until they are settled. */
  takeBatch(): Write[] {
    this.#replaceable.clear();
    return [...this.#writes];
  }

  /** Records what is stored now, and the end of the writes that led to it. */
  settle(stored: Contents, outcomes: Plan["outcomes"] = new Map()): void {
    const hasChanged = !this.#stored?.equals(stored);
    this.#stored = stored;
    for (const write of outcomes.keys()) this.#writes.delete(write);
    this.#view = plan(
      stored,
      [...this.#writes].filter(({ edit }) => isPlain(edit)),
    ).contents;
    for (const [{ waiters }, outcome] of outcomes) {
      if (outcome instanceof Error && waiters.size === 0) this.onLoss(outcome);
      for (const tell of waiters) tell(outcome);
    }
    if (hasChanged) this.onChange();
  }

  /** Settles every write here and now, as a Store in memory does. */
  settleLocally(): void {
    const { contents, outcomes } = plan(this.stored, this.takeBatch());
    this.settle(contents, outcomes);
  }
}

export function plan(base: Contents, batch: readonly Write[]): Plan {
  const contents = new Contents(base.entries);
  return { contents, outcomes: new Map(batch.map((write) => [write, contents.apply(write.edit)])) };
}

function isPlain(edit: Edit): boolean {
  return edit === "clear" || edit.expected === undefined;
}

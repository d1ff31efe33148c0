/** How many reviews one evaluator can have in hand. Slot 0 stands for none. */
export const SLOTS = 512;
const INBOX_BYTES = 256 * 1024;
/** The most samples that one report stands for. The ring has room for two such. */
export const SAMPLES_PER_REPORT = 2048;
const RING_LENGTH = 2 * 2 * SAMPLES_PER_REPORT;
const RING_BYTES = RING_LENGTH * Float64Array.BYTES_PER_ELEMENT;

const [RUNNING_SLOT, RUNNING_CALLEE, UNREAD_LINES, UNREAD_SAMPLES, FIRST_SLOT] = [0, 1, 2, 3, 4];
const CELL_BYTES = paddedSize((FIRST_SLOT + SLOTS) * Int32Array.BYTES_PER_ELEMENT);
const MAX_UNREAD_LINES = 500;

const [ASSIGNED, BEGUN, PINNED, TAKEN_BACK] = [1, 2, 3, 4];

/** V8 copies to shared memory byte by byte, unless it starts at a multiple of eight. */
export function paddedSize(bytes: number): number {
  return (bytes + 7) & ~7;
}

/** What the front can read and change while a thread is blocked, and after it has died. */
export class SharedMemory {
  /** The bodies of the latest batch. Copying them here is cheaper than putting them in a message. */
  readonly inbox: Buffer;
  readonly #cells: Int32Array;
  /** Samples for the metrics: each a series' number and a value. */
  readonly #ring: Float64Array;
  /** Where the thread writes next or, in the front, where it reads. */
  #ringAt = 0;

  constructor(readonly buffer: SharedArrayBuffer = new SharedArrayBuffer(CELL_BYTES + RING_BYTES + INBOX_BYTES)) {
    this.#cells = new Int32Array(buffer, 0, FIRST_SLOT + SLOTS);
    this.#ring = new Float64Array(buffer, CELL_BYTES, RING_LENGTH);
    this.inbox = Buffer.from(buffer, CELL_BYTES + RING_BYTES);
  }

  /** The review and the policy that the thread is running, or ran last. */
  get running(): { slot: number; callee: number } {
    return { slot: Atomics.load(this.#cells, RUNNING_SLOT), callee: Atomics.load(this.#cells, RUNNING_CALLEE) };
  }

  /** Plain writes, since this is done twice for each policy, and is read only when it has long stood still. */
  noteRunning(slot: number, callee: number): void {
    this.#cells[RUNNING_SLOT] = slot;
    this.#cells[RUNNING_CALLEE] = callee;
  }

  assign(slot: number): void {
    Atomics.store(this.#cells, FIRST_SLOT + slot, ASSIGNED);
  }

  /** False if the front has taken the review back. */
  begin(slot: number): boolean {
    return this.#swap(slot, ASSIGNED, BEGUN);
  }

  /** From now on the review cannot be taken back. False if it has been. */
  pin(slot: number): boolean {
    return this.#swap(slot, BEGUN, PINNED) || this.isPinned(slot);
  }

  takeBack(slot: number, evenIfBegun: boolean): boolean {
    return this.#swap(slot, ASSIGNED, TAKEN_BACK) || (evenIfBegun && this.#swap(slot, BEGUN, TAKEN_BACK));
  }

  isPinned(slot: number): boolean {
    return Atomics.load(this.#cells, FIRST_SLOT + slot) === PINNED;
  }

  isTakenBack(slot: number): boolean {
    return Atomics.load(this.#cells, FIRST_SLOT + slot) === TAKEN_BACK;
  }

  /** Blocks a thread that logs faster than the front writes, which would otherwise fill the front's memory. */
  awaitRoomForLine(): void {
    this.#awaitAtMost(UNREAD_LINES, MAX_UNREAD_LINES - 1);
    Atomics.add(this.#cells, UNREAD_LINES, 1);
  }

  noteLineRead(): void {
    Atomics.sub(this.#cells, UNREAD_LINES, 1);
  }

  /** Comes before the first sample of each report. */
  awaitRoomForSamples(): void {
    this.#awaitAtMost(UNREAD_SAMPLES, SAMPLES_PER_REPORT);
  }

  writeSample(series: number, value: number): void {
    this.#ring[this.#ringAt] = series;
    this.#ring[this.#ringAt + 1] = value;
    this.#ringAt = (this.#ringAt + 2) % RING_LENGTH;
  }

  noteSamplesReported(count: number): void {
    Atomics.add(this.#cells, UNREAD_SAMPLES, count);
  }

  /** Gives each to its series' function. If any throws, the others are entered before the last error is thrown. */
  readSamples(count: number, series: readonly ((value: number) => void)[]): void {
    const ring = this.#ring;
    let failure: { error: unknown } | undefined;
    for (let i = 0; i < count; i++) {
      const at = this.#ringAt;
      this.#ringAt = (at + 2) % RING_LENGTH;
      try {
        series[ring[at] ?? 0]?.(ring[at + 1] ?? NaN);
      } catch (error) {
        failure = { error };
      }
    }
    Atomics.sub(this.#cells, UNREAD_SAMPLES, count);
    if (failure) throw failure.error;
  }

  #awaitAtMost(cell: number, most: number): void {
    for (let count; (count = Atomics.load(this.#cells, cell)) > most;) Atomics.wait(this.#cells, cell, count, 5);
  }

  #swap(slot: number, from: number, to: number): boolean {
    return Atomics.compareExchange(this.#cells, FIRST_SLOT + slot, from, to) === from;
  }
}

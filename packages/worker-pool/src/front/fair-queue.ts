/** What waits in a `FairQueue`. */
interface Queued<T> {
  readonly flow: Flow<T>;
  readonly size: number;
}

/** What a review counts for when the queue is full, beyond its bytes. About a thousand small ones fill it. */
const OVERHEAD_BYTES = 48 * 1024;
const CAPACITY_BYTES = 64 * 2 ** 20;
/** The most that earlier requests count against a flow when it comes back. */
const MAX_DEBT_MS = 1000;
const MAX_IDLE_FLOWS = 4096;

const HEAVY_MS = 50;
const QUICK_MS = 20;
const QUICK_STREAK = 50;
/** So that a caller cannot earn its way into others' batches again with a few cheap requests. */
const STREAK_AFTER_HEAVY = -2000;

/** The requests of one caller, and what they have cost. */
export class Flow<T> {
  readonly waiting: T[] = [];
  waitingBytes = 0;
  /** Those that evaluators have. */
  assigned = 0;
  assignedBytes = 0;
  /** Thread time that it has had, on the queue's clock. */
  usedMs = 0;
  /** A moving average over its requests. */
  averageMs = 0;
  #streak = 0;

  constructor(readonly caller: string) {}

  get isHeavy(): boolean {
    return this.averageMs > HEAVY_MS;
  }

  /** Whether its requests have long been too short to hold anyone up. */
  get isQuick(): boolean {
    return this.#streak >= QUICK_STREAK;
  }

  charge(busyMs: number): void {
    this.usedMs += busyMs;
    this.averageMs += (busyMs - this.averageMs) / 4;
    if (busyMs > QUICK_MS) this.distrust();
    else this.#streak++;
    if (this.isHeavy) this.#streak = STREAK_AFTER_HEAVY;
  }

  distrust(): void {
    this.#streak = Math.min(this.#streak, 0);
  }
}

/** Gives the next turn to the flow that has had the least thread time. */
export class FairQueue<T extends Queued<T>> {
  /** Those with something waiting. */
  readonly backlogged = new Set<Flow<T>>();
  length = 0;
  readonly #flows = new Map<string, Flow<T>>();
  #bytes = 0;
  /** The use of the flow that was last served. A flow that was idle gets no credit for the time before that. */
  #clockMs = 0;

  flowOf(key: string, caller: string): Flow<T> {
    let flow = this.#flows.get(key);
    if (flow) return flow;
    if (this.#flows.size >= MAX_IDLE_FLOWS) this.#forgetIdle();
    this.#flows.set(key, (flow = new Flow(caller)));
    return flow;
  }

  /** `isAgain` puts one that has had a turn before those that have not. */
  add(item: T, isAgain = false): void {
    const { flow } = item;
    if (flow.waiting.length === 0) {
      flow.usedMs = Math.min(Math.max(flow.usedMs, this.#clockMs), this.#clockMs + MAX_DEBT_MS);
      this.backlogged.add(flow);
    }
    if (isAgain) flow.waiting.unshift(item);
    else flow.waiting.push(item);
    this.#count(item, 1);
  }

  /** While the queue is over its capacity: removes the latest of the flow that has the most waiting. */
  shed(): T | undefined {
    if (this.#bytes <= CAPACITY_BYTES) return undefined;
    const fullest = [...this.backlogged].reduce((most, flow) => (flow.waitingBytes > most.waitingBytes ? flow : most));
    const item = fullest.waiting.pop();
    if (item) this.#count(item, -1);
    return item;
  }

  /** Removes the one whose turn it is, among those that `canStart`. */
  take(canStart: (item: T) => boolean): T | undefined {
    let chosen: Flow<T> | undefined;
    for (const flow of this.backlogged) {
      if (chosen && flow.usedMs >= chosen.usedMs) continue;
      if (flow.waiting[0] && canStart(flow.waiting[0])) chosen = flow;
    }
    const item = chosen?.waiting.shift();
    if (!chosen || !item) return undefined;
    this.#clockMs = Math.max(this.#clockMs, chosen.usedMs);
    this.#count(item, -1);
    return item;
  }

  removeAll(isUnwanted: (item: T) => boolean): T[] {
    const removed: T[] = [];
    for (const { waiting } of this.backlogged) {
      if (!waiting.some(isUnwanted)) continue;
      for (const item of waiting.splice(0)) (isUnwanted(item) ? removed : waiting).push(item);
    }
    for (const item of removed) this.#count(item, -1);
    return removed;
  }

  #count({ flow, size }: T, sign: 1 | -1): void {
    this.length += sign;
    this.#bytes += sign * (size + OVERHEAD_BYTES);
    flow.waitingBytes += sign * (size + OVERHEAD_BYTES);
    if (flow.waiting.length === 0) this.backlogged.delete(flow);
  }

  #forgetIdle(): void {
    for (const [key, flow] of this.#flows) if (flow.waiting.length + flow.assigned === 0) this.#flows.delete(key);
  }
}

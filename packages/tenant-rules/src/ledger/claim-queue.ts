import { backoffDelay, type Clock, sleep } from "@pratique/core";
import type { QuotaLedger } from "../schema/ledger.js";
import type { Compactor } from "./compactor.js";
import { type Application, decide, type Decision } from "./decision.js";
import { isPassing, type Ledgers, RETRY } from "./ledgers.js";
import { withoutTickets } from "./quota-ledger.js";

export interface Answer extends Decision {
  /** Set if the claim may be in the ledger, granted or not: the earliest time at which it can have been stored. */
  sentAt?: number;
}

interface Waiter extends Application {
  signal: AbortSignal;
  sentAt?: number;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

const MAX_REMEMBERED = 64;
const HALF_LIFE_MS = 5000;

/**
 * Puts claims in quota ledgers. It appends first, and then judges each claim by what the ledger held at that moment.
 * So the API server puts all writers in one order, and none can lose a race. Claims that wait share one write.
 */
export class ClaimQueue {
  #slowest = { tookMs: 0, at: 0 };
  readonly #waiting = new Map<string, Waiter[]>();
  /** The ledgers as last seen. They only tell whether to write without a read. */
  readonly #remembered = new Map<string, QuotaLedger>();

  constructor(
    private readonly ledgers: Ledgers,
    private readonly compactor: Pick<Compactor, "consider">,
    private readonly clock: Clock,
  ) {}

  /** For how long a write may take: as long as the slowest did, which counts for less as time passes. */
  get latencyMs(): number {
    const { tookMs, at } = this.#slowest;
    return tookMs / 2 ** (Math.max(0, this.clock.now() - at) / HALF_LIFE_MS);
  }

  /** It tries until `signal` aborts. */
  apply(name: string, application: Application, signal: AbortSignal): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const waiter = { ...application, signal, resolve, reject };
      const waiting = this.#waiting.get(name);
      if (waiting) waiting.push(waiter);
      else void this.#serve(name, [waiter]);
    });
  }

  async #serve(name: string, waiting: Waiter[]): Promise<void> {
    this.#waiting.set(name, waiting);
    for (let failures = 0; waiting.length > 0;) {
      const batch = new Set(waiting.splice(0));
      for (const waiter of batch)
        if (waiter.signal.aborted && batch.delete(waiter)) waiter.reject(waiter.signal.reason);
      try {
        if (batch.size > 0) await this.#commit(name, batch);
        failures = 0;
      } catch (error) {
        this.#remembered.delete(name);
        if (isPassing(error)) {
          waiting.unshift(...batch);
          await sleep(this.clock, backoffDelay(++failures, RETRY));
        } else {
          for (const waiter of batch) waiter.reject(error);
        }
      }
    }
    this.#waiting.delete(name);
  }

  /** Takes each waiter out of `batch` as it answers it. */
  async #commit(name: string, batch: Set<Waiter>): Promise<void> {
    const judge = (quotaLedger: QuotaLedger | undefined, isFinal: (decision: Decision) => boolean): void => {
      const waiters = [...batch];
      // An earlier write may have been stored though it seemed to fail.
      const tickets = new Set(waiters.flatMap(({ claim }) => claim.attempts.map(({ ticket }) => ticket)));
      const others = quotaLedger && { ...quotaLedger, claims: withoutTickets(quotaLedger.claims, tickets) };
      decide(others, waiters).forEach((decision, i) => {
        const waiter = waiters[i] as Waiter;
        if (isFinal(decision) && batch.delete(waiter)) waiter.resolve({ ...decision, sentAt: waiter.sentAt });
      });
      this.#remember(name, quotaLedger);
    };
    const isRefused = ({ outcome }: Decision): boolean => outcome !== "granted";
    const remembered = this.#remembered.get(name);
    if (!remembered || decide(remembered, [...batch]).some(isRefused))
      judge((await this.ledgers.read(name)).quota, isRefused);
    if (batch.size === 0) return;

    const sentAt = this.clock.now();
    for (const waiter of batch) waiter.sentAt ??= sentAt;
    const claims = [...batch].map(({ claim }) => claim);
    const stored = await this.ledgers.append(name, claims, Math.ceil(this.latencyMs)).finally(() => {
      const at = this.clock.now();
      this.#slowest = { tookMs: Math.max(at - sentAt, this.latencyMs), at };
    });
    judge(stored, () => true);
  }

  #remember(name: string, quotaLedger: QuotaLedger | undefined): void {
    this.#remembered.delete(name);
    if (!quotaLedger) return;
    if (this.#remembered.size >= MAX_REMEMBERED) this.#remembered.clear();
    this.#remembered.set(name, quotaLedger);
    this.compactor.consider(name, quotaLedger);
  }
}

import type { Clock } from "@pratique/core";
import type { Attempt, Claim } from "../ledger/attempt.js";

/** Tells which attempts are over. It times each from when this leader first saw it, so replicas' clocks may differ. */
export class AttemptTimer {
  readonly #dueAt = new Map<string, Map<string, number>>();
  readonly #deletedAt = new Map<string, number>();

  constructor(
    private readonly clock: Clock,
    private readonly lifetimeMs: number,
  ) {}

  /** An object that came and went between two looks leaves no other trace. */
  noteDeleted(uid = ""): void {
    const now = this.clock.now();
    for (const [old, at] of this.#deletedAt) {
      if (now - at < this.lifetimeMs) break;
      this.#deletedAt.delete(old);
    }
    this.#deletedAt.set(uid, now);
  }

  wasDeleted({ uid }: Attempt): boolean {
    return this.#deletedAt.has(uid);
  }

  /** The tickets of one ledger whose time is up, and how long it is until that of the next. */
  review(ledger: string, claims: readonly Claim[]): { expired: Set<string>; nextMs: number } {
    const now = this.clock.now();
    const known = this.#dueAt.get(ledger);
    const tickets = claims.flatMap(({ attempts }) => attempts.map(({ ticket }) => ticket));
    const due = new Map(tickets.map((ticket) => [ticket, known?.get(ticket) ?? now + this.lifetimeMs]));
    if (due.size > 0) this.#dueAt.set(ledger, due);
    else this.#dueAt.delete(ledger);
    return {
      expired: new Set([...due].flatMap(([ticket, at]) => (at <= now ? [ticket] : []))),
      nextMs: Math.min(...[...due.values()].map((at) => at - now)),
    };
  }
}

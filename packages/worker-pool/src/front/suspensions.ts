import type { Host } from "@pratique/core";
import type { Failing } from "../protocol.js";
import { isPerson, ownerOf } from "./caller.js";
import type { Callee } from "./policy-thread.js";

interface Strikes {
  /** Threads lost, by caller. */
  counts: Map<string, number>;
  lastAt: number;
  /** When each caller's suspension ends. */
  until: Map<string, number>;
  untrack(): void;
}

/** Stands for all callers. */
export const EVERYONE = "";

const STRIKES_FOR_A_CALLER = 3;
/** From this many on, by whomever, the policy is in doubt, and one is enough for a caller. */
const STRIKES_IN_ALL = 5;
/** Fewer people than this are more likely at fault than the policy, and must not be able to turn it off for all. */
const PEOPLE_FOR_EVERYONE = 3;
const FIRST_MS = 30_000;
const MAX_MS = 300_000;
const FORGET_MS = 600_000;

export const SUSPENDED = "it keeps overrunning, so it is suspended for a while";

/** The policies that have cost too many threads. They fail without being called, first for the callers concerned. */
export class Suspensions {
  readonly #strikes = new Map<string, Strikes>();
  #anyUntil = 0;

  constructor(private readonly host: Pick<Host, "clock" | "log" | "metrics">) {}

  /** Notes a lost thread. For `EVERYONE`, as when a controller spins, one is enough. */
  strike({ id, name }: Callee, caller: string): void {
    const now = this.host.clock.now();
    const strikes = this.#strikesOf(id, name, now);
    const { counts } = strikes;
    const owner = ownerOf(caller);
    const own = (counts.get(owner) ?? 0) + 1;
    counts.set(owner, own);
    const total = [...counts.values()].reduce((sum, count) => sum + count);
    const beyond = Math.max(own - (caller === EVERYONE ? 1 : STRIKES_FOR_A_CALLER), total - STRIKES_IN_ALL);
    if (beyond < 0) return;
    const isWidespread = total >= STRIKES_IN_ALL && [...counts.keys()].filter(isPerson).length >= PEOPLE_FOR_EVERYONE;
    const [whom, forMs] = [isWidespread ? EVERYONE : owner, Math.min(FIRST_MS * 2 ** beyond, MAX_MS)];
    strikes.until.set(whom, now + forMs);
    this.#anyUntil = Math.max(this.#anyUntil, now + forMs);
    this.host.log.error({ policy: name, id, for: whom || "everyone", seconds: forMs / 1000 }, "suspended a policy");
  }

  /** For how much longer each policy is suspended for this caller. */
  *remaining(caller: string): Generator<[id: string, ms: number]> {
    const now = this.host.clock.now();
    for (const [id, { until }] of this.#strikes) {
      const ms = Math.max(until.get(ownerOf(caller)) ?? 0, until.get(EVERYONE) ?? 0) - now;
      if (ms > 0) yield [id, ms];
    }
  }

  /** Adds the suspended policies to those that fail for a request already. */
  failingFor(caller: string, already: Failing | undefined): Failing | undefined {
    if (this.#anyUntil === 0 || this.host.clock.now() >= this.#anyUntil) return already;
    return new Map([...[...this.remaining(caller)].map(([id]) => [id, SUSPENDED] as const), ...(already ?? [])]);
  }

  close(): void {
    for (const strikes of this.#strikes.values()) strikes.untrack();
    this.#strikes.clear();
  }

  #strikesOf(id: string, name: string, now: number): Strikes {
    const { clock, metrics } = this.host;
    let strikes = this.#strikes.get(id);
    if (!strikes) {
      const until = new Map<string, number>();
      const gauge = metrics.gauge({
        name: "policy_suspended",
        help: "1 while a policy that keeps overrunning fails without being called, for some callers or for all",
        labelNames: ["policy", "id"],
      });
      const isSuspended = (): number => Number([...until.values()].some((time) => time > clock.now()));
      strikes = { counts: new Map(), lastAt: now, until, untrack: gauge.track(isSuspended, { policy: name, id }) };
      this.#strikes.set(id, strikes);
    }
    if (now - strikes.lastAt > FORGET_MS) {
      strikes.counts.clear();
      strikes.until.clear();
    }
    strikes.lastAt = now;
    return strikes;
  }
}

import type { Informer } from "@pratique/core";
import { type Attempt, isDecidedBy, isLater, type ObjectClaim } from "../ledger/attempt.js";
import { readObjectsOf } from "../ledger/read-objects.js";
import { TENANT_LABEL } from "../names.js";
import { NAMESPACES } from "../quota/namespace-limit.js";
import { AttemptTimer } from "./attempt-timer.js";
import type { ControllerContext } from "./controller-context.js";

/** Once its webhooks have answered, a write has only the ResourceQuota check and etcd before it. */
const LEAST_STORE_MS = 3000;
/** A write is given this many times as long as a read takes. */
const READS_PER_STORE = 20;
/** The most that Kubernetes lets a webhook have. */
const LONGEST_WEBHOOK_MS = 30_000;

type Cache = Pick<Informer, "get">;

interface Wait {
  seenAt: number;
  /** Set once a read has not settled it: when that was, and how long its write is given from then on. */
  lastRead?: { at: number; storeMs: number };
}

/**
 * Finds the writes that were admitted and will never be stored. The API server does not say that it has refused one, so
 * the object must be missing in two live reads: one when all its webhooks have answered, and one when it would have
 * been stored. Slow reads put the second off. After `reservationMs`, when the request has timed out, one read is enough.
 */
export class AttemptExpiry {
  readonly timer: AttemptTimer;
  readonly #waits = new Map<string, Map<string, Wait>>();

  constructor(private readonly context: Pick<ControllerContext, "host" | "client" | "settings">) {
    this.timer = new AttemptTimer(context.host.clock, context.settings.reservationMs);
  }

  /** The tickets of one ledger that can be given back, those whose request has timed out, and how long it is until the next look. */
  async review(
    ledger: string,
    claims: readonly ObjectClaim[],
    objectsOf: (resource: string) => Cache | undefined,
    signal: AbortSignal,
  ): Promise<{ abandoned: Set<string>; expired: Set<string>; nextMs: number }> {
    const { host, client, settings } = this.context;
    const startedAt = host.clock.now();
    const { expired, nextMs } = this.timer.review(ledger, claims);
    const known = this.#waits.get(ledger);
    const attempts = claims.flatMap((claim) => claim.attempts);
    const waits = new Map(attempts.map(({ ticket }) => [ticket, known?.get(ticket) ?? { seenAt: startedAt }]));
    if (waits.size > 0) this.#waits.set(ledger, waits);
    else this.#waits.delete(ledger);
    const dueAt = (attempt: Attempt): number => this.#dueAt(attempt, waits.get(attempt.ticket));
    const isDue = (attempt: Attempt): boolean => expired.has(attempt.ticket) || dueAt(attempt) <= startedAt;

    const due = claims.filter(({ resource, namespace, name, attempts: own }) => {
      const cache = objectsOf(resource);
      return cache && own.some((attempt) => isDue(attempt) && !isDecidedBy(cache.get(name, namespace), attempt));
    });
    const read = await readObjectsOf(due, { client, discovery: settings.live.discovery, clock: host.clock, signal });
    const now = host.clock.now();
    const abandoned = new Set<string>();
    for (const [i, claim] of due.entries()) {
      const { object, tookMs } = read[i] ?? { tookMs: Infinity };
      const cache = objectsOf(claim.resource);
      // The cache of Namespaces has only those with the label.
      const isCached = claim.resource !== NAMESPACES || object?.metadata?.labels?.[TENANT_LABEL] !== undefined;
      const [actual, seen] = [object, cache?.get(claim.name, claim.namespace)].map(
        (one) => one?.metadata?.resourceVersion,
      );
      const isBehind = !cache || (object && isCached && seen !== actual && !isLater(seen, actual));
      for (const { ticket } of claim.attempts.filter(isDue)) {
        const wait = waits.get(ticket);
        const storeMs = Math.max(LEAST_STORE_MS, tookMs * READS_PER_STORE);
        const isLastRead = expired.has(ticket) || storeMs <= 2 * (wait?.lastRead?.storeMs ?? 0);
        if (isLastRead && !isBehind) abandoned.add(ticket);
        else if (wait) wait.lastRead = { at: now, storeMs };
      }
    }
    const open = attempts.filter(({ ticket }) => !abandoned.has(ticket));
    return { abandoned, expired, nextMs: Math.min(nextMs, ...open.map((attempt) => dueAt(attempt) - now)) };
  }

  #dueAt({ holdMs, webhooks }: Attempt, wait: Wait | undefined): number {
    if (holdMs === undefined || !wait) return Infinity;
    // The replica may not have known yet of a webhook that the API server did call.
    const isKnown = webhooks === this.context.settings.live.quotas.webhooks().digest;
    const answeredAt = wait.seenAt + (isKnown ? holdMs : Math.max(holdMs, LONGEST_WEBHOOK_MS));
    const { lastRead } = wait;
    return lastRead ? Math.max(answeredAt, lastRead.at) + lastRead.storeMs : answeredAt;
  }
}

import { randomUUID } from "node:crypto";
import {
  addTo,
  formatAmounts,
  type Host,
  type KubeClient,
  type KubeObject,
  messageOf,
  type Quantity,
  sleep,
} from "@pratique/core";
import type { Discovery } from "../discovery.js";
import type { QuotaClaim, QuotaLedger } from "../schema/ledger.js";
import { isDecidedBy, isLater, MERGED_PREFIX, openAttemptsIn } from "./attempt.js";
import type { Ledgers } from "./ledgers.js";
import { mostHeldBy } from "./quota-ledger.js";
import { readObjectsOf } from "./read-objects.js";

/** With a leader at work, fewer than this are open. */
const COMPACT_AT = 256;
/** From here on, claims whose objects are not stored are merged too, though they then last the longest time. */
const CROWDED_AT = 768;
const MAX_MERGED_CLAIMS = 16;
const PAUSE_MS = 500;

/** Keeps a quota's ledger small while no leader ends its claims, by merging them. What is taken never falls by it. */
export class Compactor {
  readonly #busy = new Set<string>();

  constructor(
    private readonly ledgers: Ledgers,
    private readonly client: Pick<KubeClient, "get">,
    private readonly discovery: Pick<Discovery, "resourceNamed">,
    private readonly host: Pick<Host, "clock" | "log" | "signal">,
  ) {}

  /** No request waits for it. */
  consider(name: string, { claims }: QuotaLedger): void {
    if (openAttemptsIn(claims) < COMPACT_AT || this.#busy.has(name)) return;
    const { clock, log, signal } = this.host;
    this.#busy.add(name);
    void this.#compact(name, claims)
      .catch((error: unknown) => log.warn({ ledger: name, reason: messageOf(error) }, "could not compact a ledger"))
      .then(() => sleep(clock, PAUSE_MS, signal))
      .then(() => this.#busy.delete(name));
  }

  async #compact(name: string, claims: readonly QuotaClaim[]): Promise<void> {
    const { clock, signal } = this.host;
    const single = claims.filter((claim) => !isMerged(claim));
    const objects = await readObjectsOf(single, { client: this.client, discovery: this.discovery, clock, signal });
    const read = new Map(
      single.flatMap(({ attempts }, i) => attempts.map(({ ticket }) => [ticket, objects[i]?.object])),
    );
    await this.ledgers.change(name, ({ quota }) => quota && (quota.claims = compacted(quota.claims, read)), signal);
  }
}

export function isMerged({ name }: QuotaClaim): boolean {
  return name.startsWith(MERGED_PREFIX);
}

/**
 * `read` has each ticket's object, or undefined where there was none. The claims of stored objects become one whose
 * `base` is their latest version: a cache that has reached it has counted them all. An earlier release lets it expire.
 */
export function compacted(
  claims: readonly QuotaClaim[],
  read: ReadonlyMap<string, KubeObject | undefined>,
): QuotaClaim[] {
  const isStored = ({ attempts }: QuotaClaim): boolean =>
    attempts.every((attempt) => isDecidedBy(read.get(attempt.ticket), attempt));
  const mergesAgain = claims.filter(isMerged).length >= MAX_MERGED_CLAIMS;
  const isCrowded = openAttemptsIn(claims.filter((claim) => !isStored(claim))) >= CROWDED_AT;
  const kept: QuotaClaim[] = [];
  const groups = new Map<string, { first: QuotaClaim; sum: Map<string, Quantity>; base: string | undefined }>();
  for (const claim of claims) {
    const { ticket = "", base } = claim.attempts[0] ?? {};
    const stored = isStored(claim) ? read.get(ticket) : undefined;
    if (isMerged(claim) ? !mergesAgain : !stored && !(isCrowded && read.has(ticket))) {
      kept.push(claim);
      continue;
    }
    const version = isMerged(claim) ? base : stored?.metadata?.resourceVersion;
    const key = `${claim.resource} ${version === undefined}`;
    const group = groups.get(key) ?? { first: claim, sum: new Map<string, Quantity>(), base: version };
    groups.set(key, group);
    // Nothing is taken off for what is counted, since that can fall again before the cache has caught up.
    addTo(group.sum, mostHeldBy(claim));
    if (isLater(version, group.base)) group.base = version;
  }
  const merged = [...groups.values()].map(({ first: { resource, namespace }, sum, base }): QuotaClaim => {
    const attempt = { ticket: randomUUID(), uid: "", ...(base !== undefined && { base }), amounts: formatAmounts(sum) };
    return { resource, namespace, name: MERGED_PREFIX + attempt.ticket, counted: {}, attempts: [attempt] };
  });
  return [...kept, ...merged];
}

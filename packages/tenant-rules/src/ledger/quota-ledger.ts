import { addTo, amountIn, type Amounts, formatAmounts, increaseOf, parseAmounts, type Quantity } from "@pratique/core";
import { digestOf } from "../digest.js";
import type { UsageDelta } from "../quota/usage-delta.js";
import type { Quota } from "../quota/quota.js";
import type { Report } from "../report.js";
import type { LedgerSpec, QuotaLedger, QuotaClaim } from "../schema/ledger.js";
import { type Attempt, MAX_OPEN_ATTEMPTS, openAttemptsIn } from "./attempt.js";

/** One object's demand on one quota. */
export interface QuotaRequest extends UsageDelta {
  namespace: string;
  name: string;
}

export function quotaLedgerName(tenant: string, quota: string): string {
  return `quota-${digestOf([tenant, quota])}`;
}

export function scopesDigestOf({ scopes }: Quota): string {
  return digestOf(
    scopes.map(({ scopeName, operator, values = [] }) => [scopeName, operator, values]),
    16,
  );
}

/** What is used, and what is reserved on top of that. */
export function takenIn(quotaLedger: QuotaLedger | undefined): Amounts {
  const taken = new Map(parseAmounts(quotaLedger?.used));
  for (const claim of quotaLedger?.claims ?? [])
    addTo(taken, increaseOf(parseAmounts(claim.counted), mostHeldBy(claim)));
  return taken;
}

/** Why the ledger cannot answer for this request yet; undefined if it can. */
export function whyUnready(
  quotaLedger: QuotaLedger | undefined,
  { quota, namespace, increase }: QuotaRequest,
): string | undefined {
  if (quotaLedger?.scopes !== scopesDigestOf(quota)) return "its use has not been counted yet";
  if (!quotaLedger.namespaces.includes(namespace)) return `its use in ${namespace} has not been counted yet`;
  const uncounted = [...increase.keys()].find((name) => !Object.hasOwn(quotaLedger.used, name));
  if (uncounted !== undefined) return `its use of "${uncounted}" has not been counted yet`;
  return openAttemptsIn(quotaLedger.claims) < MAX_OPEN_ATTEMPTS
    ? undefined
    : `${MAX_OPEN_ATTEMPTS} reservations are open`;
}

/** Adds the attempt if it fits or is forced, and reports what does not fit. What its object holds is not asked twice. */
export function claimQuota(
  quotaLedger: QuotaLedger,
  request: QuotaRequest,
  attempt: Attempt,
  report: Report,
  isForced = false,
): void {
  const { resource, namespace, name, quota, before, after } = request;
  const known = quotaLedger.claims.find(
    (one) => one.name === name && one.namespace === namespace && one.resource === resource,
  );
  // An update can come with a stale old object, so of two accounts of what is counted, the lower is the safe one.
  const noted = known ? parseAmounts(known.counted) : before;
  const counted = attempt.base === undefined ? noted : pick(noted, before, -1);
  const claim: QuotaClaim = {
    resource,
    namespace,
    name,
    counted: formatAmounts(counted),
    attempts: known?.attempts.filter(({ ticket }) => ticket !== attempt.ticket) ?? [],
  };
  const claims = [...quotaLedger.claims.filter((other) => other !== known), claim];
  const more = increaseOf(pick(mostHeldBy(claim), before, 1), after);
  if (!quota.admit(more, takenIn({ ...quotaLedger, claims }), report) && !isForced) return;
  claim.attempts.push({ ...attempt, amounts: formatAmounts(after) });
  quotaLedger.claims = claims;
}

export function releaseQuota({ quota: quotaLedger }: LedgerSpec, { ticket }: Attempt): void {
  if (!quotaLedger) return;
  for (const claim of quotaLedger.claims)
    claim.attempts = claim.attempts.filter((attempt) => attempt.ticket !== ticket);
  quotaLedger.claims = quotaLedger.claims.filter(({ attempts }) => attempts.length > 0);
}

/** Only one version of an object is stored at a time, so its attempts do not add up. */
function mostHeldBy({ counted, attempts }: QuotaClaim): Amounts {
  return attempts.reduce((most, { amounts }) => pick(most, parseAmounts(amounts), 1), parseAmounts(counted));
}

/** For each name, the larger (1) or the smaller (-1) amount. */
function pick(left: Amounts, right: Amounts, order: 1 | -1): Amounts {
  const picked = new Map<string, Quantity>();
  for (const name of new Set([...left.keys(), ...right.keys()])) {
    const [one, other] = [amountIn(left, name), amountIn(right, name)];
    picked.set(name, other.compare(one) === order ? other : one);
  }
  return picked;
}

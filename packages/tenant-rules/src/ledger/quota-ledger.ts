import {
  addTo,
  amountIn,
  type Amounts,
  formatAmounts,
  increaseOf,
  NO_AMOUNTS,
  parseAmounts,
  type Quantity,
  subtractFrom,
} from "@pratique/core";
import { digestOf } from "../digest.js";
import type { UsageDelta } from "../quota/usage-delta.js";
import type { Quota } from "../quota/quota.js";
import type { LedgerSpec, QuotaAttempt, QuotaClaim, QuotaLedger } from "../schema/ledger.js";
import type { TenantVersion } from "../tenant-version.js";
import type { Attempt } from "./attempt.js";

/** One object's demand on one quota. */
export interface QuotaRequest extends UsageDelta {
  tenant: TenantVersion;
  /** Empty for a Namespace. */
  namespace: string;
  name: string;
}

type ObjectId = Pick<QuotaClaim, "resource" | "namespace" | "name">;

/** What a count depends on, beside the objects. */
export type Definition = Pick<QuotaLedger, "scopes" | "selector" | "generation">;

const definitions = new WeakMap<TenantVersion, Map<Quota, Definition>>();

export function quotaLedgerName(tenant: string, quota: string): string {
  return `quota-${digestOf([tenant, quota])}`;
}

export function definitionOf(tenant: TenantVersion, quota: Quota): Definition {
  const known = definitions.get(tenant) ?? new Map<Quota, Definition>();
  let definition = known.get(quota);
  if (definition) return definition;
  const { uid, generation } = tenant.object.metadata ?? {};
  const rule = tenant.spec.rules.find(({ selects }) => selects === quota.selects);
  definition = {
    scopes: digestOf(
      quota.scopes.map(({ scopeName, operator, values = [] }) => [scopeName, operator, values]),
      16,
    ),
    selector: digestOf([uid, rule?.spec.namespaceSelector], 16),
    ...(generation !== undefined && { generation }),
  };
  definitions.set(tenant, known.set(quota, definition));
  return definition;
}

/** Why the ledger cannot answer for this request yet; undefined if it can. */
export function whyUnready(quotaLedger: QuotaLedger | undefined, request: QuotaRequest): string | undefined {
  if (!quotaLedger) return "its use has not been counted yet";
  const { scopes, selector, generation = 0 } = definitionOf(request.tenant, request.quota);
  // An earlier release records only the scopes.
  const behind = generation - (quotaLedger.generation ?? generation);
  if (behind < 0) return "the Tenant has changed, and this replica has not seen that yet";
  // Within two changes the quota may have gone and come back, and nothing was reserved meanwhile.
  if (behind > 1 || quotaLedger.scopes !== scopes || (quotaLedger.selector ?? selector) !== selector)
    return "its use has not been counted since the Tenant changed";
  const { namespace, increase } = request;
  if (namespace !== "" && !quotaLedger.namespaces.includes(namespace))
    return `its use in ${namespace} has not been counted yet`;
  const uncounted = [...increase.keys()].find((name) => !Object.hasOwn(quotaLedger.used, name));
  return uncounted === undefined ? undefined : `its use of "${uncounted}" has not been counted yet`;
}

export function claimFor(request: QuotaRequest, attempt: Omit<QuotaAttempt, "amounts">): QuotaClaim {
  const { resource, namespace, name, before, after } = request;
  const attempts = [{ ...attempt, amounts: formatAmounts(after) }];
  return { resource, namespace, name, counted: formatAmounts(before), attempts };
}

/** What is used, and what is reserved on top of that. */
export function takenIn(quotaLedger: QuotaLedger | undefined): Amounts {
  return new LedgerTotal(quotaLedger).taken;
}

/** The sum of a ledger. Only one version of an object is stored at a time, so the claims for one do not add up. */
export class LedgerTotal {
  readonly used: Amounts;
  readonly taken: Map<string, Quantity>;
  readonly #objects = new Map<string, { counted: Amounts; most: Amounts }>();

  constructor(quotaLedger: Pick<QuotaLedger, "used" | "claims"> | undefined) {
    this.used = parseAmounts(quotaLedger?.used);
    this.taken = new Map(this.used);
    for (const claim of quotaLedger?.claims ?? []) this.add(claim);
  }

  add(claim: QuotaClaim): void {
    const known = this.#objects.get(keyOf(claim));
    let [counted, most] = [parseAmounts(claim.counted), mostHeldBy(claim)];
    if (known) {
      subtractFrom(this.taken, increaseOf(known.counted, known.most));
      // An update can come with a stale old object, so of two accounts of what is counted, the lower is the safe one.
      [counted, most] = [pick(known.counted, counted, -1), pick(known.most, most, 1)];
    }
    addTo(this.taken, increaseOf(counted, most));
    this.#objects.set(keyOf(claim), { counted, most });
  }

  /** What the request's increase comes on top of. Its object's other attempts are left out, so a retry fits too. */
  takenBeside(request: QuotaRequest): Amounts {
    const known = this.#objects.get(keyOf(request));
    if (!known) return this.taken;
    const taken = new Map(this.taken);
    subtractFrom(taken, increaseOf(known.counted, known.most));
    addTo(taken, increaseOf(known.counted, request.before));
    return taken;
  }
}

export function withoutTickets(claims: readonly QuotaClaim[], tickets: ReadonlySet<string>): QuotaClaim[] {
  return claims.flatMap((claim) => {
    const attempts = claim.attempts.filter(({ ticket }) => !tickets.has(ticket));
    return attempts.length === 0 ? [] : { ...claim, attempts };
  });
}

export function releaseQuota({ quota: quotaLedger }: LedgerSpec, ...attempts: Attempt[]): void {
  if (quotaLedger) quotaLedger.claims = withoutTickets(quotaLedger.claims, new Set(attempts.map((one) => one.ticket)));
}

export function mostHeldBy({ attempts }: QuotaClaim): Amounts {
  return attempts.reduce((most, { amounts }) => pick(most, parseAmounts(amounts), 1), NO_AMOUNTS);
}

function keyOf({ resource, namespace, name }: ObjectId): string {
  return `${resource}/${namespace}/${name}`;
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

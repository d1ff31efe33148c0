import {
  type ApiResource,
  type Change,
  formatAmounts,
  type GroupVersionKind,
  jsonEqual,
  kindKey,
  type KubeObject,
  qualifiedResource,
} from "@pratique/core";
import { type Outcome, WorkQueue } from "@pratique/watch-queue";
import { isLater } from "../ledger/attempt.js";
import { quotaLedgerName } from "../ledger/quota-ledger.js";
import { type UsageInputs, recount } from "../ledger/recount.js";
import type { Quota } from "../quota/quota.js";
import type { LedgerSpec, QuotaClaim } from "../schema/ledger.js";
import { AttemptTimer } from "./attempt-timer.js";
import { KindWatches } from "./kind-watches.js";
import { requeueAfter } from "./requeue.js";
import { type ControllerContext, specOf } from "./controller-context.js";

interface QuotaId {
  tenant: string;
  name: string;
}

const LEDGERS_BY_TENANT = { keys: (ledger: KubeObject) => [specOf(ledger).quota?.tenant ?? ""] };
const UNCOUNTED_RETRY_MS = 10_000;
/** Requests wait for the count meanwhile. */
const CATCHING_UP_RETRY_MS = 500;

/** Keeps each quota's ledger: what is used, and which reservations are still open. */
export class QuotaController {
  readonly queue: WorkQueue<QuotaId>;
  readonly #timer: AttemptTimer;
  readonly #watches: KindWatches;
  /** A quota's name for each kind that is watched. */
  readonly #resources = new Map<string, string>();

  constructor(private readonly context: ControllerContext) {
    const { host, connection, settings } = context;
    this.#timer = new AttemptTimer(host.clock, settings.reservationMs);
    this.#watches = new KindWatches(connection.informers, host.signal, (change, kind) =>
      this.#noteChange(change, kind),
    );
    this.queue = new WorkQueue<QuotaId>({
      ...host,
      name: "tenant-quota",
      key: ({ tenant, name }) => `${tenant}/${name}`,
      backoff: { firstMs: 100, maxMs: UNCOUNTED_RETRY_MS },
      handle: (id, { signal }) =>
        context.reconcileErrors.track(id.tenant, `the quota ${id.name}`, () => this.#reconcile(id, signal)),
    });
    context.onTenantChange((tenant) => {
      const kept = context.ledgers.lookup(LEDGERS_BY_TENANT, tenant).flatMap((ledger) => specOf(ledger).quota ?? []);
      for (const { name } of [...(context.tenant(tenant)?.spec.quotas ?? []), ...kept])
        this.queue.add({ tenant, name });
    });
    context.ledgers.subscribe(({ object }) => {
      const { quota } = specOf(object);
      if (quota) this.queue.add({ tenant: quota.tenant, name: quota.name });
    });
  }

  #noteChange({ type, object, previous }: Change, kind: GroupVersionKind): void {
    const tenant = this.context.tenant(this.context.tenantNameOf(object.metadata?.namespace));
    const resource = this.#resources.get(kindKey(kind)) ?? "";
    if (!tenant) return;
    if (type === "DELETED") this.#timer.noteDeleted(object.metadata?.uid);
    const now = this.context.host.clock.now();
    for (const quota of tenant.spec.quotas) {
      if (!quota.meters.has(resource)) continue;
      const usageOf = (version: KubeObject): unknown => formatAmounts(quota.storedUsageOf(resource, version, now));
      const isIdle = previous && !object.metadata?.deletionTimestamp && jsonEqual(usageOf(previous), usageOf(object));
      if (!isIdle) this.queue.add({ tenant: tenant.name, name: quota.name });
    }
  }

  async #reconcile({ tenant, name }: QuotaId, signal: AbortSignal): Promise<Outcome> {
    const { context } = this;
    if (!context.isKnown(tenant)) return undefined;
    const ledger = quotaLedgerName(tenant, name);
    const { ledgers } = context.settings.live;
    const quota = context.tenant(tenant)?.spec.quotas.find((one) => one.name === name);
    const kinds = await this.#kindsOf(quota);
    await this.#watches.use(ledger, [...kinds.values()]);

    context.checkFresh();
    const cached = specOf(context.ledgers.get(ledger, context.host.namespace)).quota;
    const { expired, nextMs } = this.#timer.review(ledger, quota ? (cached?.claims ?? []) : []);
    if (!quota) {
      context.reconcileErrors.note(tenant, `counting ${name}`, undefined);
      await ledgers.change(ledger, (spec) => delete spec.quota, signal);
      return undefined;
    }

    const abandoned = await this.#confirm(expired, cached?.claims ?? [], kinds, signal);
    const inputs = (): UsageInputs => ({
      tenant,
      quota,
      namespaces: context.namespacesOf(tenant),
      objectsOf: (resource) => {
        const kind = kinds.get(resource);
        return kind && this.#watches.fresh(kind);
      },
      hasEnded: (attempt) => abandoned.has(attempt.ticket) || this.#timer.wasDeleted(attempt),
      now: context.host.clock.now(),
    });
    const { quotaLedger, validUntil } = recount(cached?.claims ?? [], inputs());
    const store = (spec: LedgerSpec): void =>
      void (spec.quota = recount(spec.quota?.claims ?? [], inputs()).quotaLedger);
    if (!jsonEqual(quotaLedger, cached)) await ledgers.change(ledger, store, signal);

    const uncounted = [...quota.meters.keys()].filter((resource) => !inputs().objectsOf(resource));
    const message = `the quota ${name}: cannot count ${uncounted.join(", ")}: the cluster must serve it, and Pratique be allowed to get, list and watch it`;
    context.reconcileErrors.note(tenant, `counting ${name}`, uncounted.length > 0 ? message : undefined);
    return requeueAfter(
      nextMs,
      validUntil - context.host.clock.now(),
      uncounted.length > 0 ? UNCOUNTED_RETRY_MS : Infinity,
      [...kinds.values()].some((kind) => this.#watches.isCatchingUp(kind)) ? CATCHING_UP_RETRY_MS : Infinity,
    );
  }

  async #kindsOf(quota: Quota | undefined): Promise<Map<string, ApiResource>> {
    const kinds = new Map<string, ApiResource>();
    for (const resource of quota?.meters.keys() ?? []) {
      const kind = await this.context.settings.live.discovery.resourceNamed(resource);
      if (!kind?.namespaced) continue;
      kinds.set(resource, kind);
      this.#resources.set(kindKey(kind), qualifiedResource(kind));
    }
    return kinds;
  }

  /** Those of the expired tickets whose objects, by a live read, the cache is not behind on. */
  async #confirm(
    expired: Set<string>,
    claims: readonly QuotaClaim[],
    kinds: Map<string, ApiResource>,
    signal: AbortSignal,
  ): Promise<Set<string>> {
    const confirmed = new Set<string>();
    for (const { resource, namespace, name, attempts } of claims) {
      const kind = kinds.get(resource);
      const cache = kind && this.#watches.fresh(kind);
      const tickets = attempts.map(({ ticket }) => ticket).filter((ticket) => expired.has(ticket));
      if (!cache || tickets.length === 0) continue;
      const stored = await this.context.client.get({ kind, namespace, name }, { signal });
      const [actual, seen] = [stored, cache.get(name, namespace)].map((object) => object?.metadata?.resourceVersion);
      if (!stored || seen === actual || isLater(seen, actual)) for (const ticket of tickets) confirmed.add(ticket);
    }
    return confirmed;
  }
}

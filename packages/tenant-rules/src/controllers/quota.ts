import {
  type ApiResource,
  type Change,
  formatAmounts,
  type GroupVersionKind,
  type Informer,
  jsonEqual,
  kindKey,
  type KubeObject,
  onAbort,
  qualifiedResource,
} from "@pratique/core";
import { type Outcome, WorkQueue } from "@pratique/watch-queue";
import { isMerged } from "../ledger/compactor.js";
import { quotaLedgerName } from "../ledger/quota-ledger.js";
import { recount } from "../ledger/recount.js";
import { allQuotasOf, NamespaceLimit } from "../quota/namespace-limit.js";
import type { Quota } from "../quota/quota.js";
import type { LedgerSpec, QuotaLedger } from "../schema/ledger.js";
import { KindWatches } from "./kind-watches.js";
import { AttemptExpiry } from "./attempt-expiry.js";
import { publishQuotaMetrics } from "./quota-metrics.js";
import { requeueAfter } from "./requeue.js";
import { type ControllerContext, specOf } from "./controller-context.js";

interface QuotaId {
  tenant: string;
  name: string;
}

const LEDGERS_BY_TENANT = { keys: (ledger: KubeObject) => [specOf(ledger).quota?.tenant ?? ""] };
const UNCOUNTED_RETRY_MS = 10_000;
/** Requests may be waiting for the count. */
const CATCHING_UP_RETRY_MS = 500;
/** Turning a claim into use frees nothing, so in a burst one write does it for many. */
const BATCH_MS = { least: 200, most: 2000 };
/** The pause is this many times as long as the last write took, which leaves the ledger to the requests. */
const WRITES_PER_PAUSE = 8;

/** Keeps each quota's ledger: what is used, and which reservations are still open. */
export class QuotaController {
  readonly queue: WorkQueue<QuotaId>;
  readonly #expiry: AttemptExpiry;
  readonly #batched = new Map<string, QuotaId>();
  #cancelBatch: (() => void) | undefined;
  #writeMs = 0;
  readonly #watches: KindWatches;
  /** A quota's name for each kind that is watched. */
  readonly #resources = new Map<string, string>();

  constructor(private readonly context: ControllerContext) {
    const { host, connection } = context;
    this.#expiry = new AttemptExpiry(context);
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
      for (const { name } of [...allQuotasOf(context.tenant(tenant)), ...kept]) this.queue.add({ tenant, name });
    });
    context.ledgers.subscribe(({ type, object }) => {
      const { quota } = specOf(object);
      if (!quota) return;
      if (type === "MODIFIED") this.#addSoon({ tenant: quota.tenant, name: quota.name });
      else this.queue.add({ tenant: quota.tenant, name: quota.name });
    });
    context.namespaces.subscribe(({ type, object: { metadata } }) => {
      if (type === "DELETED" && metadata?.deletionTimestamp) this.#expiry.timer.noteDeleted(metadata.uid);
    });
    onAbort(host.signal, () => this.#cancelBatch?.());
    publishQuotaMetrics(context);
  }

  get #pauseMs(): number {
    return Math.min(Math.max(BATCH_MS.least, WRITES_PER_PAUSE * this.#writeMs), BATCH_MS.most);
  }

  #addSoon(id: QuotaId): void {
    if (this.#batched.size === 0) {
      this.#cancelBatch = this.context.host.clock.setTimer(this.#pauseMs, () => {
        for (const due of this.#batched.values()) this.queue.add(due);
        this.#batched.clear();
      });
    }
    this.#batched.set(`${id.tenant}/${id.name}`, id);
  }

  #noteChange({ type, object, previous }: Change, kind: GroupVersionKind): void {
    const tenant = this.context.tenant(this.context.tenantNameOf(object.metadata?.namespace));
    const resource = this.#resources.get(kindKey(kind)) ?? "";
    if (!tenant) return;
    if (type === "DELETED") this.#expiry.timer.noteDeleted(object.metadata?.uid);
    const now = this.context.host.clock.now();
    for (const quota of tenant.spec.quotas) {
      if (!quota.meters.has(resource)) continue;
      const id = { tenant: tenant.name, name: quota.name };
      const usageOf = (version: KubeObject): unknown => formatAmounts(quota.storedUsageOf(resource, version, now));
      const isIdle = previous && !object.metadata?.deletionTimestamp && jsonEqual(usageOf(previous), usageOf(object));
      if (type === "ADDED") this.#addSoon(id);
      else if (!isIdle) this.queue.add(id);
    }
  }

  async #reconcile(id: QuotaId, signal: AbortSignal): Promise<Outcome> {
    const { context } = this;
    if (!context.isKnown(id.tenant)) return undefined;
    const ledger = quotaLedgerName(id.tenant, id.name);
    const { ledgers } = context.settings.live;
    const tenant = context.tenant(id.tenant);
    const quota = allQuotasOf(tenant).find(({ name }) => name === id.name);
    const kinds = await this.#kindsOf(quota);
    await this.#watches.use(ledger, [...kinds.values()]);

    context.checkFresh();
    const objectsOf = (resource: string): Informer | undefined => {
      const kind = kinds.get(resource);
      return kind ? this.#watches.fresh(kind) : quota instanceof NamespaceLimit ? context.namespaces : undefined;
    };
    const cached = specOf(context.ledgers.get(ledger, context.host.namespace)).quota;
    const claims = (quota && cached?.claims) ?? [];
    const { abandoned, nextMs } = await this.#expiry.review(ledger, claims, objectsOf, signal);
    if (!tenant || !quota) {
      context.reconcileErrors.note(id.tenant, `counting ${id.name}`, undefined);
      await ledgers.change(ledger, (spec) => delete spec.quota, signal);
      return undefined;
    }

    const isCatchingUp = (): boolean => [...kinds.values()].some((kind) => this.#watches.isCatchingUp(kind));
    let validUntil = Infinity;
    const count = (stored: QuotaLedger | undefined): QuotaLedger => {
      const counted = recount(stored?.claims ?? [], {
        tenant,
        quota,
        namespaces: context.namespacesOf(id.tenant),
        objectsOf,
        hasEnded: (attempt) => abandoned.has(attempt.ticket) || this.#expiry.timer.wasDeleted(attempt),
        now: context.host.clock.now(),
      });
      validUntil = counted.validUntil;
      return counted.quotaLedger;
    };
    const store = (spec: LedgerSpec): void => {
      // The last count and the claims since still bound the use, so requests need not wait for the cache.
      if (!spec.quota || !isCatchingUp()) spec.quota = count(spec.quota);
    };
    if (claims.length > 0 || !jsonEqual(count(cached), cached)) {
      const startedAt = context.host.clock.now();
      await ledgers.change(ledger, store, signal);
      this.#writeMs = context.host.clock.now() - startedAt;
    }

    const uncounted = [...quota.meters.keys()].filter((resource) => !objectsOf(resource));
    const message = `${quota.title}: cannot count ${uncounted.join(", ")}: the cluster must serve it, and Pratique be allowed to get, list and watch it`;
    context.reconcileErrors.note(id.tenant, `counting ${id.name}`, uncounted.length > 0 ? message : undefined);
    return requeueAfter(
      Math.max(nextMs, this.#pauseMs),
      validUntil - context.host.clock.now(),
      uncounted.length > 0 ? UNCOUNTED_RETRY_MS : Infinity,
      isCatchingUp() || claims.some(isMerged) ? CATCHING_UP_RETRY_MS : Infinity,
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
}

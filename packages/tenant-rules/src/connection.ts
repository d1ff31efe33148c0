import {
  type AdmissionRequest,
  type ClusterNeed,
  type Connection,
  type GroupVersionKind,
  type Host,
  type Informer,
  isAllowed,
  isEnforcing,
  isKubeError,
  isNamespaceKind,
  type KubeObject,
  messageOf,
  NAMESPACE_KIND,
  onAbort,
  type PolicyFinding,
  type Verdict,
} from "@pratique/core";
import { namespaceOf } from "@pratique/matcher";
import { type LiveCluster, retryUntilDone } from "@pratique/watch-queue";
import { AuditEvents } from "./admission/audit-events.js";
import type { Allocator } from "./admission/allocator.js";
import { INGRESSES_BY_ROUTE } from "./admission/collisions.js";
import { BINDINGS_BY_ACCOUNT_HOME, CLUSTER_BINDINGS_BY_ACCOUNT_HOME } from "./admission/named-accounts.js";
import { NAMESPACE_POLICY } from "./admission/namespace-policies.js";
import { OBJECT_POLICY } from "./admission/object-validators.js";
import { CLASS_TYPES, classesOf } from "./classes/tenant-classes.js";
import { type Directory, TENANTS_BY_OWNER } from "./directory.js";
import { Discovery } from "./discovery.js";
import { ledgerAllocator } from "./ledger/allocator.js";
import { ClaimQueue } from "./ledger/claim-queue.js";
import { Compactor } from "./ledger/compactor.js";
import { Ledgers } from "./ledger/ledgers.js";
import { OtherWebhooks } from "./ledger/other-webhooks.js";
import type { QuotaDependencies } from "./ledger/quota-reservation.js";
import { BINDING_LABEL, NAMESPACE_CREATOR_ROLE, TENANT_KIND, TENANT_LABEL } from "./names.js";
import { allQuotasOf } from "./quota/namespace-limit.js";
import { RegisteredWebhooks } from "./registered-webhooks.js";
import { CLUSTER_ROLE_KIND } from "./roles.js";
import { RouteCachingCluster } from "./route-indexes.js";
import { INGRESS_CLASS_KIND } from "./rules/ingress-options.js";

const ALWAYS: ClusterNeed[] = [
  { kind: TENANT_KIND, indexes: [TENANTS_BY_OWNER] },
  { kind: NAMESPACE_KIND, cached: true },
];
const CLUSTER_BINDINGS: ClusterNeed = {
  kind: CLUSTER_BINDINGS_BY_ACCOUNT_HOME.kind,
  indexes: [CLUSTER_BINDINGS_BY_ACCOUNT_HOME],
};
const INGRESSES: ClusterNeed = { kind: INGRESSES_BY_ROUTE.kind, indexes: [INGRESSES_BY_ROUTE] };
const INGRESS_CLASSES: ClusterNeed = { kind: INGRESS_CLASS_KIND, cached: true };
const PRIORITY_CLASSES: ClusterNeed = { kind: CLASS_TYPES.priority.kind, cached: true };
const RUNTIME_CLASSES: ClusterNeed = { kind: CLASS_TYPES.runtime.kind, cached: true };

/** For how long a first Tenant is held back. It leaves time to answer within the usual 10 s. */
const WEBHOOK_WAIT_MS = 7000;
/** After the CRD is installed, the watch of Tenants takes a moment to try again. */
const FIRST_LIST_MS = 5000;

/** What one replica has for Tenants in a real cluster. */
export class TenantConnection {
  /** It caches Ingresses, routes and classes only once some Tenant calls for them. */
  readonly cluster: LiveCluster;
  readonly ledgers: Ledgers;
  readonly quotas: QuotaDependencies;
  readonly allocator: Allocator;
  readonly events: AuditEvents;
  readonly discovery: Discovery;
  readonly #caches = new Map<ClusterNeed, Promise<unknown>>();
  readonly #informers = new Map<GroupVersionKind, Informer>();
  #bindingsCached: Promise<unknown> | undefined;
  #sawTenantsCovered = false;
  #otherWebhooks: OtherWebhooks | undefined;

  constructor(
    private readonly host: Host,
    private readonly connection: Connection,
    private readonly directory: Directory,
  ) {
    const { client } = connection;
    this.cluster = new RouteCachingCluster({ ...host, ...connection });
    this.ledgers = new Ledgers(client, host);
    this.discovery = new Discovery(client);
    const queue = new ClaimQueue(this.ledgers, new Compactor(this.ledgers, client, this.discovery, host), host.clock);
    this.quotas = { ledgers: this.ledgers, queue, clock: host.clock, webhooks: () => this.#watchOtherWebhooks() };
    this.allocator = ledgerAllocator({ ...this.quotas, client }, (name) => this.mayActIn(name));
    this.events = new AuditEvents(client, host);
  }

  /** Writes the Tenants' audit findings as Events, if the request is admitted. The request does not wait for them. */
  recordAudits(request: AdmissionRequest, verdict: Verdict): void {
    const own = ({ action, policy }: PolicyFinding): boolean =>
      action === "audit" && (policy === OBJECT_POLICY || policy === NAMESPACE_POLICY);
    const audits = verdict.findings.filter(own);
    if (audits.length === 0 || request.dryRun || !isAllowed(verdict) || !isEnforcing(this.host)) return;
    const record = async (): Promise<void> => {
      const { kind, object } = request;
      const namespace = isNamespaceKind(kind) ? object : await this.cluster.get(NAMESPACE_KIND, namespaceOf(request));
      this.events.record(request, this.directory.tenantNameOf(namespace) ?? "", audits);
    };
    record().catch((error: unknown) =>
      this.host.log.warn({ reason: messageOf(error) }, "could not write an audit Event"),
    );
  }

  /** Whatever a namespace's labels say, these are no Tenant's to be given rights in. */
  mayActIn(namespace: string): boolean {
    return !this.directory.isSkipped(namespace);
  }

  /** Resolves once all that the Tenants of the moment read is cached. `onTenant` is called for each that is stored. */
  async prepare(asksForAccount: boolean, onTenant: () => void): Promise<void> {
    const tenants = this.#informerOf(TENANT_KIND);
    for (const tenant of this.directory.given.list()) this.#cacheFor(tenant);
    tenants.subscribe(({ type, object }) => {
      const name = object.metadata?.name ?? "";
      if (this.directory.given.get(name)) return;
      if (type === "DELETED") {
        this.directory.forget(name);
        this.events.forget(name);
      } else {
        this.directory.hadTenants = true;
        this.#cacheFor(object);
        onTenant();
      }
    });
    await Promise.all([this.cluster.cache(ALWAYS, this.host.signal), asksForAccount && this.#learnAccount()]);
    const listing = { ...this.host, quietMs: FIRST_LIST_MS };
    await retryUntilDone("list Namespaces and Tenants", () => this.#checkCaches(), listing);
    await retryUntilDone("look for earlier Tenants", () => this.#learnOfEarlierTenants(), this.host);
    await Promise.all([...this.#caches.values(), this.#bindingsCached]);
  }

  get storedTenants(): readonly KubeObject[] {
    return this.#informerOf(TENANT_KIND).list();
  }

  /** Also where Tenants are not served. Not where they, or Namespaces, cannot be read. */
  async seesNoTenant(): Promise<boolean> {
    try {
      return this.#informerOf(NAMESPACE_KIND).isFresh && (await this.cluster.list(TENANT_KIND)).length === 0;
    } catch {
      return false;
    }
  }

  /** False if this installation has webhooks, and they do not cover Tenants in time. */
  async untilWebhooksCoverTenants(signal: AbortSignal): Promise<boolean> {
    if (this.#sawTenantsCovered) return true;
    const wait = new AbortController();
    const stops = [this.host.clock.setTimer(WEBHOOK_WAIT_MS, () => wait.abort()), onAbort(signal, () => wait.abort())];
    const webhooks = new RegisteredWebhooks({ id: this.host.id, signal: wait.signal }, this.connection.informers);
    // It rejects only when the time is up.
    await webhooks.settled().catch(() => undefined);
    if (webhooks.validating) await webhooks.untilTenantsAreCovered();
    this.#sawTenantsCovered = webhooks.coverTenants;
    wait.abort();
    for (const stop of stops) stop();
    return this.#sawTenantsCovered || !webhooks.validating;
  }

  /** For those that are cached now, and for each later change of one. */
  onLabelledNamespace(listener: () => void): void {
    this.#informerOf(NAMESPACE_KIND).subscribe(listener, { labels: { [TENANT_LABEL]: "" } });
  }

  #informerOf(kind: GroupVersionKind): Informer {
    const informer = this.#informers.get(kind) ?? this.connection.informers.hold(kind, this.host.signal);
    this.#informers.set(kind, informer);
    return informer;
  }

  /** A replica that cannot tell which namespace is whose must not turn ready. A cluster without the CRD has no Tenant. */
  async #checkCaches(): Promise<void> {
    const isServed = async (): Promise<boolean> =>
      (await this.connection.client.resourceOf(TENANT_KIND, { signal: this.host.signal })) !== undefined;
    const hasTenants = this.#informerOf(TENANT_KIND).isFilled || !(await isServed());
    if (hasTenants && this.#informerOf(NAMESPACE_KIND).isFilled) return;
    throw new Error(
      `this replica is not ready until it has listed Namespaces and Tenants. If this continues, allow its account to get, list and watch namespaces and tenants.${TENANT_KIND.group}, or serve with --no-tenants`,
    );
  }

  /** The owners' ClusterRole outlasts the last Tenant, and the CRD. */
  async #learnOfEarlierTenants(): Promise<void> {
    if (this.directory.hadTenants) return;
    const address = { kind: CLUSTER_ROLE_KIND, name: NAMESPACE_CREATOR_ROLE };
    const role = await this.connection.client.get(address, { signal: this.host.signal }).catch((error: unknown) => {
      if (!isKubeError(error, "Forbidden")) throw error;
    });
    if (role) this.directory.hadTenants = true;
  }

  #watchOtherWebhooks(): OtherWebhooks {
    return (this.#otherWebhooks ??= new OtherWebhooks(this.host, this.connection.informers));
  }

  #cacheFor(tenant: KubeObject): void {
    const version = this.directory.versionOf(tenant);
    const { collisionScope, readsClasses } = version.spec.ingress;
    if (allQuotasOf(version).length > 0 || collisionScope !== "Disabled") this.#watchOtherWebhooks();
    this.#bindingsCached ??= this.cluster
      .cacheIndex(BINDINGS_BY_ACCOUNT_HOME, `!${BINDING_LABEL}`, this.host.signal)
      .catch(() => undefined);
    const { priority, runtime } = classesOf(version.spec);
    const needs = [
      CLUSTER_BINDINGS,
      collisionScope !== "Disabled" && INGRESSES,
      readsClasses && INGRESS_CLASSES,
      // Pods come too often for a direct read. Claims and Gateways do not.
      priority?.readsClasses && PRIORITY_CLASSES,
      runtime?.readsClasses && RUNTIME_CLASSES,
    ];
    for (const need of needs) {
      if (!need || this.#caches.has(need)) continue;
      // It rejects only when the plugin stops.
      this.#caches.set(
        need,
        this.cluster.cache([need], this.host.signal).catch(() => undefined),
      );
    }
  }

  async #learnAccount(): Promise<void> {
    const review = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
    const ask = async (): Promise<void> => {
      try {
        const { status } = await this.connection.client.create<{ status?: { userInfo?: { username?: string } } }>(
          review,
          {
            signal: this.host.signal,
          },
        );
        this.directory.account = status?.userInfo?.username ?? "";
      } catch (error) {
        if (!isKubeError(error, "Forbidden", "KindNotServed")) throw error;
        this.host.log.warn(
          { reason: error.message },
          "could not find out Pratique's own account; give it with --own-account",
        );
      }
    };
    await retryUntilDone("learn our own account", ask, this.host);
  }
}

import { addressOf, formatAmounts, isKubeError, jsonEqual, type KubeObject } from "@pratique/core";
import { addFinalizer, type Outcome, WorkQueue } from "@pratique/watch-queue";
import { quotaLedgerName } from "../ledger/quota-ledger.js";
import { TENANT_FINALIZER } from "../names.js";
import type { Tenant, TenantStatus } from "../schema/tenant.js";
import type { TenantVersion } from "../tenant-version.js";
import { finalizeTenant } from "./finalizer.js";
import type { OwnerTracker } from "./owners.js";
import { requeueAfter } from "./requeue.js";
import { type ControllerContext, specOf } from "./controller-context.js";
import { EVERY_TENANT } from "./reconcile-errors.js";

/** Quota use can change with every Pod, and each write of a status goes to every replica. */
const LEAST_INTERVAL_MS = 1000;
const MAX_ERRORS = 5;

/** Keeps each stored Tenant's status, and the finalizer that holds it while it has namespaces. */
export class StatusController {
  readonly queue: WorkQueue<string>;
  readonly #writtenAt = new Map<string, number>();

  constructor(
    private readonly context: ControllerContext,
    private readonly owners: OwnerTracker,
  ) {
    this.queue = new WorkQueue<string>({
      ...context.host,
      name: "tenant-status",
      key: (tenant) => tenant,
      handle: (tenant, { signal }) => this.#reconcile(tenant, signal),
    });
    const add = (tenant: string | undefined = ""): void => this.queue.add(tenant);
    context.onTenantChange(add);
    owners.onChange(add);
    context.tenants.subscribe(({ object }) => add(object.metadata?.name));
    context.ledgers.subscribe(({ object }) => add(specOf(object).quota?.tenant));
    context.reconcileErrors.onChange((tenant) =>
      (tenant === EVERY_TENANT ? context.tenantNames() : [tenant]).forEach((name) => add(name)),
    );
  }

  async #reconcile(name: string, signal: AbortSignal): Promise<Outcome> {
    const { client, tenants, host, settings } = this.context;
    const stored: Tenant | undefined = tenants.get(name);
    const tenant = this.context.tenant(name);
    if (!stored || !tenant) return void this.#writtenAt.delete(name);
    await addFinalizer(client, stored, TENANT_FINALIZER, { signal });
    if (this.context.namespacesOf(name).length === 0) await finalizeTenant(client, stored, settings.directory, signal);

    // The other controllers report why the owners cannot be told.
    const { owners } = await this.owners.membersOf(tenant).catch(() => ({ owners: stored.status?.owners ?? [] }));
    const status = { ...this.#statusOf(tenant, stored), owners };
    if (jsonEqual(status, stored.status)) return undefined;
    const waitMs = (this.#writtenAt.get(name) ?? -Infinity) + LEAST_INTERVAL_MS - host.clock.now();
    if (waitMs > 0) return requeueAfter(waitMs);
    this.#writtenAt.set(name, host.clock.now());
    await client
      .patch(addressOf(stored), { type: "merge", body: { status } }, { signal, subresource: "status" })
      .catch((error: unknown) => {
        if (!isKubeError(error, "NotFound")) throw error;
      });
    return undefined;
  }

  #statusOf(tenant: TenantVersion, stored: Tenant): TenantStatus {
    const { ledgers, host } = this.context;
    const namespaces = this.context
      .namespacesOf(tenant.name)
      .map(({ metadata }) => metadata?.name ?? "")
      .sort();
    const quotas = tenant.spec.quotas.map(({ name, hard }) => {
      const quotaLedger = specOf(ledgers.get(quotaLedgerName(tenant.name, name), host.namespace)).quota;
      return { name, hard: formatAmounts(hard), used: quotaLedger?.used ?? {} };
    });
    const observedGeneration = stored.metadata?.generation ?? 0;
    const [reason, message] = this.#stateOf(tenant, stored, namespaces);
    const status = reason === "Reconciled" ? "True" : "False";
    const last = stored.status?.conditions?.find(
      (condition) => condition.type === "Ready" && condition.status === status,
    );
    const lastTransitionTime =
      last?.lastTransitionTime ?? new Date(host.clock.now()).toISOString().replace(/\.\d+/, "");
    return {
      observedGeneration,
      namespaces,
      size: namespaces.length,
      quotas,
      conditions: [{ type: "Ready", status, reason, message, observedGeneration, lastTransitionTime }],
    };
  }

  #stateOf(
    { name, fault }: TenantVersion,
    stored: KubeObject,
    namespaces: string[],
  ): [reason: string, message: string] {
    const { reconcileErrors, settings } = this.context;
    if (settings.directory.given.get(name)) return ["Overridden", "a Tenant of this name is among the policy files"];
    if (stored.metadata?.deletionTimestamp)
      return ["Terminating", `it stays while it has namespaces: ${namespaces.length} are left`];
    if (fault) return ["Invalid", `${fault.rule}: ${fault.reason}`];
    const failures = [...reconcileErrors.of(EVERY_TENANT), ...reconcileErrors.of(name)];
    if (failures.length > 0) return ["ReconcileFailed", failures.slice(0, MAX_ERRORS).join("; ")];
    return ["Reconciled", "its rules are enforced"];
  }
}

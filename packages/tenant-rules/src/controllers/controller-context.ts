import {
  type Connection,
  type Host,
  type Informer,
  jsonEqual,
  type KubeClient,
  type KubeObject,
  NAMESPACE_KIND,
} from "@pratique/core";
import type { Directory } from "../directory.js";
import type { TenantConnection } from "../connection.js";
import { LEDGER_KIND, TENANT_KIND, TENANT_LABEL } from "../names.js";
import { RegisteredWebhooks } from "../registered-webhooks.js";
import type { LedgerSpec } from "../schema/ledger.js";
import type { TenantVersion } from "../tenant-version.js";
import { ReconcileErrors } from "./reconcile-errors.js";

export interface ControllerSettings {
  live: TenantConnection;
  directory: Directory;
  bindableRoles: readonly string[];
  reservationMs: number;
}

export const specOf = (ledger: KubeObject | undefined): LedgerSpec => ledger?.spec ?? {};

/** What the controllers of one term as the leader all look at. */
export class ControllerContext {
  readonly client: KubeClient;
  readonly reconcileErrors = new ReconcileErrors();
  readonly tenants: Informer;
  /** A watch of this term's own, so that it cannot be behind what the last leader saw. */
  readonly namespaces: Informer;
  readonly ledgers: Informer;
  readonly webhooks: RegisteredWebhooks;

  constructor(
    readonly host: Host,
    readonly connection: Connection,
    readonly settings: ControllerSettings,
  ) {
    const { informers } = connection;
    this.client = connection.client;
    this.tenants = informers.hold(TENANT_KIND, host.signal);
    this.namespaces = informers.hold(NAMESPACE_KIND, host.signal, { labelSelector: TENANT_LABEL });
    this.ledgers = informers.hold(LEDGER_KIND, host.signal, { namespace: host.namespace });
    this.webhooks = new RegisteredWebhooks(host, informers);
  }

  tenant(name: string | undefined = ""): TenantVersion | undefined {
    const { directory } = this.settings;
    const object = directory.given.get(name) ?? this.tenants.get(name);
    return object && directory.versionOf(object);
  }

  tenantNames(): string[] {
    const all = [...this.settings.directory.given.list(), ...this.tenants.list()];
    return [...new Set(all.map(({ metadata }) => metadata?.name ?? ""))];
  }

  /** False where there is no telling what a Tenant wants. What it has must then be left as it is. */
  isKnown(name: string): boolean {
    const tenant = this.tenant(name);
    return tenant ? !tenant.fault : this.tenants.isFilled;
  }

  /** Throws, so that the work is tried again, while a cache that it goes by is out of date. */
  checkFresh(...others: (Informer | undefined)[]): void {
    if ([this.tenants, this.namespaces, ...others].every((informer) => !informer?.isFilled || informer.isFresh)) return;
    throw new Error("a cache is out of date, so nothing is removed or counted until it has caught up");
  }

  /** Undefined for a namespace that is no Tenant's, or that must be left alone. */
  tenantNameOf(namespace: string | undefined = ""): string | undefined {
    const { live, directory } = this.settings;
    return live.mayActIn(namespace) ? directory.tenantNameOf(this.namespaces.get(namespace)) : undefined;
  }

  namespacesOf(tenant: string): KubeObject[] {
    const { live, directory } = this.settings;
    return this.namespaces
      .lookup(directory.namespacesByTenant, tenant)
      .filter(({ metadata }) => live.mayActIn(metadata?.name ?? ""));
  }

  /** Reports every Tenant now, and then each one that changes, other than in its status. */
  onSpecChange(listener: (tenant: string) => void): void {
    for (const { metadata } of this.settings.directory.given.list()) listener(metadata?.name ?? "");
    this.tenants.subscribe(({ object, previous }) => {
      if (!previous || !jsonEqual(intentOf(previous), intentOf(object))) listener(object.metadata?.name ?? "");
    });
  }

  /**
   * Also reports a Tenant when a namespace joins it, leaves it, begins to terminate or comes under other rules. Any
   * other edit of a namespace must not cost work for all the Tenant's namespaces.
   */
  onTenantChange(listener: (tenant: string) => void): void {
    const { directory } = this.settings;
    this.onSpecChange(listener);
    this.namespaces.subscribe(({ object, previous }) => {
      if (previous && jsonEqual(this.#standingOf(previous), this.#standingOf(object))) return;
      for (const name of [directory.tenantNameOf(object), directory.tenantNameOf(previous)]) if (name) listener(name);
    });
  }

  #standingOf(namespace: KubeObject): unknown {
    const name = this.settings.directory.tenantNameOf(namespace) ?? "";
    const { labels, deletionTimestamp = "" } = namespace.metadata ?? {};
    return [name, deletionTimestamp, this.tenant(name)?.spec.rules.map(({ selects }) => selects(labels)) ?? []];
  }
}

function intentOf({ spec, metadata: { resourceVersion, managedFields, ...metadata } = {} }: KubeObject): unknown {
  return { spec, metadata };
}

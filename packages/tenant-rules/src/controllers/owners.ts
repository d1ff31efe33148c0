import type { Informer, KubeObject } from "@pratique/core";
import { OWNER_PROMOTION_LABEL, PROMOTION_LABEL, TENANT_OWNER_KIND } from "../names.js";
import { rolesOf, SERVICE_ACCOUNT_KIND } from "../roles.js";
import type { Owner } from "../schema/permissions.js";
import { joins, ownerIn } from "../tenant-owners.js";
import type { TenantVersion } from "../tenant-version.js";
import type { ControllerContext } from "./controller-context.js";

/** Everyone to whom a Tenant gives rights, other than by a binding that names them. */
export interface Members {
  /** Each subject once. */
  owners: Required<Owner>[];
  /** The ServiceAccounts that ask for the roles of promotions, each with its Namespace. */
  promoted: { account: KubeObject; home: KubeObject }[];
}

/** Works out each Tenant's members from its spec, the TenantOwners and the labels of ServiceAccounts. */
export class OwnerTracker {
  readonly #tenantOwners: Informer;
  /** By the label that they have. */
  readonly #accounts = new Map<string, Informer>();
  readonly #members = new Map<string, { tenant: TenantVersion["spec"]; members: Members }>();
  readonly #listeners: ((tenant: string) => void)[] = [];

  constructor(private readonly context: ControllerContext) {
    const { connection, host, settings } = context;
    this.#tenantOwners = connection.informers.hold(TENANT_OWNER_KIND, host.signal);
    context.onSpecChange((tenant) => this.#changed(tenant));
    context.webhooks.onChange(() => context.tenantNames().forEach((tenant) => this.#changed(tenant)));
    this.#tenantOwners.subscribe(({ object, previous = object }) => {
      for (const name of context.tenantNames()) {
        const tenant = context.tenant(name);
        if (tenant && (joins(object, tenant) || joins(previous, tenant))) this.#changed(name);
      }
    });
    context.namespaces.subscribe(({ object, previous }) => {
      if (![...this.#accounts.values()].some((informer) => informer.list(object.metadata?.name).length > 0)) return;
      for (const one of [object, previous]) this.#changed(settings.directory.tenantNameOf(one));
    });
  }

  /** Reports every Tenant now, and then each one whose spec or members may have changed, or all if the webhooks do. */
  onChange(listener: (tenant: string) => void): void {
    this.#listeners.push(listener);
    for (const tenant of this.context.tenantNames()) listener(tenant);
  }

  /** The caches that members are worked out from. */
  get informers(): Informer[] {
    return [this.#tenantOwners, ...this.#accounts.values()];
  }

  async membersOf(tenant: TenantVersion): Promise<Members> {
    const { directory } = this.context.settings;
    const promotes = tenant.spec.rules.some(({ spec }) => spec.permissions?.promotions?.length);
    const forRoles = promotes ? this.#watch(PROMOTION_LABEL) : undefined;
    const forOwners = directory.promotesOwnersIn(tenant) ? this.#watch(OWNER_PROMOTION_LABEL) : undefined;
    await Promise.all([this.#tenantOwners.settled(), forRoles?.settled(), forOwners?.settled()]);
    if (forRoles?.isFilled === false || forOwners?.isFilled === false)
      throw new Error("Pratique must be allowed to list and watch ServiceAccounts");

    const known = this.#members.get(tenant.name);
    if (known?.tenant === tenant.spec) return known.members;
    const matched = directory.tenantOwners(this.#tenantOwners.list()).filter((one) => joins(one, tenant));
    const owners = merged([
      ...(tenant.spec.source.owners ?? []),
      ...matched.flatMap((one) => ownerIn(one) ?? []),
      ...this.#accountsOf(tenant, forOwners).map(({ account: { metadata } }): Owner => ({
        kind: "ServiceAccount",
        name: `system:serviceaccount:${metadata?.namespace ?? ""}:${metadata?.name ?? ""}`,
      })),
    ]);
    const members = { owners, promoted: this.#accountsOf(tenant, forRoles) };
    if (this.context.tenant(tenant.name) === tenant) this.#members.set(tenant.name, { tenant: tenant.spec, members });
    return members;
  }

  #accountsOf({ name }: TenantVersion, informer: Informer | undefined): Members["promoted"] {
    const { context } = this;
    const homes = informer ? context.namespacesOf(name) : [];
    // No webhook has checked the labels in an excluded namespace.
    const { excludedNamespaces } = context.webhooks;
    const judged = homes.filter(({ metadata }) => !excludedNamespaces.includes(metadata?.name ?? ""));
    return judged.flatMap((home) => (informer?.list(home.metadata?.name) ?? []).map((account) => ({ account, home })));
  }

  #watch(label: string): Informer {
    const { context } = this;
    let informer = this.#accounts.get(label);
    if (informer) return informer;
    const selection = { labelSelector: `${label}=true` };
    informer = context.connection.informers.hold(SERVICE_ACCOUNT_KIND, context.host.signal, selection);
    this.#accounts.set(label, informer);
    informer.subscribe(({ object }) => this.#changed(context.tenantNameOf(object.metadata?.namespace)));
    return informer;
  }

  #changed(tenant: string | undefined): void {
    if (!tenant) return;
    this.#members.delete(tenant);
    for (const listener of this.#listeners) listener(tenant);
  }
}

function merged(owners: readonly Owner[]): Members["owners"] {
  const bySubject = new Map<string, Required<Owner>>();
  for (const owner of owners) {
    const { kind, name } = owner;
    const earlier = bySubject.get(`${kind} ${name}`)?.clusterRoles ?? [];
    bySubject.set(`${kind} ${name}`, { kind, name, clusterRoles: [...new Set([...earlier, ...rolesOf(owner)])] });
  }
  return [...bySubject.keys()].sort().flatMap((key) => bySubject.get(key) ?? []);
}

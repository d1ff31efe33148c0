import {
  andThen,
  type ClusterView,
  type KubeObject,
  type MaybePromise,
  NAMESPACE_KIND,
  type UserInfo,
} from "@pratique/core";
import { type Directory, TENANTS_BY_OWNER } from "./directory.js";
import { inTurn } from "./in-turn.js";
import { rolesOf, SERVICE_ACCOUNT_KIND } from "./roles.js";
import { parseAccount } from "./schema/permissions.js";
import { keyOf, keysOf } from "./subjects.js";
import { joins, ownerIn } from "./tenant-owners.js";
import type { TenantVersion } from "./tenant-version.js";

type Answer = MaybePromise<boolean>;

const or = (first: Answer, second: () => Answer): Answer => andThen(first, (yes) => yes || second());

/** What the user of a request is to the Tenants. Each answer asks the cluster last, and only if it must. */
export class Requester {
  constructor(
    private readonly user: UserInfo,
    private readonly directory: Directory,
    private readonly cluster: ClusterView,
  ) {}

  isAdministrator(): Answer {
    const { user, directory, cluster } = this;
    if (directory.isListedAdministrator(user)) return true;
    return !directory.isListedTenantUser(user) && directory.clusterAdmins.includes(user, cluster);
  }

  /** Administrators own every Tenant. */
  owns(tenant: TenantVersion | undefined): Answer {
    if (!tenant) return false;
    if (tenant.spec.owners.includes(this.user) || this.directory.isListedAdministrator(this.user)) return true;
    const isMatched = andThen(this.#tenantOwners(), (found) => found.some((one) => joins(one, tenant)));
    const isPromoted = (): Answer => andThen(this.#promotedIn(), (home) => home?.name === tenant.name);
    return or(or(isMatched, isPromoted), () => this.isAdministrator());
  }

  /** The roles that the Tenant and its TenantOwners give this user. Promotion adds none here. */
  ownerRolesIn(tenant: TenantVersion): MaybePromise<string[]> {
    const keys = keysOf(this.user);
    const listed = (tenant.spec.source.owners ?? []).filter((owner) => keys.includes(keyOf(owner)));
    return andThen(this.#tenantOwners(), (found) => {
      const matched = found.flatMap((one) => (joins(one, tenant) ? (ownerIn(one) ?? []) : []));
      return [...listed, ...matched].flatMap(rolesOf);
    });
  }

  isTenantUser(): Answer {
    const { user, directory } = this;
    if (directory.isListedAdministrator(user)) return false;
    if (directory.isListedTenantUser(user)) return true;
    // Owners can act as any ServiceAccount of their namespaces.
    const isTenantAccount = andThen(this.#home(), (home) => directory.tenantNameOf(home) !== undefined);
    const isAggregated = (): Answer =>
      andThen(this.#tenantOwners(), (found) => found.some((one) => ownerIn(one)?.aggregate !== false));
    const isInside = or(or(isTenantAccount, isAggregated), () => andThen(this.tenants(), ({ length }) => length > 0));
    return andThen(isInside, (inside) => inside && andThen(this.isAdministrator(), (isAdmin) => !isAdmin));
  }

  /** The names of the Tenants that this user owns, other than as an administrator. */
  tenants(): MaybePromise<string[]> {
    const { user, directory, cluster } = this;
    const names = new Set<string>();
    const listed = (key: string): MaybePromise<void> =>
      andThen(directory.lookup(TENANTS_BY_OWNER, key, cluster), (found) => {
        for (const { metadata } of found) names.add(metadata?.name ?? "");
      });
    const matched = (found: readonly KubeObject[]): MaybePromise<void> =>
      andThen(found.length > 0 ? directory.list(cluster) : [], (tenants) => {
        for (const tenant of tenants) if (found.some((one) => joins(one, tenant))) names.add(tenant.name);
      });
    const gathered = andThen(inTurn(keysOf(user), listed), () => andThen(this.#tenantOwners(), matched));
    return andThen(
      andThen(gathered, () => this.#promotedIn()),
      (promoted) => [...(promoted ? names.add(promoted.name) : names)],
    );
  }

  #tenantOwners(): MaybePromise<KubeObject[]> {
    const all: KubeObject[] = [];
    const gathered = inTurn(keysOf(this.user), (key) =>
      andThen(this.directory.tenantOwnersOf(key, this.cluster), (found) => void all.push(...found)),
    );
    return andThen(gathered, () => all);
  }

  /** The namespace of a ServiceAccount, unless that can be no Tenant's. */
  #home(): MaybePromise<KubeObject | undefined> {
    const name = parseAccount(this.user.username ?? "")?.namespace;
    return name === undefined || this.directory.isSkipped(name) ? undefined : this.cluster.get(NAMESPACE_KIND, name);
  }

  /** The Tenant that this ServiceAccount owns by its label. */
  #promotedIn(): MaybePromise<TenantVersion | undefined> {
    const { directory, cluster } = this;
    const account = directory.promotesOwners ? parseAccount(this.user.username ?? "") : undefined;
    if (!account) return undefined;
    const found = andThen(this.#home(), (home) => directory.find(directory.tenantNameOf(home), cluster));
    return andThen(found, (tenant) => {
      if (!tenant || !directory.promotesOwnersIn(tenant)) return undefined;
      return andThen(cluster.get(SERVICE_ACCOUNT_KIND, account.name, account.namespace), (stored) =>
        directory.ownerPromotionLabels.some((key) => stored?.metadata?.labels?.[key] === "true") ? tenant : undefined,
      );
    });
  }
}

import {
  andThen,
  type ClusterIndex,
  type ClusterView,
  DEFAULT_NAMESPACE,
  InputError,
  isKubeError,
  isPromise,
  isRecord,
  type KubeObject,
  type MaybePromise,
  NAMESPACE_KIND,
  ObjectStore,
  type UserInfo,
} from "@pratique/core";
import { ClusterAdmins } from "./administrators.js";
import {
  CAPSULE_OWNER_PROMOTION_LABEL,
  CAPSULE_TENANT_LABEL,
  OWNER_PROMOTION_LABEL,
  TENANT_KIND,
  TENANT_LABEL,
  TENANT_OWNER_KIND,
} from "./names.js";
import type { TenantOptions } from "./options.js";
import { findsRegex, regexProblem, type TextTest } from "./patterns.js";
import { keyOf, type Subject, SubjectSet } from "./subjects.js";
import { CAPSULE_TENANT_OWNERS_BY_SUBJECT, TENANT_OWNERS_BY_SUBJECT } from "./tenant-owners.js";
import { MissingTenant, TenantVersion, UnreadableTenant } from "./tenant-version.js";

export const TENANTS_BY_OWNER: ClusterIndex = {
  kind: TENANT_KIND,
  keys: ({ spec }) =>
    (isRecord(spec) && Array.isArray(spec.owners) ? spec.owners : [])
      .filter(isRecord)
      .map(({ kind, name }) => keyOf({ kind: String(kind), name: String(name) })),
};

/** Who is who, and which namespace is whose. */
export class Directory {
  /** The username of Pratique's own account. */
  account: string;
  /** Whether requests come from an API server, which has authorized them. */
  isConnected = false;
  /** Whether the cluster has had a Tenant, though it may have none now. */
  hadTenants = false;
  /** Pratique's own namespace, and the ignored ones. */
  skippedNamespaces: readonly string[] = [DEFAULT_NAMESPACE];
  /** The labels that give a namespace its Tenant. The first that it has counts. */
  readonly labels: readonly string[];
  readonly namespacesByTenant: ClusterIndex = {
    kind: NAMESPACE_KIND,
    keys: (namespace) => [this.tenantNameOf(namespace)].filter((name) => name !== undefined),
  };
  /** The Tenants that were given as options, and are in no cluster. */
  readonly given = new ObjectStore();
  readonly givenOwners = new ObjectStore();
  readonly clusterAdmins = new ClusterAdmins();
  readonly forcesPrefix: boolean;
  readonly protectedNamespaces: readonly { source: string; test: TextTest }[];
  readonly promotesOwners: boolean;
  readonly ownerPromotionLabels: readonly string[];
  readonly #readsCapsule: boolean;
  readonly tenantUsers: readonly Subject[];
  readonly #listedAdministrators: readonly Subject[];
  readonly #administrators: SubjectSet;
  readonly #tenantUsers: SubjectSet;
  readonly #latest = new Map<string, TenantVersion>();

  constructor(options: TenantOptions) {
    this.account = options.account ?? "";
    this.labels = options.readsCapsuleLabel ? [TENANT_LABEL, CAPSULE_TENANT_LABEL] : [TENANT_LABEL];
    this.#listedAdministrators = options.administrators ?? [{ kind: "Group", name: "system:masters" }];
    this.#administrators = new SubjectSet(this.#listedAdministrators);
    this.tenantUsers = options.tenantUsers ?? [];
    this.#tenantUsers = new SubjectSet(this.tenantUsers);
    this.#readsCapsule = options.readsCapsuleLabel ?? false;
    this.forcesPrefix = options.forceTenantPrefix ?? false;
    this.protectedNamespaces = (options.protectedNamespaces ?? []).map((source) => {
      const problem = source === "" ? "is empty, and would match every name" : regexProblem(source);
      if (problem !== undefined) throw new InputError(`--protected-namespace: "${source}" ${problem}`);
      return { source, test: findsRegex(source) };
    });
    this.promotesOwners = options.ownerPromotion ?? false;
    this.ownerPromotionLabels = [OWNER_PROMOTION_LABEL, ...(this.#readsCapsule ? [CAPSULE_OWNER_PROMOTION_LABEL] : [])];
    for (const tenant of options.tenants ?? []) this.given.put(withoutNamespace(tenant));
    for (const owner of options.tenantOwners ?? []) this.givenOwners.put(withoutNamespace(owner));
  }

  get administrators(): readonly Subject[] {
    return [...this.#listedAdministrators, ...(this.account ? [{ kind: "User" as const, name: this.account }] : [])];
  }

  tenantNameOf(namespace: KubeObject | null | undefined): string | undefined {
    const labels = namespace?.metadata?.labels;
    for (const label of this.labels) if (labels?.[label] !== undefined) return labels[label] ?? "";
    return undefined;
  }

  find(name: string | undefined, cluster: ClusterView): MaybePromise<TenantVersion | undefined> {
    if (!name) return undefined;
    const found = andThen(
      this.given.get(name) ?? cluster.get(TENANT_KIND, name),
      (object) => object && this.versionOf(object),
    );
    if (!isPromise(found)) return found;
    return found.catch((error: unknown) => {
      if (!isKubeError(error, "Forbidden")) throw error;
      return new UnreadableTenant(name);
    });
  }

  /** What holds in a namespace whose label names no Tenant. Where Tenants were never used, the label means nothing. */
  missing(name: string | undefined, cluster: ClusterView): MaybePromise<MissingTenant | undefined> {
    if (name === undefined) return undefined;
    const areInUse =
      this.hadTenants || this.given.size > 0 || andThen(cluster.list(TENANT_KIND), ({ length }) => length > 0);
    return andThen(areInUse, (inUse) => (inUse ? new MissingTenant(name) : undefined));
  }

  /** Whatever its labels say, no request in this namespace is judged, so it is no Tenant's. */
  isSkipped(namespace: string): boolean {
    return namespace === "kube-system" || this.skippedNamespaces.includes(namespace);
  }

  versionOf(object: KubeObject): TenantVersion {
    const name = object.metadata?.name ?? "";
    let version = this.#latest.get(name);
    if (version?.object !== object) this.#latest.set(name, (version = new TenantVersion(object, version)));
    return version;
  }

  forget(name: string): void {
    this.#latest.delete(name);
  }

  isOwnAccount({ username }: UserInfo): boolean {
    return this.account !== "" && username === this.account;
  }

  /** `Requester` also knows those whom the authorizer tells. */
  isListedAdministrator(user: UserInfo): boolean {
    return this.isOwnAccount(user) || this.#administrators.includes(user);
  }

  isListedTenantUser(user: UserInfo): boolean {
    return this.#tenantUsers.includes(user);
  }

  promotesOwnersIn({ spec, fault }: TenantVersion): boolean {
    return this.promotesOwners && !fault && spec.source.permissions?.allowOwnerPromotion !== false;
  }

  list(cluster: ClusterView): MaybePromise<TenantVersion[]> {
    return andThen(cluster.list(TENANT_KIND), (stored) =>
      withGiven(this.given, this.given.list(), stored).map((tenant) => this.versionOf(tenant)),
    );
  }

  lookup(index: ClusterIndex, key: string, cluster: ClusterView): MaybePromise<KubeObject[]> {
    return andThen(cluster.lookup(index, key), (stored) =>
      withGiven(this.given, this.given.lookup(index, key), stored),
    );
  }

  /** All TenantOwners, given those that are stored. */
  tenantOwners(stored: readonly KubeObject[]): KubeObject[] {
    return withGiven(this.givenOwners, this.givenOwners.list(), stored);
  }

  async listTenantOwners(cluster: ClusterView): Promise<KubeObject[]> {
    return this.tenantOwners(await noneIfForbidden(cluster.list(TENANT_OWNER_KIND)));
  }

  /** The TenantOwners that name a subject, by its key. */
  tenantOwnersOf(key: string, cluster: ClusterView): MaybePromise<KubeObject[]> {
    const given = this.givenOwners.lookup(TENANT_OWNERS_BY_SUBJECT, key);
    return andThen(noneIfForbidden(cluster.lookup(TENANT_OWNERS_BY_SUBJECT, key)), (ours) =>
      andThen(
        this.#readsCapsule ? noneIfForbidden(cluster.lookup(CAPSULE_TENANT_OWNERS_BY_SUBJECT, key)) : [],
        (capsules) => withGiven(this.givenOwners, given, [...ours, ...capsules]),
      ),
    );
  }
}

function withoutNamespace(object: KubeObject): KubeObject {
  return { ...object, metadata: { ...object.metadata, namespace: undefined } };
}

/** A given object overrides a stored one of the same name. */
function withGiven(all: ObjectStore, given: readonly KubeObject[], stored: readonly KubeObject[]): KubeObject[] {
  return [...given, ...stored.filter(({ metadata }) => !all.get(metadata?.name ?? ""))];
}

/** An account from before TenantOwners existed may not read them. They then make nobody an owner. */
function noneIfForbidden(found: MaybePromise<readonly KubeObject[]>): MaybePromise<readonly KubeObject[]> {
  if (!isPromise(found)) return found;
  return found.catch((error: unknown) => {
    if (!isKubeError(error, "Forbidden")) throw error;
    return [];
  });
}

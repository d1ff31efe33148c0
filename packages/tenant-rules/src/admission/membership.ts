import {
  type AdmissionRequest,
  andThen,
  type ClusterView,
  type Finding,
  jsonEqual,
  type k8s,
  type KubeObject,
  type MaybePromise,
  NAMESPACE_KIND,
} from "@pratique/core";
import { WHO_ADMINISTERS } from "../administrators.js";
import type { Directory } from "../directory.js";
import { TENANT_LABEL } from "../names.js";
import { Report } from "../report.js";
import { Requester } from "../requester.js";
import { mutateMetadata } from "../rules/metadata.js";
import { METADATA_FIELDS } from "../schema/metadata.js";
import { type TenantVersion, UnreadableTenant } from "../tenant-version.js";
import { reportFault, rulesFor } from "./audience.js";
import { isConfined } from "./namespace-metadata.js";
import { checkReserved } from "./namespace-names.js";
import type { TenantNamespace } from "./tenant-namespace.js";

const LABEL_FIELD = `metadata.labels[${TENANT_LABEL}]`;

const refuse = (message: string): Finding[] => [
  { action: "deny", field: LABEL_FIELD, message: `${LABEL_FIELD}: ${message}` },
];

const isTerminating = (namespace: k8s.Namespace | null | undefined): boolean =>
  Boolean(namespace?.metadata?.deletionTimestamp) || namespace?.status?.phase === "Terminating";

function writesOnNamespaces({ spec }: TenantVersion): boolean {
  return spec.rules
    .flatMap(({ body }) => body.enforce?.metadata ?? [])
    .filter(({ kinds }) => kinds.some((kind) => kind.trim() === NAMESPACE_KIND.kind))
    .flatMap(({ labels = {}, annotations = {} }) => [...Object.values(labels), ...Object.values(annotations)])
    .some((key) => key.default !== undefined || key.managed !== undefined);
}

export interface MembershipDecision {
  denials?: Finding[];
  /** The Namespace, if a Tenant's rules hold for the request. */
  tenantNamespace?: TenantNamespace;
  /** It is being deleted, so only its guarded keys are judged. */
  isDeleted?: boolean;
}

const deny = (message: string): MembershipDecision => ({ denials: refuse(message) });

/** Decides which Tenant a Namespace belongs to, and sets that Tenant's metadata on it. */
export class Membership {
  constructor(
    private readonly request: AdmissionRequest,
    private readonly directory: Directory,
    private readonly cluster: ClusterView,
  ) {}

  /** It leaves denials to validation, which knows which reason comes first, unless validation might not see the fault. */
  mutateMetadata(namespace: KubeObject): MaybePromise<Finding[] | undefined> {
    const { request, directory, cluster } = this;
    // The new object's phase is still the requester's word, which the API server discards after mutation.
    if (isTerminating(request.oldObject) || (request.oldObject && namespace.metadata?.deletionTimestamp)) return;
    return andThen(directory.find(directory.tenantNameOf(namespace), cluster), (tenant) => {
      if (!tenant) return;
      const tenantNamespace = this.#tenantNamespaceOf(namespace, tenant);
      const report = new Report(tenant.name);
      return andThen(rulesFor(request.userInfo, tenantNamespace, report), (rules) => {
        if (rules) mutateMetadata(rules.metadataFor(NAMESPACE_KIND), namespace);
        // A field that a template lacks now, such as a generated name, can be there when it is too late to mutate.
        return !rules && writesOnNamespaces(tenant) && !this.#changesLabel(namespace) ? report.findings : undefined;
      });
    });
  }

  decide(namespace: KubeObject): MaybePromise<MembershipDecision> {
    const { request, directory, cluster } = this;
    const name = directory.tenantNameOf(namespace);
    const changesLabel = this.#changesLabel(namespace);
    if (this.#isTerminating) {
      if (changesLabel) return deny(`nobody may ${this.#describeChange(name)} while it is terminating`);
      if (!this.#changesKeys(namespace)) return {};
      // Its Pods may run on for long, so only what it takes to let it go is free.
      if (request.oldObject?.metadata?.deletionTimestamp) {
        return andThen(directory.find(name, cluster), (tenant) =>
          tenant ? { tenantNamespace: this.#tenantNamespaceOf(namespace, tenant), isDeleted: true } : {},
        );
      }
    }
    return andThen(!changesLabel || this.#user.isAdministrator(), (may) =>
      may
        ? this.#decideByTenant(namespace, changesLabel)
        : deny(`only an administrator may ${this.#describeChange(name)}; ${WHO_ADMINISTERS}`),
    );
  }

  #decideByTenant(namespace: KubeObject, changesLabel: boolean): MaybePromise<MembershipDecision> {
    const { request, directory, cluster } = this;
    const name = directory.tenantNameOf(namespace);
    return andThen(directory.find(name, cluster), (tenant) => {
      if (tenant instanceof UnreadableTenant) return this.#underRules(namespace, tenant);
      const isClaimed = changesLabel || request.operation === "CREATE";
      if (isClaimed && name !== undefined && !tenant) return deny(`there is no Tenant "${name}"`);
      if (changesLabel) return {};
      if (request.operation === "CREATE") return this.#decideCreation(namespace, tenant);
      return this.#decideEdit(namespace, tenant);
    });
  }

  #decideCreation(namespace: KubeObject, tenant: TenantVersion | undefined): MaybePromise<MembershipDecision> {
    if (!tenant) {
      return andThen(this.#user.isTenantUser(), (isTenantUser) =>
        isTenantUser ? andThen(this.#requireLabel(namespace), (denials) => ({ denials })) : {},
      );
    }
    const denials = checkReserved(namespace.metadata?.name ?? "", tenant.name, this.directory);
    if (denials) return { denials };
    if (tenant.isTerminating) return deny(`the Tenant "${tenant.name}" is being deleted, and takes no new namespace`);
    // An invalid Tenant has no owners, and its fault is the better reason.
    return andThen(tenant.fault !== undefined || this.#user.owns(tenant), (owns) =>
      owns
        ? this.#underRules(namespace, tenant)
        : deny(
            `${this.#requester} does not own the Tenant "${tenant.name}"; only its owners and administrators may create its namespaces; ${WHO_ADMINISTERS}`,
          ),
    );
  }

  #requireLabel({ metadata }: KubeObject): MaybePromise<Finding[]> {
    return andThen(this.#user.tenants(), (owned) => {
      const advice =
        owned.length === 0
          ? `${this.#requester} owns none`
          : `set this label, or start the name with a Tenant's and "-"; allowed: ${owned.toSorted().join(", ")}`;
      return refuse(
        `the namespace "${metadata?.name || metadata?.generateName || ""}" must belong to a Tenant; ${advice}`,
      );
    });
  }

  #decideEdit(namespace: KubeObject, tenant: TenantVersion | undefined): MaybePromise<MembershipDecision> {
    const user = this.#user;
    const isBarred = andThen(user.isTenantUser(), (is) => is && andThen(user.owns(tenant), (owns) => !owns));
    return andThen(isBarred, (barred) => {
      if (!barred) return tenant ? this.#underRules(namespace, tenant) : this.#decideOrphan(namespace);
      const whose = tenant ? `the Tenant "${tenant.name}"` : "no Tenant";
      const name = namespace.metadata?.name ?? "";
      return deny(
        `the namespace "${name}" belongs to ${whose}; ${this.#requester} may edit only those of their own Tenants`,
      );
    });
  }

  /** The owners of a Tenant that is gone are no tenant users, and may still have RoleBindings that they made. */
  #decideOrphan(namespace: KubeObject): MaybePromise<MembershipDecision> {
    const { request, directory, cluster } = this;
    return andThen(directory.missing(directory.tenantNameOf(namespace), cluster), (tenant) =>
      andThen(tenant && isConfined(request, this.#tenantNamespaceOf(namespace, tenant)), (confined) =>
        tenant && confined ? this.#underRules(namespace, tenant) : {},
      ),
    );
  }

  /** With no rules to go by, a Tenant's namespace is closed, whatever the exceptions. */
  #underRules(namespace: KubeObject, tenant: TenantVersion): MembershipDecision {
    const tenantNamespace = this.#tenantNamespaceOf(namespace, tenant);
    if (!tenant.fault) return { tenantNamespace };
    const report = new Report(tenant.name);
    reportFault(tenant.fault, report);
    return { denials: report.findings };
  }

  #tenantNamespaceOf(namespace: KubeObject, tenant: TenantVersion): TenantNamespace {
    return { namespace, tenant, directory: this.directory, cluster: this.cluster };
  }

  /** In a cluster the guard would refuse before validation, and it cannot say which Tenants there are to choose from. */
  assign(namespace: KubeObject): MaybePromise<Finding[] | undefined> {
    const { directory, request } = this;
    if (request.operation !== "CREATE") return;
    if (directory.tenantNameOf(namespace) !== undefined || directory.isListedAdministrator(request.userInfo)) return;
    return andThen(this.#user.tenants(), (owned) => {
      const name = namespace.metadata?.name || namespace.metadata?.generateName || "";
      const fitting = owned.length === 1 ? owned : owned.filter((tenant) => name.startsWith(`${tenant}-`));
      const [longest] = fitting.toSorted((a, b) => b.length - a.length);
      if (longest === undefined) {
        const isFree = owned.length === 0 || this.#user.isAdministrator();
        return andThen(isFree, (free) => (free ? undefined : this.#requireLabel(namespace)));
      }
      ((namespace.metadata ??= {}).labels ??= {})[TENANT_LABEL] = longest;
      return undefined;
    });
  }

  #changesLabel({ metadata }: KubeObject): boolean {
    const { operation, oldObject } = this.request;
    const before = oldObject?.metadata?.labels;
    return operation === "UPDATE" && this.directory.labels.some((key) => before?.[key] !== metadata?.labels?.[key]);
  }

  #changesKeys({ metadata }: KubeObject): boolean {
    const before = this.request.oldObject?.metadata;
    return METADATA_FIELDS.some((field) => !jsonEqual(before?.[field] ?? {}, metadata?.[field] ?? {}));
  }

  #describeChange(to: string | undefined): string {
    const from = this.directory.tenantNameOf(this.request.oldObject);
    if (from === undefined) return `give a namespace to the Tenant "${to ?? ""}"`;
    if (to === undefined) return `take a namespace from the Tenant "${from}"`;
    return `move a namespace from the Tenant "${from}" to "${to}"`;
  }

  get #isTerminating(): boolean {
    const { operation, subResource, object, oldObject } = this.request;
    return operation === "UPDATE" && (subResource === "finalize" || isTerminating(oldObject) || isTerminating(object));
  }

  get #user(): Requester {
    return new Requester(this.request.userInfo, this.directory, this.cluster);
  }

  get #requester(): string {
    return `"${this.request.userInfo.username ?? ""}"`;
  }
}

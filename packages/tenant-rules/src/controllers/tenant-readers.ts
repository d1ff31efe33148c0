import { randomUUID } from "node:crypto";
import {
  addressOf,
  apiVersionOf,
  type Informer,
  isKubeError,
  jsonEqual,
  kindOf,
  type KubeObject,
} from "@pratique/core";
import { WorkQueue } from "@pratique/watch-queue";
import { READER_PREFIX, TENANT_KIND, TENANT_LABEL } from "../names.js";
import { CLUSTER_ROLE_BINDING_KIND, CLUSTER_ROLE_KIND, RBAC_GROUP } from "../roles.js";
import type { ControllerContext } from "./controller-context.js";
import type { OwnerTracker } from "./owners.js";
import { distinctSubjects, subjectOf } from "./wanted-bindings.js";

const apiVersion = apiVersionOf(CLUSTER_ROLE_KIND);

/** Keeps for each stored Tenant a ClusterRole and a binding by which its owners may read it, and no other. */
export class TenantReaderController {
  readonly queue: WorkQueue<string>;
  readonly #roles: Informer;
  readonly #bindings: Informer;

  constructor(
    private readonly context: ControllerContext,
    private readonly owners: OwnerTracker,
  ) {
    const { host, connection, reconcileErrors } = context;
    this.queue = new WorkQueue<string>({
      ...host,
      name: "tenant-readers",
      key: (tenant) => tenant,
      backoff: { firstMs: 100, maxMs: 30_000 },
      handle: (tenant, { signal }) =>
        reconcileErrors.track(tenant, "the owners' right to read the Tenant", () => this.#reconcile(tenant, signal)),
    });
    const selection = { labelSelector: TENANT_LABEL };
    this.#roles = connection.informers.hold(CLUSTER_ROLE_KIND, host.signal, selection);
    this.#bindings = connection.informers.hold(CLUSTER_ROLE_BINDING_KIND, host.signal, selection);
    owners.onChange((tenant) => this.queue.add(tenant));
    for (const informer of [this.#roles, this.#bindings]) {
      informer.subscribe(({ object: { metadata: { name = "" } = {} } }) => {
        if (name.startsWith(READER_PREFIX)) this.queue.add(name.slice(READER_PREFIX.length));
      });
    }
  }

  async #reconcile(tenantName: string, signal: AbortSignal): Promise<void> {
    const { context } = this;
    if (!context.isKnown(tenantName)) return;
    const name = READER_PREFIX + tenantName;
    const tenant = context.tenants.get(tenantName) && context.tenant(tenantName);
    const subjects = distinctSubjects(tenant ? (await this.owners.membersOf(tenant)).owners.map(subjectOf) : []);
    await Promise.all([this.#roles.settled(), this.#bindings.settled()]);
    if (subjects.length === 0) {
      context.checkFresh(...this.owners.informers);
      const [binding, role] = [this.#bindings.get(name), this.#roles.get(name)];
      if (binding?.subjects) await this.#patch(binding, { subjects: null }, signal);
      if (!tenant) for (const stored of [binding, role]) if (stored) await this.#discard(stored, signal);
      return;
    }
    if (!context.webhooks.coverTenants && !this.#bindings.get(name)) return;

    const metadata = { name, labels: { [TENANT_LABEL]: tenantName } };
    const rules = [
      {
        apiGroups: [TENANT_KIND.group],
        resources: ["tenants"],
        resourceNames: [tenantName],
        verbs: ["get", "list", "watch"],
      },
    ];
    const roleRef = { apiGroup: RBAC_GROUP, kind: CLUSTER_ROLE_KIND.kind, name };
    await this.#keep({ apiVersion, kind: CLUSTER_ROLE_KIND.kind, metadata, rules }, "rules", signal);
    await this.#keep(
      { apiVersion, kind: CLUSTER_ROLE_BINDING_KIND.kind, metadata, roleRef, subjects },
      "subjects",
      signal,
    );
  }

  /**
   * The right to delete these would be the right to delete every ClusterRole and binding. So they get an owner that does
   * not exist, and the garbage collector takes them. Where that is forbidden too they stay, with no subject.
   */
  async #discard(stored: KubeObject, signal: AbortSignal): Promise<void> {
    const { name = "", ownerReferences = [] } = stored.metadata ?? {};
    if (ownerReferences.some((owner) => owner.name === name)) return;
    const gone = { apiVersion, kind: CLUSTER_ROLE_KIND.kind, name, uid: randomUUID() };
    await this.#patch(stored, { metadata: { ownerReferences: [gone] } }, signal).catch((error: unknown) => {
      if (!isKubeError(error, "Forbidden")) throw error;
    });
  }

  async #patch(stored: KubeObject, body: object, signal: AbortSignal): Promise<void> {
    await this.context.client.patch(addressOf(stored), { type: "merge", body }, { signal }).catch((error: unknown) => {
      if (!isKubeError(error, "NotFound")) throw error;
    });
  }

  async #keep(wanted: KubeObject, field: string, signal: AbortSignal): Promise<void> {
    const informer = kindOf(wanted).kind === CLUSTER_ROLE_KIND.kind ? this.#roles : this.#bindings;
    const stored = informer.get(wanted.metadata?.name ?? "");
    const { client, webhooks } = this.context;
    // Some clusters let only those who may delete an object change its owners.
    const ownerReferences = stored ? stored.metadata?.ownerReferences : webhooks.owners;
    if (!jsonEqual(stored?.[field], wanted[field]))
      await client.apply({ ...wanted, metadata: { ...wanted.metadata, ownerReferences } }, { signal, force: true });
  }
}

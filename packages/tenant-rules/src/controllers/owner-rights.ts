import { addressOf, apiVersionOf, type k8s, type KubeObject } from "@pratique/core";
import { WorkQueue } from "@pratique/watch-queue";
import { NAMESPACE_CREATOR_ROLE, NAMESPACE_OWNER_ROLE, OWNER_MARK, TENANT_KIND } from "../names.js";
import { CLUSTER_ROLE_KIND, RBAC_GROUP } from "../roles.js";
import { ManagedObjects } from "./managed-objects.js";
import { NamespaceGuard } from "./namespace-guard.js";
import type { ControllerContext } from "./controller-context.js";
import type { OwnerTracker } from "./owners.js";
import { EVERY_TENANT } from "./reconcile-errors.js";
import { distinctSubjects, subjectOf } from "./wanted-bindings.js";

const apiVersion = apiVersionOf(CLUSTER_ROLE_KIND);

function roleOver(name: string, verbs: string[], ...more: k8s.PolicyRule[]): KubeObject {
  const rules = [{ apiGroups: [""], resources: ["namespaces"], verbs }, ...more];
  return { apiVersion, kind: "ClusterRole", metadata: { name }, rules };
}

const ROLES = [
  roleOver(NAMESPACE_OWNER_ROLE, ["get", "update", "patch", "delete"]),
  // `kubectl apply` gets a Namespace before it creates it, and a server-side apply is a patch. The guard limits that.
  roleOver(NAMESPACE_CREATOR_ROLE, ["get", "create", "patch"], {
    apiGroups: [TENANT_KIND.group],
    resources: [`${OWNER_MARK.resource}/${OWNER_MARK.subresource}`],
    verbs: [OWNER_MARK.verb],
  }),
];

const BINDING = {
  apiVersion,
  kind: "ClusterRoleBinding",
  metadata: { name: NAMESPACE_CREATOR_ROLE },
  roleRef: { apiGroup: RBAC_GROUP, kind: "ClusterRole", name: NAMESPACE_CREATOR_ROLE },
};

/**
 * Keeps the two ClusterRoles that owners get, and the one ClusterRoleBinding by which they may create namespaces.
 * That has subjects only while the webhooks cover Tenants and the guard is in force.
 */
export class OwnerRightsController {
  readonly queue: WorkQueue<"all">;
  readonly #objects: ManagedObjects;
  readonly #guard: NamespaceGuard;

  constructor(
    private readonly context: ControllerContext,
    private readonly owners: OwnerTracker,
  ) {
    this.queue = new WorkQueue<"all">({
      ...context.host,
      name: "tenant-owner-rights",
      key: (all) => all,
      backoff: { firstMs: 100, maxMs: 30_000 },
      handle: (_, { signal }) =>
        context.reconcileErrors.track(EVERY_TENANT, "the owners' right to create namespaces", () =>
          this.#reconcile(signal),
        ),
    });
    const lookAgain = (): void => this.queue.add("all");
    this.#objects = new ManagedObjects(context, lookAgain);
    this.#guard = new NamespaceGuard(context, this.#objects);
    owners.onChange(lookAgain);
    context.webhooks.onChange(lookAgain);
    lookAgain();
  }

  async #reconcile(signal: AbortSignal): Promise<void> {
    const { webhooks, reconcileErrors, host } = this.context;
    const { validating, coverTenants, owners } = webhooks;
    const message = `owners get no new rights until the webhook configurations "${host.id}" cover Tenants; serve with --register`;
    reconcileErrors.note(EVERY_TENANT, "webhooks", coverTenants ? undefined : message);
    if (!validating || !coverTenants) return this.#withdraw(signal);
    try {
      // First, since an upgrade can add to a role that is bound already.
      await this.#guard.ensure(() => this.#withdraw(signal), signal);
      for (const role of ROLES) await this.#objects.keep(role, owners, signal);
    } catch (error) {
      if (!signal.aborted) await this.#withdraw(signal);
      throw error;
    }
    // So that it also goes with the webhooks when no replica is left to withdraw it.
    const { apiVersion = "", kind = "", metadata: { uid = "" } = {} } = validating;
    const binding = { ...BINDING, subjects: await this.#subjects() };
    await this.#objects.keep(binding, [{ apiVersion, kind, name: host.id, uid }], signal);
  }

  async #subjects(): Promise<k8s.Subject[]> {
    const { context } = this;
    const tenants = context.tenantNames().flatMap((name) => context.tenant(name) ?? []);
    const members = await Promise.all(tenants.flatMap((one) => (one.isTerminating ? [] : this.owners.membersOf(one))));
    const owners = members.flatMap((one) => one.owners);
    // Tenants that could not be listed may exist all the same.
    return distinctSubjects([...owners.map(subjectOf), ...(context.tenants.isFilled ? [] : await this.#bound())]);
  }

  async #bound(): Promise<k8s.Subject[]> {
    return ((await this.#objects.stored(BINDING))?.subjects ?? []) as k8s.Subject[];
  }

  async #withdraw(signal: AbortSignal): Promise<void> {
    if ((await this.#bound()).length === 0) return;
    await this.context.client.patch(addressOf(BINDING), { type: "merge", body: { subjects: null } }, { signal });
  }
}

import { addressOf, getOwn, type Informer, isKubeError, jsonEqual, type k8s, type KubeObject } from "@pratique/core";
import { WorkQueue } from "@pratique/watch-queue";
import { BINDING_PREFIX, TENANT_LABEL } from "../names.js";
import { ROLE_BINDING_KIND } from "../roles.js";
import { METADATA_FIELDS } from "../schema/metadata.js";
import type { TenantVersion } from "../tenant-version.js";
import type { ControllerContext } from "./controller-context.js";
import type { ObjectController } from "./objects.js";
import type { OwnerTracker } from "./owners.js";
import { tryAll, tryAllAtOnce } from "./try-all.js";
import { wantedBindings } from "./wanted-bindings.js";

const isOurs = ({ metadata }: KubeObject): boolean => metadata?.name?.startsWith(BINDING_PREFIX) === true;

/** Keeps the RoleBindings of owners, bindings and promotions, and deletes those that are no longer called for. */
export class BindingController {
  readonly queue: WorkQueue<string>;
  readonly #bindings: Informer;

  constructor(
    private readonly context: ControllerContext,
    private readonly owners: OwnerTracker,
    private readonly objects: ObjectController,
  ) {
    const { host, connection, reconcileErrors } = context;
    this.#bindings = connection.informers.hold(ROLE_BINDING_KIND, host.signal, { labelSelector: TENANT_LABEL });
    this.queue = new WorkQueue<string>({
      ...host,
      name: "tenant-bindings",
      key: (namespace) => namespace,
      backoff: { firstMs: 100, maxMs: 30_000 },
      handle: (namespace, { signal }) =>
        reconcileErrors.trackIn(namespace, context.tenantNameOf(namespace), "RoleBindings", () =>
          this.#reconcile(namespace, signal),
        ),
    });
    const add = (namespace = ""): void => this.queue.add(namespace);
    owners.onChange((tenant) => context.namespacesOf(tenant).forEach(({ metadata }) => add(metadata?.name)));
    objects.onComplete(add);
    context.namespaces.subscribe(({ object }) => add(object.metadata?.name));
    this.#bindings.subscribe(({ object }) => {
      if (isOurs(object)) add(object.metadata?.namespace);
    });
  }

  async #reconcile(name: string, signal: AbortSignal): Promise<string | undefined> {
    const { context } = this;
    const { bindableRoles, live } = context.settings;
    const tenantName = context.tenantNameOf(name);
    if (!live.mayActIn(name) || (tenantName !== undefined && !context.isKnown(tenantName))) return;
    await this.#bindings.settled();
    if (!this.#bindings.isFilled) throw new Error("Pratique must be allowed to list and watch RoleBindings");

    const { coverTenants, owners } = context.webhooks;
    const called = await this.#calledFor(name, context.tenant(tenantName));
    const wanted = called
      .filter(({ roleRef }) => bindableRoles.includes(roleRef.name))
      .flatMap((binding) => (coverTenants ? binding : this.#withNoNewSubject(binding)))
      .map((binding) => ({ ...binding, metadata: { ...binding.metadata, ownerReferences: owners } }));
    const names = new Set(wanted.map(({ metadata }) => metadata.name));
    const stale = this.#bindings.list(name).filter((binding) => isOurs(binding) && !names.has(binding.metadata?.name));
    context.checkFresh(this.#bindings, ...this.owners.informers);
    await tryAll([
      () => tryAllAtOnce(wanted.map((binding) => () => this.#ensure(binding, signal))),
      ...stale.map((binding) => () => context.client.delete(addressOf(binding), { signal })),
    ]);
    const barred = new Set(called.map(({ roleRef }) => roleRef.name).filter((role) => !bindableRoles.includes(role)));
    if (barred.size === 0) return undefined;
    return `Pratique may not bind ${[...barred].join(", ")}; allowed: ${bindableRoles.join(", ")}`;
  }

  async #calledFor(name: string, tenant: TenantVersion | undefined): Promise<k8s.RoleBinding[]> {
    const { namespaces, webhooks } = this.context;
    const namespace = namespaces.get(name);
    if (!tenant || !namespace || webhooks.excludedNamespaces.includes(name)) return [];
    const hasRights = this.#bindings
      .list(name)
      .some((binding) => isOurs(binding) && binding.metadata?.labels?.[TENANT_LABEL] === tenant.name);
    // The first rights wait for the objects, so that no Pod precedes its NetworkPolicy.
    if (!hasRights && !this.objects.isComplete(namespace, tenant)) return [];
    return wantedBindings(tenant, namespace, await this.owners.membersOf(tenant));
  }

  /** While the rules are not in force, rights are still taken away, but none is given. */
  #withNoNewSubject(wanted: k8s.RoleBinding): k8s.RoleBinding[] {
    const { name, namespace } = addressOf(wanted);
    const stored = this.#bindings.get(name, namespace);
    const bound = jsonEqual(stored?.roleRef, wanted.roleRef) ? ((stored?.subjects ?? []) as k8s.Subject[]) : [];
    const subjects = wanted.subjects?.filter((subject) => bound.some((other) => jsonEqual(other, subject))) ?? [];
    return subjects.length > 0 ? [{ ...wanted, subjects }] : [];
  }

  async #ensure(wanted: k8s.RoleBinding, signal: AbortSignal): Promise<void> {
    const { client, namespaces } = this.context;
    const address = addressOf(wanted);
    const cached = this.#bindings.get(address.name, address.namespace);
    if (cached && isAsWanted(cached, wanted)) return;
    // It may exist all the same: just made, or stripped of the label that the cache selects by.
    const stored = await client.get(address, { signal });
    if (stored && jsonEqual(stored.roleRef, wanted.roleRef)) {
      if (!isAsWanted(stored, wanted)) await client.update(repaired(stored, wanted), { signal });
      return;
    }
    if (stored) await client.delete(address, { signal });
    if (namespaces.get(address.namespace ?? "")?.metadata?.deletionTimestamp) return;
    await client.create(wanted, { signal }).catch((error: unknown) => {
      if (!isKubeError(error, "NotFound")) throw error;
    });
  }
}

/** Labels and annotations beyond the wanted ones may be there, since metadata rules can add them. */
function isAsWanted(stored: KubeObject, wanted: k8s.RoleBinding): boolean {
  const hasMetadata = METADATA_FIELDS.every((field) =>
    Object.entries(wanted.metadata?.[field] ?? {}).every(
      ([key, value]) => getOwn(stored.metadata?.[field], key) === value,
    ),
  );
  return (
    hasMetadata &&
    missingOwners(stored, wanted).length === 0 &&
    jsonEqual(stored.roleRef, wanted.roleRef) &&
    jsonEqual(stored.subjects, wanted.subjects)
  );
}

function missingOwners(stored: KubeObject, { metadata }: k8s.RoleBinding): k8s.OwnerReference[] {
  const had = stored.metadata?.ownerReferences ?? [];
  return metadata?.ownerReferences?.filter(({ uid }) => !had.some((owner) => owner.uid === uid)) ?? [];
}

function repaired(stored: KubeObject, wanted: k8s.RoleBinding): KubeObject {
  const { metadata, subjects } = wanted;
  const ownerReferences = [...(stored.metadata?.ownerReferences ?? []), ...missingOwners(stored, wanted)];
  const labels = { ...stored.metadata?.labels, ...metadata?.labels };
  const annotations = { ...stored.metadata?.annotations, ...metadata?.annotations };
  return { ...stored, metadata: { ...stored.metadata, labels, annotations, ownerReferences }, subjects };
}

import {
  addressOf,
  type Clock,
  type GroupVersionKind,
  InputError,
  isKubeError,
  type ObjectAddress,
  resourcesDefinedBy,
  sleep,
  systemClock,
  toGroupVersionKind,
} from "@pratique/core";
import { finalizerOf } from "@pratique/watch-queue";
import { DISMISSED_KEY } from "./replica-status.js";
import {
  CLUSTER_ROLE_KIND,
  COMPONENT_LABEL,
  CONFIGURATION_KINDS,
  DEFINITION_KIND,
  finalizerRoleOf,
  type Installation,
  labelsOf,
  LEASE_KIND,
  policyRoleOf,
  registrarLeaseOf,
  replicaLabelsOf,
  REPORTS_GROUP,
  SECRET_KIND,
  secretNameOf,
  selectorFor,
} from "./installation.js";
import { releaseAll, releaseEverywhere } from "./uninstall/finalizers.js";
import { otherInstallations } from "./uninstall/other-installations.js";
import { Removal, type RemovalOptions } from "./uninstall/removal.js";
import { CREATOR_BINDING, removeTenantGuard, removeTenantRights } from "./uninstall/tenant-rights.js";

export interface UninstallOptions extends Installation, RemovalOptions {
  /**
   * Each takes more than the one before. `webhooks` leaves the rest running. `runtime` is all that a server makes for
   * itself, but not its data. `server`, the default, adds what the manifests made. `data` adds the CRDs.
   */
  extent?: "webhooks" | "runtime" | "server" | "data";
  /**
   * For how long the guard on Tenants' owners outlasts their rights. By default 60, the API server's `--request-timeout`.
   * With 0, a request that is under way can patch any Namespace.
   */
  drainSeconds?: number;
  /** Hears of what stays because another installation shares it, or until `drainSeconds` are over. */
  onKept?: (message: string) => void;
  clock?: Clock;
}

const rbac = (kind: string): GroupVersionKind => ({ ...CLUSTER_ROLE_KIND, kind });

/** The Deployment first, so that no new replica starts, and the bindings next, so that none can write. */
const STOPPING_KINDS = [toGroupVersionKind("apps/v1", "Deployment"), rbac("ClusterRoleBinding"), rbac("RoleBinding")];
const REMAINING_KINDS = [
  CLUSTER_ROLE_KIND,
  rbac("Role"),
  toGroupVersionKind("policy/v1", "PodDisruptionBudget"),
  toGroupVersionKind("networking.k8s.io/v1", "NetworkPolicy"),
  ...["Service", "ServiceAccount", "ConfigMap", "Secret"].map((kind) => toGroupVersionKind("v1", kind)),
];

/** Those of the Leases in which plugins keep their state. The value is the installation's id. */
const LEASE_LABELS = ["watches", "progress", "author-check"].map((name) => `pratique.dev/${name}`);

const POLL_MS = 100;
const DISMISSAL_POLLS = 30;
const isOurName = (name = ""): boolean => /(^|\.)pratique\.dev($|\/)/.test(name);

/** Removes an installation, the webhooks first. Its namespace stays. It can be run again after a failure. */
export async function uninstall(options: UninstallOptions): Promise<void> {
  const { client, id, namespace, extent = "server" } = options;
  const removal = new Removal(options);
  if (extent !== "webhooks") await removal.lookAt(CREATOR_BINDING);
  await withdraw(options, removal);
  if (extent === "webhooks") return;

  if (extent !== "runtime") {
    await removeLabelled(STOPPING_KINDS, options, removal);
    await removeRolesElsewhere(id, removal);
    // A replica may have started meanwhile.
    await withdraw(options, removal);
  }

  const others = await otherInstallations(client, id);
  const heir = others.find(({ takesTenants }) => takesTenants);
  if (heir) options.onKept?.(`the Tenants' rights and finalizers stay, as the installation "${heir.id}" has them too`);
  else await removeTenantRights(removal);
  await releaseEverywhere(finalizerOf(id), removal);

  if (extent !== "runtime") await removeLabelled(REMAINING_KINDS, options, removal);
  await removal.attempt("delete the policy reports", () => removeReports(id, removal));
  const leases = [registrarLeaseOf(id), `${id}-leader`, `${id}-finalizers`];
  const labelled: ObjectAddress[] = [];
  for (const label of LEASE_LABELS) {
    const { items } = await client.list(LEASE_KIND, { namespace, labelSelector: `${label}=${id}` });
    labelled.push(...items.map(addressOf));
  }
  await removal.deleteEach([
    ...labelled,
    { kind: SECRET_KIND, name: secretNameOf(id), namespace },
    ...leases.map((name) => ({ kind: LEASE_KIND, name, namespace })),
  ]);
  if (extent === "data" && !others[0]) await removeDefinitions(removal);
  if (!heir) await removeTenantGuard(removal, () => drain(options));
  removal.throwIfIncomplete();
  if (extent === "data" && others[0])
    throw new InputError(`the CRDs were kept, as the installation "${others[0].id}" shares them; remove it first`);
}

async function drain({ drainSeconds = 60, onKept, clock = systemClock }: UninstallOptions): Promise<void> {
  if (drainSeconds === 0) return;
  onKept?.(`the guard on Tenants' owners stays for ${drainSeconds} s more, until their last requests have timed out`);
  await sleep(clock, drainSeconds * 1000);
}

/** Running replicas would put the webhooks back, so they are told to stop, and their Leases show when they have. */
async function withdraw(options: UninstallOptions, removal: Removal): Promise<void> {
  const { client, id, extent, clock = systemClock } = options;
  // In any namespace: the webhooks go by the id alone, and a wrong namespace must not leave a cluster locked.
  const selection = { labelSelector: selectorFor(replicaLabelsOf(id)) };
  const replicas = async (): Promise<ObjectAddress[]> =>
    (await client.list(LEASE_KIND, selection)).items.map(addressOf);
  const removeWebhooks = async (): Promise<void> => {
    for (const kind of Object.values(CONFIGURATION_KINDS)) await removal.delete({ kind, name: id });
  };
  const annotations = { [DISMISSED_KEY]: extent === "webhooks" ? "true" : "uninstalled" };
  const dismiss = async (): Promise<void> => {
    for (const lease of await replicas()) {
      await client.patch(lease, { type: "merge", body: { metadata: { annotations } } }).catch((error: unknown) => {
        if (!isKubeError(error, "NotFound")) throw error;
      });
    }
  };

  await removeWebhooks();
  await dismiss();
  for (let polls = 0; polls < DISMISSAL_POLLS && (await replicas()).length > 0; polls++) await sleep(clock, POLL_MS);
  await removeWebhooks();
  for (const lease of await replicas()) await removal.delete(lease);
}

async function removeLabelled(kinds: GroupVersionKind[], options: UninstallOptions, removal: Removal): Promise<void> {
  const { client, id, namespace, extent } = options;
  for (const kind of kinds) {
    const { items } = await client.list(kind, { namespace, labelSelector: selectorFor(labelsOf(id)) });
    // A ConfigMap with a component holds some plugin's data.
    const own = items.filter(({ metadata }) => extent === "data" || !metadata?.labels?.[COMPONENT_LABEL]);
    await removal.deleteEach(own.map(addressOf));
  }
}

async function removeRolesElsewhere(id: string, removal: Removal): Promise<void> {
  for (const kind of ["RoleBinding", "Role"].map(rbac)) {
    const { items } = await removal.client.list(kind, { labelSelector: selectorFor(labelsOf(id)) });
    const names = [policyRoleOf(id), finalizerRoleOf(id)];
    await removal.deleteEach(items.map(addressOf).filter(({ name }) => names.includes(name)));
  }
}

/** With no server to keep them, they would go on telling of violations that have been fixed. */
async function removeReports(id: string, removal: Removal): Promise<void> {
  for (const kind of ["Report", "ClusterReport"].map((name) => toGroupVersionKind(`${REPORTS_GROUP}/v1alpha1`, name))) {
    if (!(await removal.client.resourceOf(kind))) continue;
    for await (const { items } of removal.client.pages(kind, { labelSelector: selectorFor(labelsOf(id)) }))
      for (const report of items) await removal.client.delete(addressOf(report));
  }
}

async function removeDefinitions(removal: Removal): Promise<void> {
  const { items } = await removal.client.list(DEFINITION_KIND);
  for (const definition of items.filter(({ metadata }) => isOurName(metadata?.name))) {
    const [kind] = resourcesDefinedBy(definition);
    // No controller is left to take our finalizers off.
    if (kind) await releaseAll(kind, isOurName, removal);
    await removal.deleteEach([addressOf(definition)]);
  }
}

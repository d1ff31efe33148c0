import {
  addressOf,
  type Clock,
  type GroupVersionKind,
  InputError,
  isKubeError,
  type KubeClient,
  type KubeObject,
  type ObjectAddress,
  resourcesDefinedBy,
  sleep,
  systemClock,
  toGroupVersionKind,
} from "@pratique/core";
import { removeFinalizer } from "@pratique/watch-queue";
import { DISMISSED_KEY } from "./announcement.js";
import {
  COMPONENT_LABEL,
  CONFIGURATION_KINDS,
  DEFINITION_KIND,
  type Installation,
  labelsOf,
  LEASE_KIND,
  PRODUCT_LABELS,
  registrarLeaseOf,
  replicaLabelsOf,
  selectorFor,
} from "./installation.js";

export interface UninstallOptions extends Installation {
  client: KubeClient;
  /** `webhooks` leaves the rest running. `server`, the default, keeps the CRDs, and so Tenants and stored data. */
  extent?: "webhooks" | "server" | "data";
  /** Hears of each object that is deleted. */
  onDeleted?: (address: ObjectAddress) => void;
  clock?: Clock;
}

/** The Deployment first, so that no new replica starts, and the rights next, so that none can write. */
const SERVER_KINDS = [
  ["apps/v1", "Deployment"],
  ...["ClusterRoleBinding", "RoleBinding", "ClusterRole", "Role"].map((kind) => ["rbac.authorization.k8s.io/v1", kind]),
  ["policy/v1", "PodDisruptionBudget"],
  ["networking.k8s.io/v1", "NetworkPolicy"],
  ...["Service", "ServiceAccount", "ConfigMap", "Secret"].map((kind) => ["v1", kind]),
].map(([apiVersion = "", kind = ""]) => toGroupVersionKind(apiVersion, kind));

const POLL_MS = 100;
const DISMISSAL_POLLS = 30;
const isOurName = (name = ""): boolean => /(^|\.)pratique\.dev($|\/)/.test(name);

/** Removes an installation, the webhooks first. Its namespace stays. It can be run again after a failure. */
export async function uninstall(options: UninstallOptions): Promise<void> {
  const { client, id, namespace, extent = "server" } = options;
  await withdraw(options);
  if (extent === "webhooks") return;
  const labelSelector = selectorFor(labelsOf(id));
  for (const kind of SERVER_KINDS) {
    const { items } = await client.list(kind, { namespace, labelSelector });
    // A ConfigMap with a component holds some plugin's data.
    const own = items.filter(({ metadata }) => extent === "data" || !metadata?.labels?.[COMPONENT_LABEL]);
    for (const object of own) await remove(addressOf(object), options);
  }
  // A replica may have started meanwhile.
  await withdraw(options);
  for (const name of [registrarLeaseOf(id), `${id}-leader`])
    await remove({ kind: LEASE_KIND, name, namespace }, options);
  if (extent === "data") await removeData(options);
}

/** Running replicas would put the webhooks back, so they are told to stop, and their Leases show when they have. */
async function withdraw(options: UninstallOptions): Promise<void> {
  const { client, id, clock = systemClock } = options;
  // In any namespace: the webhooks go by the id alone, and a wrong namespace must not leave a cluster locked.
  const selection = { labelSelector: selectorFor(replicaLabelsOf(id)) };
  const replicas = async (): Promise<ObjectAddress[]> =>
    (await client.list(LEASE_KIND, selection)).items.map(addressOf);
  const removeWebhooks = async (): Promise<void> => {
    for (const kind of Object.values(CONFIGURATION_KINDS)) await remove({ kind, name: id }, options);
  };
  const dismissal = { type: "merge", body: { metadata: { annotations: { [DISMISSED_KEY]: "true" } } } } as const;
  const dismiss = async (): Promise<void> => {
    for (const lease of await replicas()) {
      await client.patch(lease, dismissal).catch((error: unknown) => {
        if (!isKubeError(error, "NotFound")) throw error;
      });
    }
  };

  await removeWebhooks();
  await dismiss();
  for (let polls = 0; polls < DISMISSAL_POLLS && (await replicas()).length > 0; polls++) await sleep(clock, POLL_MS);
  await removeWebhooks();
  for (const lease of await replicas()) await remove(lease, options);
}

async function removeData(options: UninstallOptions): Promise<void> {
  const { client } = options;
  const others = await client.list(CONFIGURATION_KINDS.validate, { labelSelector: selectorFor(PRODUCT_LABELS) });
  const [other] = others.items.map(addressOf);
  if (other)
    throw new InputError(`the CRDs were kept, as the installation "${other.name}" shares them; remove it first`);

  const { items } = await client.list(DEFINITION_KIND);
  for (const definition of items.filter(({ metadata }) => isOurName(metadata?.name))) {
    const [kind] = resourcesDefinedBy(definition);
    if (kind) await releaseAll(kind, client);
    await remove(addressOf(definition), options);
  }
}

/** No controller is left to take our finalizers off. */
async function releaseAll(kind: GroupVersionKind, client: KubeClient): Promise<void> {
  const finalizersOf = ({ metadata }: KubeObject): string[] => (metadata?.finalizers ?? []).filter(isOurName);
  for (const object of (await client.list(kind)).items) {
    for (const finalizer of finalizersOf(object)) await removeFinalizer(client, object, finalizer);
  }
}

async function remove(address: ObjectAddress, { client, onDeleted }: UninstallOptions): Promise<void> {
  if (await client.delete(address, { propagationPolicy: "Background" })) onDeleted?.(address);
}

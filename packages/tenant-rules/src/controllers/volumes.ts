import { addressOf, type Informer, isKubeError, type k8s, type KubeObject } from "@pratique/core";
import { WorkQueue } from "@pratique/watch-queue";
import { CLAIM_KIND, VOLUME_KIND } from "../classes/volumes.js";
import { TENANT_LABEL } from "../names.js";
import type { ControllerContext } from "./controller-context.js";

const BY_CLAIM_NAMESPACE = { keys: ({ spec }: k8s.PersistentVolume) => [spec?.claimRef?.namespace ?? ""] };

/** Labels each PersistentVolume with the Tenant of its claim's namespace. The label stays when the claim has gone. */
export class VolumeController {
  readonly queue: WorkQueue<string>;
  readonly #volumes: Informer;

  constructor(private readonly context: ControllerContext) {
    const { host, connection } = context;
    this.#volumes = connection.informers.hold(VOLUME_KIND, host.signal);
    this.queue = new WorkQueue<string>({
      ...host,
      name: "tenant-volumes",
      key: (volume) => volume,
      backoff: { firstMs: 100, maxMs: 30_000 },
      handle: (volume, { signal }) => this.#reconcile(volume, signal),
    });
    const add = ({ metadata }: KubeObject): void => this.queue.add(metadata?.name ?? "");
    this.#volumes.subscribe(({ object }) => add(object));
    context.namespaces.subscribe(({ object }) => {
      this.#volumes.lookup(BY_CLAIM_NAMESPACE, object.metadata?.name ?? "").forEach(add);
    });
  }

  async #reconcile(name: string, signal: AbortSignal): Promise<void> {
    const { context } = this;
    const volume: (KubeObject & k8s.PersistentVolume) | undefined = this.#volumes.get(name);
    const claimedIn = volume?.spec?.claimRef?.namespace ?? "";
    const [tenant, namespace] = [context.tenantNameOf(claimedIn), context.namespaces.get(claimedIn)];
    if (!volume || !tenant || !namespace || !isDue(volume, namespace, tenant)) return;
    const owner = volume.metadata?.labels?.[TENANT_LABEL];
    if (owner !== undefined && !(await this.#isAccepted(volume, signal))) {
      const fields = { volume: name, tenant: owner, namespace: claimedIn, claim: volume.spec?.claimRef?.name };
      context.host.log.warn(
        fields,
        `a claim waits for another Tenant's volume; change its ${TENANT_LABEL} to allow it`,
      );
      return;
    }
    context.checkFresh(this.#volumes);
    const body = {
      metadata: { resourceVersion: volume.metadata?.resourceVersion, labels: { [TENANT_LABEL]: tenant } },
    };
    await context.reconcileErrors.track(tenant, "labelling volumes", () =>
      context.client.patch(addressOf(volume), { type: "merge", body }, { signal }).catch((error: unknown) => {
        // The volume has changed, and the watch will tell.
        if (!isKubeError(error, "NotFound", "Conflict")) throw error;
      }),
    );
  }

  /**
   * The volume's half of a binding can be older than its label, or an administrator's. The claim's half is denied for
   * the volume of another Tenant, so it is there only if the namespace has moved since.
   */
  async #isAccepted({ metadata, spec }: k8s.PersistentVolume, signal: AbortSignal): Promise<boolean> {
    const { name = "", namespace } = spec?.claimRef ?? {};
    const claim: k8s.PersistentVolumeClaim | undefined = await this.context.client.get(
      { kind: CLAIM_KIND, name, namespace },
      { signal },
    );
    return claim !== undefined && claim.spec?.volumeName === metadata?.name;
  }
}

/** A released volume still names its claim, and by now another Tenant may have a namespace of that name. */
function isDue({ metadata, status }: k8s.PersistentVolume, namespace: KubeObject, tenant: string): boolean {
  const owner = metadata?.labels?.[TENANT_LABEL];
  if (status?.phase !== "Released" && status?.phase !== "Failed") return owner !== tenant;
  return owner === undefined && (namespace.metadata?.creationTimestamp ?? "") <= (metadata?.creationTimestamp ?? "");
}

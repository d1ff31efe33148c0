import {
  addressOf,
  type Informer,
  isKubeError,
  type k8s,
  type KubeObject,
  type LabelSelector,
  Quantity,
} from "@pratique/core";
import { compileSelector } from "@pratique/matcher";
import { WorkQueue } from "@pratique/watch-queue";
import { storageClassOf } from "../classes/storage.js";
import { CLAIM_KIND, VOLUME_KIND } from "../classes/volumes.js";
import { TENANT_LABEL } from "../names.js";
import type { ControllerContext } from "./controller-context.js";

type Claim = k8s.PersistentVolumeClaim;
type Volume = k8s.PersistentVolume;

/** No claim can have this name. */
const RESERVED = "pratique:reserved";

const isReserved = ({ spec }: Volume): boolean => spec?.claimRef?.name === RESERVED;
const isFree = ({ metadata, spec }: Volume): boolean =>
  !spec?.claimRef && metadata?.labels?.[TENANT_LABEL] !== undefined;

const VOLUMES_BY_CLASS = {
  keys: (volume: Volume) => (isFree(volume) || isReserved(volume) ? [storageClassOf(volume)] : []),
};
const PENDING_BY_CLASS = {
  keys: (claim: Claim) => (claim.status?.phase === "Pending" ? [storageClassOf(claim)] : []),
};

/**
 * Kubernetes picks the smallest free volume for a claim, and picks it again however often that is denied. So while only
 * other Tenants' claims wait, a Tenant's free volume gets a `claimRef` that makes Kubernetes pass it over.
 */
export class VolumeReservationController {
  readonly queue: WorkQueue<string>;
  readonly #volumes: Informer;
  /** Not watched until some Tenant has a free volume. */
  #claims: Informer | undefined;

  constructor(private readonly context: ControllerContext) {
    const { host, connection } = context;
    this.#volumes = connection.informers.hold(VOLUME_KIND, host.signal);
    this.queue = new WorkQueue<string>({
      ...host,
      name: "tenant-volume-reservations",
      key: (volume) => volume,
      backoff: { firstMs: 100, maxMs: 30_000 },
      handle: (volume, { signal }) => this.#reconcile(volume, signal),
    });
    this.#volumes.subscribe(({ object }) => {
      if (isFree(object) || isReserved(object)) this.queue.add(object.metadata?.name ?? "");
    });
  }

  async #reconcile(name: string, signal: AbortSignal): Promise<void> {
    const { context } = this;
    const claims = (this.#claims ??= this.#watchClaims());
    await claims.settled();
    const volume: (KubeObject & Volume) | undefined = this.#volumes.get(name);
    if (!volume || !(isFree(volume) || isReserved(volume))) return;
    const reserves = this.#isInTheWay(volume, claims.lookup(PENDING_BY_CLASS, storageClassOf(volume)));
    if (reserves === isReserved(volume)) return;
    const claimRef = reserves ? { namespace: context.host.namespace, name: RESERVED } : null;
    const body = { metadata: { resourceVersion: volume.metadata?.resourceVersion }, spec: { claimRef } };
    await context.client.patch(addressOf(volume), { type: "merge", body }, { signal }).catch((error: unknown) => {
      // The volume has changed, and the watch will tell.
      if (!isKubeError(error, "NotFound", "Conflict")) throw error;
    });
  }

  #isInTheWay(volume: Volume, pending: readonly Claim[]): boolean {
    const owner = volume.metadata?.labels?.[TENANT_LABEL];
    const suitors = pending.filter((claim) => suits(volume, claim));
    if (owner === undefined || suitors.some(({ spec }) => spec?.volumeName)) return false;
    const tenants = suitors.flatMap(({ metadata }) => this.context.tenantNameOf(metadata?.namespace) ?? []);
    return tenants.length > 0 && !tenants.includes(owner);
  }

  #watchClaims(): Informer {
    const { connection, host } = this.context;
    const claims = connection.informers.hold(CLAIM_KIND, host.signal);
    claims.subscribe(({ object, previous = object }) => {
      for (const key of new Set([object, previous].flatMap(PENDING_BY_CLASS.keys)))
        for (const { metadata } of this.#volumes.lookup(VOLUMES_BY_CLASS, key)) this.queue.add(metadata?.name ?? "");
    });
    return claims;
  }
}

/** Whether Kubernetes could bind the two. A claim that can never have the volume must not end its reservation. */
function suits({ metadata, spec: offered = {} }: Volume, { spec: wanted = {} }: Claim): boolean {
  const [size, request] = [offered.capacity, wanted.resources?.requests].map(
    (amounts) => Quantity.tryParse(amounts?.storage) ?? Quantity.ZERO,
  ) as [Quantity, Quantity];
  const isChosen = wanted.volumeName
    ? wanted.volumeName === metadata?.name
    : compileSelector(wanted.selector as LabelSelector | undefined)(metadata?.labels);
  return (
    isChosen &&
    size.compare(request) >= 0 &&
    wanted.volumeMode === offered.volumeMode &&
    (wanted.volumeAttributesClassName ?? "") === (offered.volumeAttributesClassName ?? "") &&
    (wanted.accessModes ?? []).every((mode) => offered.accessModes?.includes(mode))
  );
}

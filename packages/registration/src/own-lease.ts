import { randomBytes } from "node:crypto";
import {
  type ApiResource,
  apiVersionOf,
  isKubeError,
  type KubeObject,
  type ObjectAddress,
  type Plugin,
} from "@pratique/core";
import {
  type ReplicaStatus,
  STATUS_KEY,
  type WebhookNeeds,
  webhookNeedsOf,
  groupsToDiscover,
} from "./replica-status.js";
import { distinct } from "./distinct.js";
import { LEASE_KIND, replicaLabelsOf } from "./installation.js";
import { startReconcileLoop, type ReconcileLoop } from "./reconcile-loop.js";
import type { Settings } from "./settings.js";

const POLL_MS = 250;

/** On the Lease of a replica of a loopback target: the machine, address and port where it listens. */
export const LISTENER_KEY = "pratique.dev/listener";

/** A replica's Lease lasts three times as long. */
export const renewMsOf = ({ leaseSeconds }: Pick<Settings, "leaseSeconds">): number => (leaseSeconds * 2000) / 3;

/** Keeps this replica's Lease alive, with what it needs of the leader. */
export class OwnLease {
  readonly address: ObjectAddress;
  readonly loop: ReconcileLoop;
  /** What it last meant to write. */
  replicaStatus: ReplicaStatus | undefined;
  #known: { plugins: readonly Plugin[]; discovered: ApiResource[]; needs?: WebhookNeeds } | undefined;
  #written = { text: "", at: -Infinity };

  constructor(
    private readonly settings: Settings,
    private readonly plugins: () => readonly Plugin[] | undefined,
    private readonly fingerprint: () => string | undefined,
    private readonly listener: () => string | undefined,
    private readonly onReadinessChange: () => void,
  ) {
    const { id, namespace } = settings;
    this.address = { kind: LEASE_KIND, namespace, name: `${id}-replica-${randomBytes(6).toString("hex")}` };
    this.loop = startReconcileLoop("replica-lease", settings, () => this.#announce());
  }

  /** Without a holder first, since a Lease that is only deleted may be that of a replica which still serves. */
  async release(timeoutMs: number): Promise<void> {
    const { client } = this.settings;
    try {
      await client.patch(this.address, { type: "merge", body: { spec: { holderIdentity: "" } } }, { timeoutMs });
    } catch (error) {
      if (!isKubeError(error, "NotFound")) throw error;
    }
    await client.delete(this.address, { timeoutMs });
  }

  async #announce(): Promise<number> {
    const { client, clock, namespace, signal, target } = this.settings;
    const { ignoredNamespaces, excludedNamespaces = [], isReady, ownCa } = this.settings;
    const renewMs = renewMsOf(this.settings);
    const isDue = Math.abs(clock.now() - this.#written.at) >= renewMs;
    const plugins = this.plugins();
    if (!plugins) return POLL_MS;

    const replicaStatus = {
      ...(await this.#webhookNeedsOf(plugins, isDue)),
      excludedNamespaces: distinct([namespace, "kube-system", ...ignoredNamespaces, ...excludedNamespaces]),
      isReady: isReady(),
      credentials: this.fingerprint(),
      serverName: target.serverName,
      ca: ownCa?.(),
    };
    const text = JSON.stringify(replicaStatus);
    if (replicaStatus.isReady !== (this.replicaStatus?.isReady ?? false)) this.onReadinessChange();
    // The registrar knows a status by its identity.
    if (text !== JSON.stringify(this.replicaStatus)) this.replicaStatus = replicaStatus;
    if (isDue || text !== this.#written.text) {
      await client.apply(this.#leaseWith(text), { signal, force: true });
      this.#written = { text, at: clock.now() };
    }
    // Nothing tells of a change in readiness, or in a certificate that comes from elsewhere.
    return replicaStatus.isReady && !ownCa ? renewMs - Math.abs(clock.now() - this.#written.at) : POLL_MS;
  }

  /** A kind that is not served yet is asked after at each renewal, and meanwhile takes its whole group. */
  async #webhookNeedsOf(plugins: readonly Plugin[], asksAgain: boolean): Promise<WebhookNeeds> {
    const { client, signal } = this.settings;
    if (this.#known?.plugins !== plugins) this.#known = { plugins, discovered: [] };
    const known = this.#known;
    for (const group of asksAgain || !known.needs ? groupsToDiscover(plugins, known.discovered) : []) {
      const served = await client.resourcesIn(group, { signal, timeoutMs: 5000 }).catch(() => []);
      known.discovered = [...known.discovered.filter((resource) => resource.group !== group), ...served];
      known.needs = undefined;
    }
    return (known.needs ??= webhookNeedsOf(plugins, known.discovered, this.settings.workloads));
  }

  #leaseWith(replicaStatus: string): KubeObject {
    const { id, clock, leaseSeconds } = this.settings;
    const { name, namespace } = this.address;
    const listener = this.listener();
    const annotations = { [STATUS_KEY]: replicaStatus, ...(listener && { [LISTENER_KEY]: listener }) };
    return {
      apiVersion: apiVersionOf(LEASE_KIND),
      kind: LEASE_KIND.kind,
      metadata: { name, namespace, labels: replicaLabelsOf(id), annotations },
      spec: {
        holderIdentity: name,
        leaseDurationSeconds: 2 * leaseSeconds,
        // A Lease's times must have six decimals.
        renewTime: new Date(clock.now()).toISOString().replace("Z", "000Z"),
      },
    };
  }
}

import { addressOf, type Informer, isRecord, type KubeObject } from "@pratique/core";
import { type Announcement, announcementIn } from "./announcement.js";
import { Configuration } from "./configuration.js";
import { secretFor } from "./credentials.js";
import { distinct } from "./distinct.js";
import { PHASES } from "./installation.js";
import { keep, type Keeper } from "./keeping.js";
import type { Presence } from "./presence.js";
import { nextStep, ROTATE_ANNOTATION, take } from "./rotation.js";
import type { Settings } from "./settings.js";
import type { Held, SharedSecret } from "./shared-secret.js";
import { webhooksFor } from "./webhooks.js";

export interface Replica {
  secret: SharedSecret;
  presence: Presence;
  /** The Leases of all the replicas. */
  leases: Informer;
}

/** The leader's work, for one term: it registers what all the replicas need, repairs drift, and rotates. */
export class Registrar {
  readonly keeper: Keeper;
  readonly #configurations: Configuration[];
  /** By our own clock, since the replicas' clocks may differ. A renewed Lease is a new object. */
  readonly #firstSeen = new WeakMap<KubeObject, number>();
  #agreed: { fingerprint: string; since: number } | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly replica: Replica,
  ) {
    this.keeper = keep("registration", settings, () => this.#register());
    this.#configurations = PHASES.map((phase) => new Configuration(phase, settings));
    for (const { informer } of this.#configurations) informer.subscribe(this.keeper.wake);
    this.keeper.wake();
  }

  async #register(): Promise<number> {
    const { settleMs, leaseSeconds } = this.settings;
    const { secret, presence, leases } = this.replica;
    const { held } = secret;
    const informers = [leases, ...this.#configurations.map(({ informer }) => informer)];
    if (!held || !presence.announcement || informers.some(({ isFilled }) => !isFilled)) return 100;

    const replicas = [presence.announcement, ...(await this.#others())];
    let isAgreed = replicas.every(({ credentials }) => credentials === held.fingerprint);
    for (const configuration of this.#configurations) {
      const webhooks = webhooksFor(
        configuration.phase,
        replicas,
        held.credentials,
        this.settings,
        configuration.webhooks,
      );
      if (configuration.holds(webhooks)) continue;
      isAgreed = false;
      if (configuration.stored || replicas.some(({ isReady }) => isReady)) await configuration.write(webhooks);
    }
    await this.#rotate(held, replicas, isAgreed);
    return held.credentials.next || held.credentials.previous ? settleMs / 5 : (leaseSeconds * 1000) / 3;
  }

  /** What the other replicas announce. The Lease of one that has fallen silent is deleted. */
  async #others(): Promise<Announcement[]> {
    const { client, clock, signal } = this.settings;
    const alive: KubeObject[] = [];
    for (const lease of this.replica.leases.list()) {
      const { name, resourceVersion } = lease.metadata ?? {};
      if (name === this.replica.presence.address.name) continue;
      const seen = this.#firstSeen.get(lease) ?? clock.now();
      this.#firstSeen.set(lease, seen);
      const seconds = Number(isRecord(lease.spec) && lease.spec.leaseDurationSeconds);
      if (clock.now() - seen <= seconds * 1000) alive.push(lease);
      else await client.delete(addressOf(lease), { signal, preconditions: { resourceVersion } });
    }
    return alive.flatMap((lease) => announcementIn(lease) ?? []);
  }

  async #rotate(
    { credentials, fingerprint, secret }: Held,
    replicas: Announcement[],
    isAgreed: boolean,
  ): Promise<void> {
    const { client, clock, log, signal, lifetimes, settleMs } = this.settings;
    const now = clock.now();
    if (!isAgreed) this.#agreed = undefined;
    else if (this.#agreed?.fingerprint !== fingerprint) this.#agreed = { fingerprint, since: now };

    const { [ROTATE_ANNOTATION]: requested, ...others } = secret.metadata?.annotations ?? {};
    const names = distinct(replicas.flatMap(({ ca, serverName }) => (ca === undefined ? serverName : [])));
    const isSettled = now - (this.#agreed?.since ?? Infinity) >= settleMs;
    const situation = { now, names, lifetimes, requested, isSettled };
    const step = nextStep(credentials, situation);
    if (!step) return;

    const isAnswered = requested === (step === "add" ? "authority" : step === "renew" && "certificate");
    const stored = isAnswered ? { ...secret, metadata: { ...secret.metadata, annotations: others } } : secret;
    await client.update(secretFor(await take(step, credentials, situation), this.settings, stored), { signal });
    log.info({ step }, "rotated the credentials");
  }
}

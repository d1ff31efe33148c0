import { isEnforcing, isKubeError, messageOf } from "@pratique/core";
import type { ReplicaStatus } from "./replica-status.js";
import { Configuration } from "./configuration.js";
import { type Credentials, secretFor } from "./credentials.js";
import { distinct } from "./distinct.js";
import { watchFailedCalls } from "./failed-calls.js";
import { withFailurePolicies } from "./failure-policies.js";
import { PHASES } from "./installation.js";
import { startReconcileLoop, type ReconcileLoop } from "./reconcile-loop.js";
import { OtherInstallations } from "./other-installations.js";
import { patienceMsOf } from "./path-tokens.js";
import type { OwnLease } from "./own-lease.js";
import type { Peer, ReplicaLeases } from "./replica-leases.js";
import { nextStep, ROTATE_ANNOTATION, take } from "./rotation.js";
import type { Settings } from "./settings.js";
import type { Held, SharedSecret } from "./shared-secret.js";
import { assumedStatus, withoutRules } from "./unknown-replica.js";
import { webhooksFor } from "./webhooks.js";

export interface Replica {
  secret: SharedSecret;
  ownLease: OwnLease;
  leases: ReplicaLeases;
}

/** Whether the webhooks themselves are at fault, so that another try would do no better. */
const isRefusal = (error: unknown): boolean => !isKubeError(error) || [400, 413, 422].includes(error.code);

/** The leader's work, for one term: it registers what all the replicas need, repairs drift, and rotates. */
export class Registrar {
  readonly loop: ReconcileLoop;
  readonly stopped: Promise<unknown>;
  readonly #configurations: Configuration[];
  readonly #otherInstallations: OtherInstallations;
  /** Statuses whose rules the API server will not take. */
  readonly #refused = { mutate: new WeakSet<ReplicaStatus>(), validate: new WeakSet<ReplicaStatus>() };
  /** Since when each replica has held other credentials than the Secret's. */
  #behindSince = new Map<string, number>();
  #agreed: { fingerprint: string; since: number } | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly replica: Replica,
  ) {
    this.loop = startReconcileLoop("registration", settings, () => this.#register());
    this.#configurations = PHASES.map((phase) => new Configuration(phase, settings));
    for (const { informer } of this.#configurations) informer.subscribe(this.loop.wake);
    this.#otherInstallations = new OtherInstallations(settings, this.loop.wake);
    this.loop.wake();
    const failedCalls = watchFailedCalls(settings, () => replica.secret.noteFailedCall());
    this.stopped = Promise.all([this.loop.stopped, failedCalls.stopped]);
  }

  async #register(): Promise<number> {
    const { settleMs, leaseSeconds, signal } = this.settings;
    const { secret, ownLease, leases } = this.replica;
    const { held } = secret;
    const { replicaStatus: own } = ownLease;
    const informers = [leases, ...this.#configurations.map(({ informer }) => informer)];
    if (!held || !own || informers.some(({ isFilled }) => !isFilled)) return 100;
    if (!this.#otherInstallations.isSettled) return 100;

    const replicas = [{ name: ownLease.address.name, replicaStatus: own }, ...leases.peers];
    let isAgreed = !this.#waitsForAny(replicas, held.fingerprint);
    for (const configuration of this.#configurations) {
      try {
        if (!(await this.#update(configuration, own, replicas, held.credentials))) isAgreed = false;
      } catch (error) {
        if (signal.aborted || !isRefusal(error) || !(await this.#findRefused(configuration, replicas, held)))
          throw error;
        return 0;
      }
    }
    await this.#rotate(held, replicas, isAgreed);
    await leases.deleteLapsed(signal);
    return held.credentials.next || held.credentials.previous ? settleMs / 5 : (leaseSeconds * 1000) / 3;
  }

  /** True if it was right already. */
  async #update(
    configuration: Configuration,
    own: ReplicaStatus,
    replicas: readonly Peer[],
    credentials: Credentials,
  ): Promise<boolean> {
    const { phase, stored, webhooks: registered } = configuration;
    const statuses = replicas.map(({ replicaStatus }) => {
      if (!replicaStatus) return assumedStatus(own, registered, this.settings);
      return this.#refused[phase].has(replicaStatus) ? withoutRules(replicaStatus) : replicaStatus;
    });
    // While some replica's needs are unknown the rules only grow, as they do until one is ready.
    const areAllKnown = statuses.every((one, index) => one === replicas[index]?.replicaStatus);
    const counted = areAllKnown ? statuses : statuses.map((one) => ({ ...one, isReady: false }));
    const settings = { ...this.settings, otherInstallations: this.#otherInstallations.namespaces };
    // What denies nothing while it runs must fail no request while it is down.
    const webhooks = isEnforcing(settings)
      ? withFailurePolicies(
          webhooksFor(phase, counted, credentials, settings, registered),
          settings.namespaceFailurePolicies,
        )
      : webhooksFor(phase, counted, credentials, { ...settings, failurePolicy: "Ignore" }, registered);
    if (configuration.holds(webhooks)) return true;
    if (stored || statuses.some(({ isReady }) => isReady)) await configuration.write(webhooks);
    return false;
  }

  /** Tries each replica's rules alone, so that one's fault does not hold up the others'. True if it finds any. */
  async #findRefused(configuration: Configuration, replicas: readonly Peer[], { credentials }: Held): Promise<boolean> {
    const { log, signal } = this.settings;
    const { phase } = configuration;
    let isFound = false;
    for (const { name, replicaStatus } of replicas) {
      if (!replicaStatus || this.#refused[phase].has(replicaStatus)) continue;
      try {
        await configuration.dryRun(webhooksFor(phase, [replicaStatus], credentials, this.settings));
      } catch (error) {
        if (signal.aborted || !isRefusal(error)) throw error;
        this.#refused[phase].add(replicaStatus);
        isFound = true;
        log.error(
          { lease: name, phase, reason: messageOf(error) },
          "a replica's rules cannot be registered; the webhooks keep what they cover",
        );
      }
    }
    return isFound;
  }

  /** A replica that is stuck or cut off must not keep a token alive that someone has seen. */
  #waitsForAny(replicas: readonly Peer[], fingerprint: string): boolean {
    const now = this.settings.clock.now();
    const behind = replicas.filter(({ replicaStatus }) => replicaStatus?.credentials !== fingerprint);
    this.#behindSince = new Map(behind.map(({ name }) => [name, this.#behindSince.get(name) ?? now]));
    return [...this.#behindSince.values()].some((since) => now - since < patienceMsOf(this.settings));
  }

  async #rotate(
    { credentials, fingerprint, secret }: Held,
    replicas: readonly Peer[],
    isAgreed: boolean,
  ): Promise<void> {
    const { client, clock, log, signal, lifetimes, settleMs } = this.settings;
    const now = clock.now();
    if (!isAgreed) this.#agreed = undefined;
    else if (this.#agreed?.fingerprint !== fingerprint) this.#agreed = { fingerprint, since: now };

    const { [ROTATE_ANNOTATION]: requested, ...others } = secret.metadata?.annotations ?? {};
    const statuses = replicas.flatMap(({ replicaStatus }) => replicaStatus ?? []);
    const names = distinct(statuses.flatMap(({ ca, serverName }) => (ca === undefined ? serverName : [])));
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

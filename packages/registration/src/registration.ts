import { hostname } from "node:os";
import { type Host, InputError, messageOf, onAbort, type Plugin } from "@pratique/core";
import { refuseUnreachablePolicies } from "@pratique/matcher";
import type { KeyPair } from "@pratique/tls";
import { ensureNamespace, leadWhenElected, retryUntilDone } from "@pratique/watch-queue";
import { CONFIGURATION_KINDS, registrarLeaseOf } from "./installation.js";
import { OwnCertificate } from "./own-certificate.js";
import { OwnLease } from "./own-lease.js";
import { Registrar } from "./registrar.js";
import { ReplicaLeases } from "./replica-leases.js";
import { DEFAULT_LIFETIMES } from "./rotation.js";
import type { RegistrationOptions, Settings } from "./settings.js";
import { SharedSecret } from "./shared-secret.js";
import { parseTarget } from "./target.js";
import { uninstall } from "./uninstall.js";
import { describeAddress } from "./uninstall/removal.js";

/** For each request on the way out, when the API server may be down. */
const STOP_TIMEOUT_MS = 2000;

/** One replica's part in keeping the webhook configurations and the credentials in order. */
export class Registration {
  readonly #settings: Settings;
  readonly #life = new AbortController();
  readonly #running: Promise<void>;
  readonly #certificate: OwnCertificate | undefined;
  #dismissal: string | undefined;
  #hasUninstalled = false;
  #listener: string | undefined;
  #leases: ReplicaLeases | undefined;
  #serving: readonly Plugin[] | undefined;
  #announced: readonly Plugin[] | undefined;
  #secret: SharedSecret | undefined;
  #ownLease: OwnLease | undefined;

  /** Starts at once, and waits out an API server that is down. It registers nothing before `follow`. */
  constructor(host: Host, options: RegistrationOptions) {
    const {
      target,
      leaseSeconds = 15,
      settleMs = 5000,
      tokenSeconds = 3600,
      lifetimes = DEFAULT_LIFETIMES,
      ownCa,
    } = options;
    if (!host.connection) throw new InputError("registering needs a cluster; give --kubeconfig or --in-cluster");
    this.#settings = {
      ...options,
      ...host,
      ...host.connection,
      ...{ leaseSeconds, settleMs, tokenSeconds, lifetimes },
      ownCa: ownCa && (() => this.#certificate?.caBundle),
      target: parseTarget(target, host.namespace),
      signal: this.#life.signal,
    };
    this.#certificate = ownCa && new OwnCertificate(this.#settings, ownCa);
    onAbort(host.signal, () => this.#life.abort());
    this.#running = this.#run();
  }

  /** What the serving certificate must cover. */
  get serverName(): string {
    return this.#settings.target.serverName;
  }

  /** Those that a caller's path may carry. Empty until the Secret has been read, and while it is long out of reach. */
  get tokens(): readonly string[] {
    return this.#secret?.tokens ?? [];
  }

  /** Whether it has the credentials, and the API server has come to trust its certificate. */
  get isReady(): boolean {
    return this.#secret?.held !== undefined && this.#certificate?.isTrusted !== false;
  }

  /** Whether the webhooks lead to this machine. */
  get isLoopback(): boolean {
    return this.#settings.target.isLoopback;
  }

  /** Whether `pratique uninstall` has told this replica to stop registering. */
  get isDismissed(): boolean {
    return this.#dismissal !== undefined;
  }

  /** Whether a token that is not among `tokens` could be one that this replica has missed. */
  mayLackTokens(): boolean {
    return this.#secret?.mayLackTokens() ?? true;
  }

  /** Has the token replaced, since the API server shows it to the user whose request met a failed call. */
  noteFailedCall(): void {
    this.#secret?.noteFailedCall();
  }

  /** Call it before the replica turns ready. A killed replica is then known to be gone once another has its port. */
  noteListening(address: string, port: number): void {
    if (this.isLoopback) this.#listener = `${hostname()} ${address} ${port}`;
  }

  /** For a certificate from elsewhere. `onKeyPair` gets the first at once, and later ones when the API server trusts them. */
  offer(keyPair: KeyPair): void {
    if (!this.#certificate) throw new Error('a certificate from elsewhere needs the option "ownCa"');
    this.#certificate.offer(keyPair);
  }

  /**
   * Runs `load`, which puts the plugins into service. Meanwhile the webhooks cover both the old ones and the new.
   * Rejects without running it if a policy could never be sent a request.
   */
  async follow(plugins: readonly Plugin[], load: () => Promise<void>): Promise<void> {
    for (const notice of refuseUnreachablePolicies(plugins, this.#settings)) this.#settings.log.warn(notice);
    this.#announce([...(this.#serving ?? []), ...plugins]);
    try {
      await load();
      this.#serving = plugins;
    } finally {
      // A replica that fails to start must not take the webhooks down with it.
      this.#announce(this.#serving ?? plugins);
    }
  }

  /** Hands over to the other replicas, and leaves the webhooks in place. Call it once no more calls are answered. */
  async stop(): Promise<void> {
    const { id, log } = this.#settings;
    this.#life.abort();
    await this.#running;
    if (!this.#serving || this.isDismissed || this.#hasUninstalled) return;
    const command = `pratique uninstall --webhooks-only${id === "pratique" ? "" : ` --id ${id}`} --kubeconfig FILE`;
    log[this.#leases?.peers.length ? "info" : "warn"](
      `the webhooks stay registered, and their calls fail while no replica runs; to remove them, run \`${command}\``,
    );
  }

  /** Stops, and if no other replica runs, removes the webhooks and all else that a server makes but its data. */
  async uninstallIfLast(): Promise<void> {
    const { client, clock, id, namespace, log } = this.#settings;
    // Its own Lease goes first, so that of two replicas which stop together, one at least finds itself the last.
    this.#life.abort();
    await this.#running;
    await this.#attempt("uninstall", async () => {
      if ((await this.#leases?.isAnyOtherRunning(this.#listener, STOP_TIMEOUT_MS)) !== false) return;
      await uninstall({
        ...{ client, clock, id, namespace },
        extent: "runtime",
        // A cluster that calls loopback is a developer's own, and they have just pressed Ctrl-C.
        drainSeconds: 0,
        onDeleted: (address) => log.info(`deleted ${describeAddress(address)}`),
        onReleased: (address, finalizer) => log.info(`removed ${finalizer} from ${describeAddress(address)}`),
        onKept: (message) => log.info(message),
      });
      this.#hasUninstalled = true;
    });
  }

  #announce(plugins: readonly Plugin[]): void {
    // A copy, so that the rules are derived afresh even for the same plugins, whose policies may have changed.
    this.#announced = [...plugins];
    this.#ownLease?.loop.wake();
  }

  async #run(): Promise<void> {
    const settings = this.#settings;
    const { id, namespace, client, log, signal } = settings;
    const create = (): Promise<void> => ensureNamespace(client, namespace, settings);
    await retryUntilDone(`create the namespace ${namespace}`, create, settings);
    if (signal.aborted) return;

    let registrar: Registrar | undefined;
    const wake = (): void => {
      ownLease.loop.wake();
      registrar?.loop.wake();
    };
    // A call can fail whenever a replica comes or goes, and that replica may never hear of it.
    const noteFailedCall = (): void => this.noteFailedCall();
    const secret: SharedSecret = (this.#secret = new SharedSecret(settings, wake, () => leases.peers.length > 0));
    const ownLease = (this.#ownLease = new OwnLease(
      settings,
      () => this.#announced,
      () => secret.held?.fingerprint,
      () => this.#listener,
      noteFailedCall,
    ));
    wake();
    const leases: ReplicaLeases = (this.#leases = new ReplicaLeases(settings, ownLease.address.name, {
      onChange: () => registrar?.loop.wake(),
      onDeparture: noteFailedCall,
      onDismissal: (value) => {
        if (signal.aborted) return;
        this.#dismissal = value;
        log.warn("dismissed by `pratique uninstall`: this replica registers no webhooks until it is restarted");
        this.#life.abort();
      },
    }));

    const election = { ...settings, name: registrarLeaseOf(id), identity: `${hostname()}_${ownLease.address.name}` };
    await leadWhenElected(election, async (term) => {
      registrar = new Registrar({ ...settings, signal: term }, { secret, ownLease, leases });
      await registrar.stopped;
    });
    await Promise.all([secret.stopped, ownLease.loop.stopped]);
    // The command may have stopped waiting before this replica heard of it, and put them back.
    for (const kind of this.isDismissed ? Object.values(CONFIGURATION_KINDS) : []) {
      await this.#attempt(`delete a ${kind.kind}`, () =>
        client.delete({ kind, name: id }, { timeoutMs: STOP_TIMEOUT_MS }),
      );
    }
    if (this.#dismissal === "uninstalled") await settings.onUninstall?.();
    await this.#attempt("delete a Lease", () => ownLease.release(STOP_TIMEOUT_MS));
  }

  async #attempt<T>(what: string, step: () => Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      this.#settings.log.warn({ reason: messageOf(error) }, `could not ${what}`);
      return undefined;
    }
  }
}

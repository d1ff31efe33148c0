import { isKubeError, type KubeObject, type Selection } from "@pratique/core";
import { checkAuthority } from "@pratique/tls";
import {
  type Credentials,
  credentialsProblem,
  fingerprintOf,
  newToken,
  readCredentials,
  secretFor,
} from "./credentials.js";
import { SECRET_KIND, secretNameOf } from "./installation.js";
import { startReconcileLoop, type ReconcileLoop } from "./reconcile-loop.js";
import { PathTokens } from "./path-tokens.js";
import { repair } from "./rotation.js";
import type { Settings } from "./settings.js";

export interface Held {
  credentials: Credentials;
  fingerprint: string;
  secret: KubeObject;
}

const READ_TIMEOUT_MS = 10_000;
const RETRY_MS = 1000;

/** One replica's hold on the Secret. It follows it, and makes it, repairs it or adds a token without waiting for a leader. */
export class SharedSecret {
  /** The last that worked. */
  held: Held | undefined;
  readonly stopped: Promise<void>;
  readonly #loop: ReconcileLoop;
  readonly #selection: Selection;
  readonly #tokens: PathTokens;
  #readAt = -Infinity;
  #isForbidden = false;

  constructor(
    private readonly settings: Settings,
    private readonly onChange: () => void,
    private readonly hasPeers: () => boolean,
  ) {
    const { id, namespace, clock, informers, metrics, signal } = settings;
    this.#tokens = new PathTokens(settings);
    this.#loop = startReconcileLoop("credentials", settings, () => this.#follow());
    this.#selection = { namespace, fieldSelector: `metadata.name=${secretNameOf(id)}` };
    informers.hold(SECRET_KIND, signal, this.#selection).subscribe(this.#loop.wake);
    this.#loop.wake();
    const untrack = metrics
      .gauge({ name: "token_exposed_seconds", help: "For how long a token that someone may have seen has been kept" })
      .track(() => this.#tokens.exposedMs(clock.now()) / 1000);
    this.stopped = this.#loop.stopped.then(untrack);
  }

  get tokens(): readonly string[] {
    return this.#tokens.accepted(this.settings.clock.now(), this.#canOthersReplace);
  }

  /** If so it looks again, in time for the caller's next try. */
  mayLackTokens(): boolean {
    const now = this.settings.clock.now();
    if (!this.#tokens.mayBeBehind(now)) return false;
    if (now - this.#readAt >= RETRY_MS / 2) this.#loop.wake();
    return true;
  }

  noteFailedCall(): void {
    if (this.#tokens.expose(this.settings.clock.now())) this.#loop.wake();
  }

  /** The replicas have the same rights, so if one is forbidden all are. */
  readonly #canOthersReplace = (): boolean => this.settings.signal.aborted || (this.hasPeers() && !this.#isForbidden);

  async #follow(): Promise<number> {
    const { id, client, clock, log, signal, target, ownCa, lifetimes } = this.settings;
    const now = clock.now();
    const problemIn = (credentials: Credentials | undefined): string | undefined => {
      if (!credentials) return "it holds no token";
      return ownCa ? undefined : credentialsProblem(credentials, now);
    };
    const secret = await this.#read(now);
    const found = secret && readCredentials(secret);
    const reason = secret ? problemIn(found) : "it does not exist";
    if (secret && found && !reason) {
      this.#adopt(found, secret, now);
      return this.#addTokenIfDue(found, secret);
    }

    // Putting back what is in use fails no call.
    const inUse = this.held?.credentials;
    if (inUse) this.#tokens.confirm(inUse, now);
    const issuing = { now, lifetimes, names: ownCa ? [] : [target.serverName] };
    const credentials = inUse && !problemIn(inUse) ? inUse : await repair(found ?? inUse, issuing);
    await client[secret ? "update" : "create"](secretFor(credentials, this.settings, secret), { signal });
    log.info({ secret: secretNameOf(id), reason }, "wrote the credentials");
    return 0;
  }

  /** Not from the cache: a watch that is silent does not show that nothing has changed. */
  async #read(now: number): Promise<KubeObject | undefined> {
    const { client, signal } = this.settings;
    this.#readAt = now;
    try {
      const { items } = await client.list(SECRET_KIND, { ...this.#selection, signal, timeoutMs: READ_TIMEOUT_MS });
      this.#isForbidden = false;
      return items[0];
    } catch (error) {
      this.#isForbidden = isKubeError(error, "Forbidden");
      throw error;
    }
  }

  #adopt(credentials: Credentials, secret: KubeObject, now: number): void {
    const { ownCa, onKeyPair, metrics } = this.settings;
    const { creationTimestamp, resourceVersion } = secret.metadata ?? {};
    this.#tokens.confirm(credentials, now, Date.parse(creationTimestamp ?? "") || now);
    const fingerprint = fingerprintOf(credentials);
    if (this.held?.fingerprint === fingerprint && this.held.secret.metadata?.resourceVersion === resourceVersion)
      return;
    const { serving, current } = credentials;
    if (!ownCa && serving && current.authority) {
      if (serving.cert !== this.held?.credentials.serving?.cert) onKeyPair?.(serving);
      metrics
        .gauge({ name: "authority_expiry_timestamp_seconds", help: "When the CA of the serving certificate expires" })
        .set(checkAuthority(current.authority, now).notAfter / 1000);
    }
    this.held = { credentials, secret, fingerprint };
    this.onChange();
  }

  /** The first step of a rotation. The leader takes the others. Resolves to the time until the next read. */
  async #addTokenIfDue(credentials: Credentials, secret: KubeObject): Promise<number> {
    const { client, clock, log, signal } = this.settings;
    const waitMs = credentials.next || credentials.previous ? Infinity : this.#tokens.msUntilDue(clock.now());
    if (waitMs > 0) return Math.min(waitMs, this.#tokens.readMs);
    await client.update(secretFor({ ...credentials, next: { token: newToken() } }, this.settings, secret), { signal });
    log.info("replacing the token, which someone may have seen");
    return 0;
  }
}

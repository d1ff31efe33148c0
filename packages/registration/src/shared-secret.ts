import type { Informer, KubeObject } from "@pratique/core";
import { checkAuthority } from "@pratique/tls";
import {
  type Credentials,
  fingerprintOf,
  credentialsProblem,
  readCredentials,
  secretFor,
  tokensOf,
} from "./credentials.js";
import { SECRET_KIND, secretNameOf } from "./installation.js";
import { keep } from "./keeping.js";
import { mend } from "./rotation.js";
import type { Settings } from "./settings.js";

export interface Held {
  credentials: Credentials;
  fingerprint: string;
  tokens: readonly string[];
  secret: KubeObject;
}

/** One replica's hold on the Secret. It follows it, and makes or mends it without waiting for a leader. */
export class SharedSecret {
  /** The last that worked. */
  held: Held | undefined;
  readonly stopped: Promise<void>;
  readonly #informer: Informer;

  constructor(
    private readonly settings: Settings,
    private readonly onChange: () => void,
  ) {
    const { id, namespace, informers, signal } = settings;
    const { wake, stopped } = keep("credentials", settings, () => this.#follow());
    this.stopped = stopped;
    const fieldSelector = `metadata.name=${secretNameOf(id)}`;
    this.#informer = informers.hold(SECRET_KIND, signal, { namespace, fieldSelector });
    this.#informer.subscribe(wake);
    this.#informer.filled().then(wake, () => undefined);
  }

  async #follow(): Promise<number> {
    const { id, namespace, client, clock, log, signal, target, ownCa, lifetimes, leaseSeconds } = this.settings;
    const now = clock.now();
    const problemIn = (credentials: Credentials | undefined): string | undefined => {
      if (!credentials) return "it holds no token";
      return ownCa ? undefined : credentialsProblem(credentials, now);
    };
    const secret = this.#informer.get(secretNameOf(id), namespace);
    const found = secret && readCredentials(secret);
    const reason = secret ? problemIn(found) : "it does not exist";
    if (secret && found && !reason) {
      this.#adopt(found, secret, now);
      return leaseSeconds * 1000;
    }

    // Putting back what is in use fails no call.
    const inUse = this.held?.credentials;
    const issuing = { now, lifetimes, names: ownCa ? [] : [target.serverName] };
    const credentials = inUse && !problemIn(inUse) ? inUse : await mend(found ?? inUse, issuing);
    await client[secret ? "update" : "create"](secretFor(credentials, this.settings, secret), { signal });
    log.info({ secret: secretNameOf(id), reason }, "wrote the credentials");
    return 1000;
  }

  #adopt(credentials: Credentials, secret: KubeObject, now: number): void {
    const { ownCa, onKeyPair, metrics } = this.settings;
    if (this.held?.secret === secret) return;
    const { serving, current } = credentials;
    if (!ownCa && serving && current.authority) {
      if (serving.cert !== this.held?.credentials.serving?.cert) onKeyPair?.(serving);
      metrics
        .gauge({ name: "authority_expiry_timestamp_seconds", help: "When the CA of the serving certificate expires" })
        .set(checkAuthority(current.authority, now).notAfter / 1000);
    }
    this.held = { credentials, secret, fingerprint: fingerprintOf(credentials), tokens: tokensOf(credentials) };
    this.onChange();
  }
}

import { type Host, sleep } from "@pratique/core";

/** How long webhooks are given to follow a change of the matches. */
export const REGISTRATION_MS = 2000;

/**
 * Whether the policies can do with matching next to nothing. That begins only once the cluster shows no
 * Tenant, so that a replica which is starting lets nothing through, and ends for good with the first one.
 */
export class Standby {
  #host: Host | undefined;
  #isOver = false;
  #hasLabelledNamespace = false;
  #widening: Promise<void> | undefined;

  get isOn(): boolean {
    return this.#host !== undefined;
  }

  /** A labelled namespace may be that of a Tenant which cannot be read, so its objects are never passed over. */
  get skipsObjects(): boolean {
    return this.isOn && !this.#hasLabelledNamespace;
  }

  noteLabelledNamespace(): void {
    if (this.#hasLabelledNamespace) return;
    this.#hasLabelledNamespace = true;
    this.#host?.refresh?.();
  }

  begin(host: Host): void {
    if (this.#isOver || !host.refresh) return;
    this.#host = host;
    host.refresh();
  }

  /** Gives a promise while the webhooks may still be catching up. */
  end(): Promise<void> | undefined {
    const host = this.#host;
    this.#isOver = true;
    this.#host = undefined;
    if (host) {
      host.refresh?.();
      this.#widening = sleep(host.clock, REGISTRATION_MS, host.signal);
    }
    return this.#widening;
  }
}

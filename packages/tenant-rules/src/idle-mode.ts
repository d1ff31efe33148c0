import { type Host, sleep } from "@pratique/core";

const CHECK_MS = 3000;

/**
 * Whether the policies can do with matching next to nothing. That holds only while the cluster is seen to have no
 * Tenant, so that a replica which is starting or cannot look lets nothing through, and ends for good with the first one.
 */
export class IdleMode {
  isOn = false;
  #host: Host | undefined;
  #isOver = false;
  #hasLabelledNamespace = false;

  /** A labelled namespace may be that of a Tenant which is gone, so its objects are never passed over. */
  get skipsObjects(): boolean {
    return this.isOn && !this.#hasLabelledNamespace;
  }

  noteLabelledNamespace(): void {
    if (this.#hasLabelledNamespace) return;
    this.#hasLabelledNamespace = true;
    if (this.isOn) this.#host?.refresh?.();
  }

  /** Resolves after a first look, and goes on looking until the first Tenant. */
  async begin(host: Host, seesNoTenant: () => Promise<boolean>): Promise<void> {
    if (!host.refresh) return;
    this.#host = host;
    this.#turn(await seesNoTenant());
    void this.#follow(host, seesNoTenant);
  }

  end(): void {
    this.#isOver = true;
    this.#turn(false);
  }

  async #follow({ clock, signal, connection }: Host, seesNoTenant: () => Promise<boolean>): Promise<void> {
    for (let misses = 0; ;) {
      await sleep(clock, CHECK_MS, signal);
      if (this.#isOver || signal.aborted) return;
      // No webhook can be changed in an outage, and caches take a moment to catch up after one.
      if (connection?.informers.isConnected === false) continue;
      misses = (await seesNoTenant()) ? 0 : misses + 1;
      if (misses !== 1) this.#turn(misses === 0);
    }
  }

  #turn(on: boolean): void {
    if (this.isOn === (on && !this.#isOver)) return;
    this.isOn = !this.isOn;
    if (!this.#host?.signal.aborted) this.#host?.refresh?.();
  }
}

import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { type Host, isEnforcing, type Plugin, sleep } from "@pratique/core";
import {
  ensureNamespace,
  hasFinalizerRecord,
  leadWhenElected,
  releaseAbandonedFinalizers,
  retryUntilDone,
} from "@pratique/watch-queue";
import type { RunningPolicies } from "./running-policies.js";
import type { ServerOptions } from "./server.js";

/** A callback that hangs must not use up the Pod's grace period, since the Store has yet to be flushed. */
const CONTROLLERS_STOP_MS = 10_000;

/** Runs the controllers whenever this replica is elected, or always if there is no cluster. */
export class LeaderElection {
  readonly #life = new AbortController();
  /** Aborts when it is withdrawn. */
  readonly signal: AbortSignal = this.#life.signal;
  #standing: Promise<void> | undefined;

  constructor(
    private readonly policies: Pick<RunningPolicies, "plugins" | "lead">,
    private readonly host: Host,
    private readonly options: Pick<ServerOptions, "leaseSeconds" | "role"> = {},
  ) {}

  /** A server that has no controllers needs no Lease, and no right to one, unless it has finalizers to release. */
  startIfNeeded(): void {
    if (this.options.role === "admission") return;
    const { connection } = this.host;
    const enforces = isEnforcing(this.host);
    const stand = (): void => void (this.#standing ??= this.#stand());
    if (this.policies.plugins.some(({ controllers, everyMode }) => controllers?.length && (enforces || everyMode)))
      stand();
    else if (connection && !this.#standing)
      void hasFinalizerRecord({ ...this.host, signal: this.signal }, connection).then((has) => has && stand());
  }

  async withdraw(): Promise<void> {
    this.#life.abort();
    await Promise.race([this.#standing, sleep(this.host.clock, CONTROLLERS_STOP_MS, this.host.signal)]);
  }

  async #stand(): Promise<void> {
    const { policies, signal } = this;
    const { leaseSeconds } = this.options;
    const host = { ...this.host, signal };
    const { connection, id, namespace } = host;
    if (!connection) return retryUntilDone("run the controllers", () => policies.lead(signal), host);

    const { client } = connection;
    await retryUntilDone(`create the namespace ${namespace}`, () => ensureNamespace(client, namespace, host), host);
    const election = { ...host, client, name: `${id}-leader`, identity: `${hostname()}_${randomUUID()}`, leaseSeconds };
    await leadWhenElected(election, async (term) => {
      // A Finalize that the mode keeps from running must not hold up a deletion.
      const running = (): Plugin[] => policies.plugins.filter(({ everyMode }) => isEnforcing(host) || everyMode);
      const releasing = releaseAbandonedFinalizers({ ...host, signal: term }, connection, running);
      await Promise.all([policies.lead(term), releasing]);
    });
  }
}

import { type Controller, type Host, messageOf, named } from "@pratique/core";
import { retryUntilDone } from "@pratique/watch-queue";
import { activitiesOf, type StoredPolicies } from "./stored-policies.js";
import type { StoredPolicy } from "./stored-policy.js";

/** Runs the controllers of the stored policies for one term as the leader. No version of a policy runs beside the last. */
export class Supervisor {
  readonly #running = new Map<
    string,
    { policy: StoredPolicy | undefined; life: AbortController; ended: Promise<unknown> }
  >();

  constructor(
    private readonly stored: StoredPolicies,
    private readonly host: Host,
  ) {
    stored.subscribe(host.signal, (id) => this.#follow(id));
  }

  /** Resolves once nothing runs for this policy, or for any. */
  async ended(id?: string): Promise<void> {
    const all = id === undefined ? [...this.#running.values()] : [this.#running.get(id) ?? []].flat();
    await Promise.all(all.map(({ ended }) => ended));
  }

  #follow(id: string): void {
    const policy = this.stored.isOverridden(id) ? undefined : this.stored.get(id);
    const before = this.#running.get(id);
    if (before?.policy === policy) return;
    before?.life.abort();
    const life = new AbortController();
    const signal = AbortSignal.any([life.signal, this.host.signal]);
    const controllers = policy?.plugins.flatMap((plugin) => plugin.controllers ?? []) ?? [];
    const ended = Promise.resolve(before?.ended).then(async () => {
      if (policy) await Promise.all(controllers.map((controller) => this.#keepRunning(controller, policy, signal)));
      else if (this.#running.get(id)?.life === life) this.#running.delete(id);
    });
    this.#running.set(id, { policy, life, ended });
  }

  #keepRunning(controller: Controller, policy: StoredPolicy, signal: AbortSignal): Promise<unknown> {
    const attempt = async (): Promise<void> => {
      const life = new AbortController();
      try {
        await named(controller.name, () =>
          controller.run({ ...this.host, signal: AbortSignal.any([life.signal, signal]) }),
        )();
      } catch (error) {
        life.abort();
        for (const activity of activitiesOf(policy)) activity.note("starting", messageOf(error));
        throw error;
      }
    };
    return retryUntilDone(`run ${controller.name}`, attempt, { ...this.host, signal });
  }
}

import {
  backoffDelay,
  type Controller,
  type Host,
  isEnforcing,
  messageOf,
  named,
  onAbort,
  type Plugin,
  sleep,
} from "@pratique/core";

const RESTART = { firstMs: 500, maxMs: 30_000 };

interface Running {
  life: AbortController;
  ended: Promise<unknown>;
}

/** The controllers that run during one term as the leader, which `host.signal` ends. */
export class Leadership {
  readonly #running = new Map<Plugin, Running>();
  #lastChange: Promise<void> = Promise.resolve();

  constructor(private readonly host: Host) {}

  /** Runs these plugins' controllers. Those of others have stopped before any starts, so that none runs beside its successor. */
  follow(plugins: readonly Plugin[]): Promise<void> {
    return (this.#lastChange = this.#lastChange.then(async () => {
      const leaving = [...this.#running].filter(([plugin]) => !plugins.includes(plugin));
      for (const [plugin, { life }] of leaving) {
        this.#running.delete(plugin);
        life.abort();
      }
      await Promise.all(leaving.map(([, { ended }]) => ended));
      for (const plugin of plugins) if (!this.#running.has(plugin)) this.#running.set(plugin, this.#start(plugin));
    }));
  }

  #start(plugin: Plugin): Running {
    const controllers = plugin.everyMode || isEnforcing(this.host) ? (plugin.controllers ?? []) : [];
    const life = childOf(this.host.signal);
    return { life, ended: Promise.all(controllers.map((controller) => this.#keepRunning(controller, life.signal))) };
  }

  async #keepRunning(controller: Controller, signal: AbortSignal): Promise<void> {
    for (let failures = 1; !signal.aborted; failures++) {
      const attempt = childOf(signal);
      try {
        await named(controller.name, () => controller.run({ ...this.host, signal: attempt.signal }))();
        return;
      } catch (error) {
        if (error !== signal.reason)
          this.host.log.error({ controller: controller.name, reason: messageOf(error) }, "a controller failed");
        attempt.abort();
        await sleep(this.host.clock, backoffDelay(failures, RESTART), signal);
      }
    }
  }
}

/** Aborts with its parent, and for the same reason: a queue tells by that whether it has time to drain. */
function childOf(parent: AbortSignal): AbortController {
  const child = new AbortController();
  onAbort(
    child.signal,
    onAbort(parent, () => child.abort(parent.reason)),
  );
  return child;
}

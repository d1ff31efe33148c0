import { type Connection, type Host, type Plugin, sleep } from "@pratique/core";
import type { KyvernoOptions } from "../kind.js";
import { StoredPolicies } from "./stored-policies.js";

/** An API server that is down must not keep the ports closed. */
const FIRST_LOAD_MS = 5000;
/** Policies that are applied together go in together. */
const REFRESH_DELAY_MS = 50;

/** The policies of a real cluster, as one plugin whose mutators and validators change with them. */
export class LivePlugin {
  readonly stored: StoredPolicies;
  readonly plugin: Plugin;

  constructor(
    private readonly host: Host,
    connection: Connection,
    options: KyvernoOptions,
  ) {
    const stored = (this.stored = new StoredPolicies(host, connection, options));
    const plugins = (): Plugin[] => stored.running.flatMap((policy) => policy.plugins);
    const name = "kyverno/stored-policies";
    this.plugin = {
      name,
      get mutators() {
        return plugins().flatMap(({ mutators = [] }) => mutators);
      },
      get validators() {
        return plugins().flatMap(({ validators = [] }) => validators);
      },
      get backgroundValidators() {
        return plugins().flatMap(({ backgroundValidators, validators = [] }) => backgroundValidators ?? validators);
      },
      // A request that one of them would deny must not pass in the meantime.
      get hooks() {
        return stored.isLoaded ? undefined : { before: refuse };
      },
      start: (engineHost) => this.#start(engineHost),
      prepare: () => stored.loaded,
      controllers: [
        { name, run: async (leader) => (await import("./controllers.js")).runControllers(stored, leader, connection) },
      ],
    };
  }

  /** Gives the policies a moment to load, so that the first set of plugins has them. */
  async settle(): Promise<void> {
    const waiting = new AbortController();
    await Promise.race([this.stored.loaded, sleep(this.host.clock, FIRST_LOAD_MS, waiting.signal)]).finally(() =>
      waiting.abort(),
    );
  }

  async #start(host: Host): Promise<void> {
    const { stored } = this;
    let isDue = false;
    let serving = stored.running;
    const wasLoaded = stored.isLoaded;
    const refreshSoon = (): void => {
      if (isDue) return;
      isDue = true;
      void sleep(host.clock, REFRESH_DELAY_MS, host.signal).then(() => {
        isDue = false;
        const [before, now] = [serving, (serving = stored.running)];
        const isChanged = before.length !== now.length || before.some((policy, i) => policy !== now[i]);
        if (isChanged && !host.signal.aborted) host.refresh?.();
      });
    };
    stored.subscribe(host.signal, refreshSoon);
    if (!wasLoaded)
      stored.loaded.then(
        () => host.refresh?.(),
        () => undefined,
      );
    await stored.start(host);
  }
}

function refuse(): never {
  throw new Error("the policies in the cluster have not been read yet; try again");
}

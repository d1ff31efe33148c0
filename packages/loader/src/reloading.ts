import { statSync } from "node:fs";
import { type Host, messageOf, sleep } from "@pratique/core";
import { isDocumentFile } from "./documents.js";
import { isPolicyModule } from "./modules.js";
import { stampAll, stampFound, stampOf, type Stamps, STREAM } from "./stamps.js";

export interface FollowOptions extends Pick<Host, "signal" | "clock" | "log" | "metrics"> {
  /** How often the files are looked at. By default every second. */
  intervalMs?: number;
}

/** A broken set is also tried again unprompted, since its cause may be a file that does not exist yet. */
const MAX_POLLS_BETWEEN_RETRIES = 64;

/**
 * Loads policies again whenever one of their files, or a file that a module imports, changes.
 * It polls: file events miss a mounted ConfigMap's symlink swap, and do not cross every kind of mount.
 */
export class PolicyWatch<T> {
  #found: Stamps = new Map();
  #imported: Stamps = new Map();

  /** `read` loads the paths with `loadPolicies`, which must be given `onImport`. */
  constructor(
    private readonly paths: readonly string[],
    private readonly read: (onImport: (file: string) => void) => Promise<T>,
  ) {}

  async load(): Promise<T> {
    // Each file is stamped before it is read, so that a change in between is seen later.
    this.#found = await this.#stampFound();
    const imported = (this.#imported = new Map<string, string>());
    return this.read((file) => {
      if (!imported.has(file)) imported.set(file, stampOf(statSync(file, { bigint: true, throwIfNoEntry: false })));
    });
  }

  /** Gives `use` each later set, until the signal aborts. If loading or `use` fails, it logs why and goes on. */
  async follow(use: (loaded: T) => Promise<void>, options: FollowOptions): Promise<void> {
    const { signal, clock, log, metrics, intervalMs = 1000 } = options;
    // Standard input and pipes can be read only once.
    if (this.paths.length === 0 || this.paths.includes("-") || [...this.#found.values()].includes(STREAM)) return;
    const reloads = metrics.counter({ name: "reloads_total", help: "Reloads of the policies", labelNames: ["result"] });
    const stale = metrics.gauge({
      name: "policies_stale",
      help: "1 while the last good policies stand in for broken ones",
    });
    for (const result of ["success", "failure"]) reloads.add(0, { result });
    stale.set(0);

    let failure: { reason: string; polls: number; retryAt: number } | undefined;
    for (;;) {
      await sleep(clock, intervalMs, signal);
      if (signal.aborted) return;
      const isRetry = !(await this.#hasChanged());
      if (isRetry && (!failure || ++failure.polls < failure.retryAt)) continue;
      try {
        await use(await this.#loadWhenStill(() => sleep(clock, intervalMs / 4, signal), signal));
        failure = undefined;
        reloads.add(1, { result: "success" });
        log.info("reloaded the policies");
      } catch (error) {
        if (signal.reason !== undefined) return;
        const reason = messageOf(error);
        const earlier = isRetry && reason === failure?.reason ? failure : undefined;
        failure = { reason, polls: 0, retryAt: Math.min(2 * (earlier?.retryAt ?? 2), MAX_POLLS_BETWEEN_RETRIES) };
        if (!earlier) reloads.add(1, { result: "failure" });
        if (!earlier) log.error({ reason }, "could not reload the policies; the last good ones go on serving");
      }
      stale.set(Number(failure !== undefined));
    }
  }

  /** Half of a write, or a mix of two versions, can be a valid set that enforces less, so the files must hold still. */
  async #loadWhenStill(pause: () => Promise<void>, signal: AbortSignal): Promise<T> {
    for (;;) {
      const [attempt] = await Promise.allSettled([this.load(), pause()]);
      signal.throwIfAborted();
      if (await this.#hasChanged()) continue;
      if (attempt.status === "rejected") throw attempt.reason;
      return attempt.value;
    }
  }

  async #hasChanged(): Promise<boolean> {
    const [found, imported] = [await this.#stampFound(), await stampAll([...this.#imported.keys()])];
    return JSON.stringify([...found, ...imported]) !== JSON.stringify([...this.#found, ...this.#imported]);
  }

  #stampFound(): Promise<Stamps> {
    return stampFound(this.paths, (name) => isDocumentFile(name) || isPolicyModule(name));
  }
}

import { statSync } from "node:fs";
import { createHost, type Host, InputError, messageOf, sleep } from "@pratique/core";
import { isPolicyFile } from "./policies.js";
import { delayAfterChange, delayAtStart, type FolderState, stateOf } from "./reload-delay.js";
import { changedFiles, versionsOf, versionsFound, versionOf, type FileVersions, STREAM } from "./file-versions.js";
import { findWriter } from "./writers.js";

export interface FollowOptions extends Pick<Host, "signal" | "clock" | "log" | "metrics"> {
  /** How often the files are looked at. By default every second. */
  intervalMs?: number;
  /** How long changed files must stay as they are: by default five intervals, and twice that if one is gone or shorter. */
  delayMs?: number;
}

interface Waiting extends FollowOptions {
  /** Called when the files have been unfinished for too long. */
  overdue(reason: string): void;
}

/** A broken set is also tried again unprompted, since its cause may be a file that does not exist yet. */
const MAX_POLLS_BETWEEN_RETRIES = 64;
const OVERDUE_POLLS = 60;

/**
 * Loads policies again whenever one of their files, or a file that a module imports, changes.
 * It polls: file events miss a mounted ConfigMap's symlink swap, and do not cross every kind of mount.
 */
export class PolicyWatch<T> {
  /** The files as the latest attempt read them. */
  #versions: FileVersions = new Map();
  #imported = new Set<string>();
  #inUse: FolderState | undefined;

  /** `read` loads the paths with `loadPolicies`, which must be given `onImport`. */
  constructor(
    private readonly paths: readonly string[],
    private readonly read: (onImport: (file: string) => void) => Promise<T>,
  ) {}

  /** The first set. It waits for files that are seen to be unfinished, and fails if they stay so for a minute. */
  async load(options: FollowOptions = createHost()): Promise<T> {
    this.#versions = await this.#readVersions();
    if (!this.#canReadAgain()) return this.read(() => undefined);
    const [loaded, state] = await this.#loadWhenWritten({
      ...options,
      overdue(reason) {
        throw new InputError(`the policies are still being written: ${reason}`);
      },
    });
    this.#inUse = state;
    return loaded;
  }

  /** Gives `use` each later set, until the signal aborts. If loading or `use` fails, it logs why and goes on. */
  async follow(use: (loaded: T) => Promise<void>, options: FollowOptions): Promise<void> {
    const { signal, clock, log, metrics, intervalMs = 1000 } = options;
    if (!this.#canReadAgain()) return;
    const reloads = metrics.counter({ name: "reloads_total", help: "Reloads of the policies", labelNames: ["result"] });
    const stale = metrics.gauge({
      name: "policies_stale",
      help: "1 while the last good policies stand in for broken ones",
    });
    for (const result of ["success", "failure"]) reloads.add(0, { result });
    stale.set(0);
    const overdue = (reason: string): void => {
      log.warn({ reason }, "the policies are still being written; the last good ones keep serving");
      stale.set(1);
    };

    let failure: { reason: string; polls: number; retryAt: number } | undefined;
    for (;;) {
      await sleep(clock, intervalMs, signal);
      if (signal.aborted) return;
      const isRetry = changedFiles(this.#versions, await this.#readVersions()).length === 0;
      if (isRetry && (!failure || ++failure.polls < failure.retryAt)) continue;
      try {
        const [loaded, state] = await this.#loadWhenWritten({ ...options, overdue }, isRetry);
        await use(loaded);
        this.#inUse = state;
        failure = undefined;
        reloads.add(1, { result: "success" });
        log.info("reloaded the policies");
      } catch (error) {
        if (signal.reason !== undefined) return;
        const reason = messageOf(error);
        const earlier = isRetry && reason === failure?.reason ? failure : undefined;
        failure = { reason, polls: 0, retryAt: Math.min(2 * (earlier?.retryAt ?? 2), MAX_POLLS_BETWEEN_RETRIES) };
        if (!earlier) reloads.add(1, { result: "failure" });
        if (!earlier) log.error({ reason }, "could not reload the policies; the last good ones keep serving");
      }
      stale.set(Number(failure !== undefined));
    }
  }

  /** Standard input and pipes can be read only once. */
  #canReadAgain(): boolean {
    return this.paths.length > 0 && !this.paths.includes("-") && ![...this.#versions.values()].includes(STREAM);
  }

  /** Half of a write, or a mix of two versions, can be a valid set that enforces less. So no such set is even run. */
  async #loadWhenWritten(waiting: Waiting, hasWaited = false): Promise<[T, FolderState]> {
    const wait = this.#waiter(waiting);
    if (!hasWaited) this.#versions = await wait();
    for (;;) {
      const known = this.#versions.size;
      const imported = new Set<string>();
      const [attempt] = await Promise.allSettled([this.read((file) => this.#noteImport(file, imported))]);
      waiting.signal.throwIfAborted();
      // A file that is imported for the first time has not been waited for yet.
      const isSettled =
        this.#versions.size === known && changedFiles(this.#versions, await this.#readVersions()).length === 0;
      const versions = isSettled ? this.#versions : await wait();
      const isCurrent = changedFiles(this.#versions, versions).length === 0;
      this.#versions = versions;
      if (!isCurrent) continue;
      if (attempt.status === "rejected") throw attempt.reason;
      await this.#forgetImportsBut(imported);
      return [attempt.value, await stateOf(new Map(this.#versions))];
    }
  }

  /** Gives a function that waits until the files have stayed as they are for long enough, and nobody is writing them. */
  #waiter(waiting: Waiting): () => Promise<FileVersions> {
    const { signal, clock, log, intervalMs = 1000, delayMs = 5 * intervalMs } = waiting;
    let overdueInMs = OVERDUE_POLLS * intervalMs + 2 * delayMs;
    let hasLogged = false;
    const pause = async (ms: number, reason: string): Promise<void> => {
      if (!hasLogged && ms >= intervalMs) log.info({ reason }, "waiting until the policies are written");
      hasLogged ||= ms >= intervalMs;
      if (overdueInMs > 0 && (overdueInMs -= ms) <= 0) waiting.overdue(reason);
      await sleep(clock, ms, signal);
      signal.throwIfAborted();
    };

    return async () => {
      let versions = await this.#readVersions();
      let changed = changedFiles(this.#versions, versions);
      for (;;) {
        const state = await stateOf(versions);
        const cause = `${changed[0] ?? "a file"} has just changed`;
        let leftMs = await this.#delayFor(state, changed.length > 0, delayMs, intervalMs);
        for (changed = []; changed.length === 0;) {
          const writer = leftMs > 0 ? cause : await findWriter(new Set(state.realPaths.values()));
          if (writer) await pause(leftMs > 0 ? Math.min(leftMs, intervalMs) : intervalMs, writer);
          leftMs -= intervalMs;
          versions = await this.#readVersions();
          changed = changedFiles(state.versions, versions);
          if (!writer && changed.length === 0) return versions;
        }
      }
    };
  }

  async #delayFor(state: FolderState, isChanging: boolean, delayMs: number, intervalMs: number): Promise<number> {
    if (!this.#inUse) return isChanging ? delayMs : delayAtStart(state, delayMs);
    // The kubelet links a ConfigMap's new keys a moment after the swap.
    return Math.max(delayAfterChange(this.#inUse, state, delayMs), intervalMs / 4);
  }

  /** A file's version is noted before it is read, so that a change in between is seen. */
  #noteImport(file: string, imported: Set<string>): void {
    imported.add(file);
    this.#imported.add(file);
    if (this.#versions.has(file)) return;
    this.#versions.set(file, versionOf(statSync(file, { bigint: true, throwIfNoEntry: false })));
  }

  /** Not after a failure, which may have come before the imports of the set in use were reached. */
  async #forgetImportsBut(imported: Set<string>): Promise<void> {
    const found = await this.#versionsFound();
    for (const file of this.#imported) if (!imported.has(file) && !found.has(file)) this.#versions.delete(file);
    this.#imported = imported;
  }

  async #readVersions(): Promise<FileVersions> {
    return new Map([...(await this.#versionsFound()), ...(await versionsOf([...this.#imported]))]);
  }

  #versionsFound(): Promise<FileVersions> {
    return versionsFound(this.paths, isPolicyFile);
  }
}

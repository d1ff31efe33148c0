import {
  type AdmissionRequest,
  type Admitter,
  type Call,
  createHost,
  type Effect,
  type Host,
  isEnforcing,
  type MaybePromise,
  messageOf,
  named,
  onAbort,
  type Plugin,
  type Policy,
  unlessAborted,
  type Verdict,
  verdictInMode,
  type WorkloadMode,
} from "@pratique/core";
import { namespaceOf } from "@pratique/matcher";
import { dryRunClient } from "./dry-run-client.js";
import { Leadership } from "./leadership.js";
import { identifyPolicies } from "./policy-ids.js";
import { compileQuietMutators, compileSet } from "./policy-set.js";
import { WithheldChanges } from "./withheld-changes.js";
import { PodSteps } from "./workloads/pod-steps.js";
import { WorkloadAdmitter, type WorkloadOptions } from "./workloads/workload-admitter.js";

export interface EngineOptions extends Partial<Omit<Host, "signal">>, WorkloadOptions {
  /** Whether mutators that ask for a status annotation get it. By default they do. */
  statusAnnotations?: boolean;
  /** Wraps each load, in its turn. It must call `load`, and reject if that does. */
  aroundLoad?: (plugins: readonly Plugin[], load: () => Promise<void>) => Promise<void>;
}

interface Running {
  life: AbortController;
  prepared?: Promise<unknown>;
}

const notLoaded = ({ mode }: Host): Verdict =>
  verdictInMode(
    {
      findings: [{ policy: "pratique", action: "deny", code: 503, message: "no policies are loaded yet" }],
    },
    mode,
  );

/** Serves one set of plugins at a time, and runs their lifecycles. Until a set has loaded, it denies everything. */
export class Engine implements Admitter {
  readonly #host: Host;
  readonly #statusAnnotations: boolean | undefined;
  readonly #aroundLoad: NonNullable<EngineOptions["aroundLoad"]>;
  readonly #workloadOptions: WorkloadOptions;
  readonly #running = new Map<Plugin, Running>();
  #set: Admitter | undefined;
  #plugins: readonly Plugin[] = [];
  #isReady = false;
  #leadership: Leadership | undefined;
  #lastLoad: Promise<unknown> = Promise.resolve();

  constructor({ statusAnnotations, aroundLoad = (_, load) => load(), ...options }: EngineOptions = {}) {
    const { workloads, podDefaults, hasWorkloadsWebhook, ...host } = options;
    this.#workloadOptions = { workloads, podDefaults, hasWorkloadsWebhook };
    this.#host = createHost({
      ...host,
      exceptionSources: () => this.#plugins.flatMap(({ exceptions }) => exceptions ?? []),
    });
    this.#statusAnnotations = statusAnnotations;
    this.#aroundLoad = aroundLoad;
  }

  /** Whether a set is serving, and its plugins have prepared. */
  get isReady(): boolean {
    return this.#isReady;
  }

  /** Those of the set that is serving. */
  get plugins(): readonly Plugin[] {
    return this.#plugins;
  }

  /** Those of the set that is serving, by id. */
  policies(): Map<string, Policy> {
    const { ids } = identifyPolicies(this.#plugins);
    return new Map([...ids.mutate, ...ids.validate].map(([policy, id]) => [id, policy]));
  }

  /**
   * Starts the plugins that are new, swaps the set in, and stops those that have left it. If the set fails to build
   * or to start, this rejects, and the last good one goes on serving.
   */
  load(plugins: readonly Plugin[]): Promise<void> {
    return this.#loadInTurn(() => plugins);
  }

  /** Reads the policies of the serving plugins again, once earlier loads are done. A failure is logged. */
  refresh(): void {
    void this.#loadInTurn(() => this.#plugins);
  }

  /** Runs the controllers of whichever set is serving and ready. Resolves when `term` has aborted and they have stopped. */
  async lead(term: AbortSignal): Promise<void> {
    const leadership = (this.#leadership = new Leadership({ ...this.#host, signal: term }));
    if (this.#isReady) void leadership.follow(this.#plugins);
    await new Promise<void>((resolve) => onAbort(term, resolve));
    if (this.#leadership === leadership) this.#leadership = undefined;
    await leadership.follow([]);
  }

  /** Stops every plugin, also one that is still starting. Calls in flight are still answered. */
  async stop(): Promise<void> {
    await this.#leadership?.follow([]);
    await this.#stopAllBut([]);
  }

  mutate(request: AdmissionRequest, call: Call): MaybePromise<Verdict> {
    return this.ignores(request) ? { findings: [] } : (this.#set?.mutate(request, call) ?? notLoaded(this.#host));
  }

  validate(request: AdmissionRequest, call: Call): MaybePromise<Verdict> {
    return this.ignores(request) ? { findings: [] } : (this.#set?.validate(request, call) ?? notLoaded(this.#host));
  }

  /** What the controllers would write once this request has been admitted. In `warn` and `audit` that is nothing. */
  async preview(request: AdmissionRequest): Promise<Effect[]> {
    const effects: Effect[] = [];
    if (request.dryRun || !isEnforcing(this.#host) || this.ignores(request)) return effects;
    for (const plugin of this.#plugins)
      if (plugin.preview) effects.push(...(await plugin.preview(request, this.#host)));
    return effects;
  }

  get workloads(): WorkloadMode {
    return this.#workloadOptions.workloads ?? "warn";
  }

  /** What the API server of this engine's cluster does to one new Pod. */
  podSteps(): PodSteps {
    return new PodSteps(this.#workloadOptions.podDefaults, this.#host);
  }

  /** Whether the request is in an ignored namespace, or for one. */
  ignores(request: AdmissionRequest): boolean {
    const ignored = this.#host.ignoredNamespaces;
    return ignored.length > 0 && ignored.includes(namespaceOf(request));
  }

  #loadInTurn(choose: () => readonly Plugin[]): Promise<void> {
    const load = this.#lastLoad.then(() => {
      const plugins = [...choose()];
      return this.#aroundLoad(plugins, () => this.#swapIn(plugins));
    });
    this.#lastLoad = load.catch(() => undefined);
    return load;
  }

  async #swapIn(plugins: Plugin[]): Promise<void> {
    try {
      const set = compileSet(plugins, { ...this.#host, statusAnnotations: this.#statusAnnotations });
      await Promise.all(plugins.filter((plugin) => !this.#running.has(plugin)).map((plugin) => this.#start(plugin)));
      const preparing = plugins.filter((plugin) => "prepare" in plugin).map((plugin) => this.#prepare(plugin));
      // A replica that is not ready has no better set to serve meanwhile.
      const waits = this.#isReady || preparing.length === 0;
      if (waits) await Promise.all(preparing);
      this.#set = this.#admitterOf(set, plugins);
      this.#plugins = plugins;
      const ready = Promise.all(preparing).then(
        () => this.#becomeReady(plugins),
        (error: unknown) => this.#reportUnready(plugins, error),
      );
      if (waits) await ready;
    } catch (error) {
      if (this.#set) this.#host.log.error({ reason: messageOf(error) }, "kept the last good policies");
      throw error;
    } finally {
      await this.#stopAllBut(this.#plugins);
    }
  }

  #admitterOf(set: Admitter, plugins: readonly Plugin[]): Admitter {
    const admitter = new WorkloadAdmitter(set, plugins, this, { ...this.#host, ...this.#workloadOptions });
    const mutate = !isEnforcing(this.#host) && compileQuietMutators(plugins, this.#host);
    return mutate ? new WithheldChanges(admitter, mutate, () => this.podSteps(), this.#host.clock) : admitter;
  }

  async #becomeReady(plugins: readonly Plugin[]): Promise<void> {
    if (this.#plugins !== plugins) return;
    this.#isReady = true;
    await this.#leadership?.follow(plugins);
  }

  #reportUnready(plugins: readonly Plugin[], error: unknown): void {
    const wasStopped = this.#plugins !== plugins || this.#running.size === 0;
    if (!wasStopped) this.#host.log.error({ reason: messageOf(error) }, "cannot become ready");
  }

  /** Once for each start, however many sets the plugin is in. */
  async #prepare(plugin: Plugin): Promise<void> {
    try {
      const running = this.#running.get(plugin);
      if (!running) throw new Error("it was stopped");
      const { signal } = running.life;
      const prepare = named(plugin.name, () => plugin.prepare?.(this.#hostFor(plugin, signal)));
      await unlessAborted((running.prepared ??= Promise.resolve(prepare())), signal);
    } catch (cause) {
      throw new Error(`the plugin ${plugin.name} did not prepare: ${messageOf(cause)}`, { cause });
    }
  }

  async #start(plugin: Plugin): Promise<void> {
    const life = new AbortController();
    this.#running.set(plugin, { life });
    try {
      await named(plugin.name, () => plugin.start?.(this.#hostFor(plugin, life.signal)))();
      if (!isEnforcing(this.#host)) plugin.releaseFinalizers?.({ ...this.#host, signal: life.signal });
    } catch (cause) {
      throw new Error(`the plugin ${plugin.name} did not start: ${messageOf(cause)}`, { cause });
    }
  }

  #hostFor({ everyMode }: Plugin, signal: AbortSignal): Host {
    const host = { ...this.#host, signal };
    const { connection } = host;
    if (!connection || everyMode || isEnforcing(host)) return host;
    return { ...host, connection: { ...connection, client: dryRunClient(connection.client) } };
  }

  async #stopAllBut(kept: readonly Plugin[]): Promise<void> {
    const staying = new Set(kept);
    const leaving = [...this.#running].filter(([plugin]) => !staying.has(plugin));
    // One for all: each takes a stack trace, which adds up where engines come and go, as in tests.
    const reason = leaving.length > 0 ? new DOMException("This operation was aborted", "AbortError") : undefined;
    await Promise.all(
      leaving.map(async ([plugin, { life }]) => {
        this.#running.delete(plugin);
        life.abort(reason);
        try {
          await plugin.stopped?.();
        } catch (error) {
          this.#host.log.error({ plugin: plugin.name, reason: messageOf(error) }, "a plugin did not stop cleanly");
        }
      }),
    );
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Host, MaybePromise, Plugin } from "@pratique/core";
import { Engine, type EngineOptions } from "@pratique/engine";
import type { ChannelToFront, Source } from "../protocol.js";
import { describePlugin } from "./description.js";

export interface LoadContext<Data> {
  /** What the pool was given for this set. */
  data: Data;
  /** What the first thread puts here, the later ones find. Keep in it what was read from files, which may change. */
  snapshot: Map<string, unknown>;
  /** From the first thread, the message reaches the listener that `WorkerPool.read` was given. */
  tell: (message: unknown) => void;
}

/** Gives a thread's plugins, with any options for its Engine beyond the host. */
export type LoadPlugins<Data> = (
  host: Host,
  context: LoadContext<Data>,
) => MaybePromise<{ plugins: readonly Plugin[] } & Omit<EngineOptions, "aroundLoad" | "refresh">>;

const READY_POLL_MS = 20;

/** The one set of plugins that a thread ever runs. */
export class ThreadPolicySet {
  #term = new AbortController();

  private constructor(
    readonly engine: Engine,
    private readonly plugins: readonly Plugin[],
    private readonly host: Host,
    private readonly channel: ChannelToFront,
  ) {}

  static async load<Data>(
    load: LoadPlugins<Data>,
    { data, snapshot }: Required<Pick<Source, "data" | "snapshot">>,
    host: Host,
    channel: ChannelToFront,
  ): Promise<ThreadPolicySet> {
    const tell = (message: unknown): void => channel.post("tell", message);
    const { plugins, ...options } = await load(host, { data: data as Data, snapshot, tell });
    // The engine logs a failure.
    const refresh = (): void => void set.#swapIn().catch(() => undefined);
    const engine = new Engine({ ...host, ...options, refresh });
    const set: ThreadPolicySet = new ThreadPolicySet(engine, plugins, host, channel);
    return set;
  }

  async start(waitsUntilReady: boolean): Promise<void> {
    // An Engine that is ready takes a set only once that has prepared, and rejects if it cannot.
    if (waitsUntilReady) await this.engine.load([]);
    await this.engine.load(this.plugins);
    // With no await between these, the front cannot be left with "not ready" as its last word.
    this.#describe();
    if (!this.engine.isReady) void this.#describeWhenReady();
  }

  lead(): Promise<void> {
    return this.engine.lead((this.#term = new AbortController()).signal);
  }

  resign(reason?: Error): void {
    this.#term.abort(reason);
  }

  async #swapIn(): Promise<void> {
    await this.engine.load(this.plugins);
    this.#describe();
  }

  async #describeWhenReady(): Promise<void> {
    while (!this.engine.isReady && !this.host.signal.aborted) await sleep(READY_POLL_MS);
    this.#describe();
  }

  #describe(): void {
    this.channel.post("describe", this.plugins.map(describePlugin), this.engine.isReady);
  }
}

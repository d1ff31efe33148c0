import { isMainThread, workerData } from "node:worker_threads";
import { type Connection, createHost, framesOf, type Logger } from "@pratique/core";
import { Reviewer } from "@pratique/webhook/review";
import { Channel } from "../channel.js";
import type { ChannelToFront, Outcome, WorkerData } from "../protocol.js";
import { SharedMemory } from "../shared-memory.js";
import { AssignedReviews } from "./assigned-reviews.js";
import { CallTracker } from "./call-tracker.js";
import { threadClient } from "./client.js";
import { threadConsole, threadLogger } from "./logger.js";
import { ThreadMetrics } from "./metrics.js";
import { type LoadPlugins, ThreadPolicySet } from "./policy-set.js";
import { ThreadStoreChannel } from "./store-channel.js";

/** Makes this thread one of a pool's. Call it once, in the module that the pool is given. */
export function runPolicyThread<Data = undefined>(load: LoadPlugins<Data>): void {
  if (isMainThread) throw new Error("runPolicyThread is for the module that a WorkerPool starts in its threads");
  const { port, memory: buffer, host: settings, isConnected, hasMetrics, logLevel } = workerData as WorkerData;
  const memory = new SharedMemory(buffer);
  const channel: ChannelToFront = new Channel(port, (error) => logStray(log, error));
  const log = threadLogger(channel, memory, logLevel);
  const metrics = hasMetrics ? new ThreadMetrics(channel, memory) : undefined;
  const tracker = new CallTracker(channel, memory);
  const storeChannel = new ThreadStoreChannel(channel);
  const life = new AbortController();
  let set: ThreadPolicySet | undefined;
  let reviews: AssignedReviews | undefined;
  globalThis.console = threadConsole(channel, memory);
  process.on("uncaughtException", (error) => logStray(log, error));

  const report = (outcomes: Outcome[], isAcknowledgement: boolean): void => {
    storeChannel.flush();
    channel.post("report", outcomes, metrics?.takeSamples() ?? 0, isAcknowledgement);
  };

  /** With no cluster to hear from, a thread that has nothing left to run would wait for ever. */
  function unlessInVain<T>(work: Promise<T>): Promise<T> {
    if (isConnected) return work;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new Error("a policy waits for something that can never happen"));
      port.unref();
      process.once("beforeExit", giveUp);
      void work.then(resolve, reject).finally(() => {
        process.off("beforeExit", giveUp);
        port.ref();
      });
    });
  }

  channel.handle({
    async load({ data, snapshot: given, isLateThread }) {
      const connection = isConnected ? await connect(channel, log, settings.ignoredNamespaces) : undefined;
      const host = createHost({
        ...settings,
        isLateThread,
        log,
        metrics,
        connection,
        storeChannel,
        signal: life.signal,
      });
      const snapshot = given ?? new Map<string, unknown>();
      set = await unlessInVain(ThreadPolicySet.load(load, { data, snapshot }, host, channel));
      reviews = new AssignedReviews(set.engine, new Reviewer(host), memory, tracker, (one) => report([one], false));
      return given ? undefined : snapshot;
    },
    async start(waitsUntilReady) {
      if (set) await unlessInVain(set.start(waitsUntilReady));
      report([], false);
    },
    assign(assignments) {
      if (assignments.length === 0) metrics?.readTracked();
      report(reviews?.run(assignments) ?? [], true);
    },
    abandon: (slot) => reviews?.abandon(slot),
    lead: async () => set?.lead(),
    resign(lostBecause) {
      if (lostBecause === undefined) set?.resign();
      else
        void import("@pratique/watch-queue").then(({ LeadershipLost }) => set?.resign(new LeadershipLost(lostBecause)));
    },
    async stop() {
      await set?.engine.stop();
      life.abort();
      report([], false);
    },
  });
}

async function connect(channel: ChannelToFront, log: Logger, ignored: readonly string[]): Promise<Connection> {
  const { ThreadInformers } = await import("./informers.js");
  return { client: threadClient(channel), informers: new ThreadInformers(channel, log, ignored) };
}

/** It belongs to no request, and must not end the thread. Its message is left out, since it may quote a Secret. */
function logStray(log: Logger, error: unknown): void {
  const { name = typeof error, code } = (error instanceof Error ? error : {}) as Partial<NodeJS.ErrnoException>;
  log.error({ reason: name, code, at: framesOf(error) }, "an error that nothing caught");
}

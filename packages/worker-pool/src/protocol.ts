import type { MessagePort } from "node:worker_threads";
import type {
  Change,
  GroupVersionKind,
  Host,
  KubeObject,
  Labels,
  MetricDefinition,
  Phase,
  Plugin,
  Selection,
} from "@pratique/core";
import type { Reply } from "@pratique/webhook/review";
import type { Channel } from "./channel.js";

export type HostSettings = Pick<Host, "id" | "namespace" | "ignoredNamespaces" | "mode">;

export interface WorkerData {
  port: MessagePort;
  memory: SharedArrayBuffer;
  host: HostSettings & Pick<Host, "neverLeads" | "neverAdmits">;
  isConnected: boolean;
  hasMetrics: boolean;
  logLevel: string;
}

/** What all the threads of one set of policies load. */
export interface Source {
  data: unknown;
  /** Absent for the first thread, which makes it. */
  snapshot?: Map<string, unknown>;
  /** For one that starts after the set has, as a replacement does. */
  isLateThread?: boolean;
}

/** The policies that fail without being called, by id, each with the reason. */
export type Failing = ReadonlyMap<string, string>;

/** A review for an evaluator. A body that is a number has that many bytes in the inbox, after those before it. */
export type Assignment = [
  slot: number,
  phase: Phase,
  body: number | Uint8Array,
  waitedMs: number,
  timeoutMs: number,
  versions?: string,
  failing?: Failing,
];

/** No reply is given for a review that was taken back. */
export type Outcome = [slot: number, busyMs: number, reply?: Reply];

export interface SeriesDefinition {
  type: "counter" | "gauge" | "summary" | "histogram";
  metric: MetricDefinition & { buckets?: readonly number[] };
  /** Absent if the metric is only declared. */
  use?: { method: "add" | "set" | "observe" | "track"; labels: Labels };
}

export type CacheChange = [hold: number, type: Change["type"], object: KubeObject, version: string];
export type CacheState = [hold: number, version: string | undefined, isFresh: boolean, isSettled: boolean];

/** What the front asks of a thread. */
export interface ThreadMethods {
  /** Evaluates the modules, and starts nothing. The first thread gives the snapshot. */
  load(source: Source): Promise<Source["snapshot"]>;
  start(waitsUntilReady: boolean): Promise<void>;
  stop(): Promise<void>;
  /** Acknowledged by `report`. With no reviews, it asks whether the thread is blocked. */
  assign(assignments: Assignment[]): void;
  abandon(slot: number): void;
  /** Runs the controllers until `resign`, and resolves when they have stopped. */
  lead(): Promise<void>;
  resign(lostBecause?: string): void;
  suspend(id: string, reason: string, forMs: number): void;
  /** `states` comes with the last of a run of changes, and says that the caches are whole again. */
  cacheChanges(changes: CacheChange[], states?: { caches: CacheState[]; isConnected: boolean; at: number }): void;
  storeMessage(link: number, message: unknown): void;
}

/** What a thread asks of the front. */
export interface FrontMethods {
  /** `samples` counts those that are new in shared memory. The value `NaN` ends a tracked series. */
  report(outcomes: Outcome[], samples: number, isAcknowledgement: boolean): void;
  /** The plugins' data, without their functions. */
  describe(plugins: Plugin[], isReady: boolean): void;
  tell(message: unknown): void;
  /** The number by which shared memory names a policy or a controller. */
  defineCallee(number: number, id: string, name: string): void;
  defineSeries(number: number, definition: SeriesDefinition): void;
  log(level: string, args: unknown[], child?: { bindings: Record<string, unknown>; level?: string }): void;
  print(text: string, isError: boolean): void;
  /** Calls a method of the client. `args` is JSON. */
  request(id: number, method: string, args: string): Promise<unknown>;
  /** The next page or event of a request that gives many. */
  next(id: number): Promise<IteratorResult<unknown>>;
  cancel(id: number): void;
  hold(id: number, kind: GroupVersionKind, selection: Selection): void;
  release(id: number): void;
  openStore(link: number, firstMessage: unknown): void;
  storeMessage(link: number, message: unknown): void;
}

export type ChannelToThread = Channel<ThreadMethods, FrontMethods>;
export type ChannelToFront = Channel<FrontMethods, ThreadMethods>;

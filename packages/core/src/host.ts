import { type Clock, systemClock } from "./clock.js";
import type { ClusterView } from "./cluster-view.js";
import type { ExceptionSource } from "./exceptions.js";
import type { Informers } from "./informers.js";
import type { KubeClient } from "./kube-client.js";
import { type Logger, silentLogger } from "./logger.js";
import { MemoryCluster } from "./memory-cluster.js";
import { type Metrics, noMetrics } from "./metrics.js";
import type { GroupVersionKind } from "./objects.js";
import type { Mode } from "./mode.js";
import type { StoreChannel } from "./store-channel.js";

/** Where Pratique keeps its own objects, unless it is told otherwise. */
export const DEFAULT_NAMESPACE = "pratique-system";

/** The way to a real cluster. */
export interface Connection {
  client: KubeClient;
  informers: Informers;
}

/** A policy's call to the API server, as RBAC sees it. */
export interface ApiCall {
  kind: GroupVersionKind;
  /** The plural, if it is known. */
  resource?: string;
  subresource?: string;
  namespace?: string;
  name?: string;
  /** All of them must be allowed. */
  verbs: readonly string[];
  /** Who made it, unless it came from outside any capability. */
  capability?: string;
  /** The uuid of that capability's Pepr module. */
  moduleId?: string;
}

/** What a plugin is given to run with. */
export interface Host {
  cluster: ClusterView;
  /** Absent offline. */
  connection?: Connection;
  /** With no connection: the view is of a real cluster, so a write must be refused rather than pretended. */
  readOnly?: boolean;
  /** By default `enforce`. In the others no controller runs, and an Engine makes its plugins' writes dry runs. */
  mode?: Mode;
  /** No controller will ever run here, so a plugin need keep nothing for one. */
  neverLeads?: boolean;
  /** No admission request will ever come here: it is there to run the controllers. */
  neverAdmits?: boolean;
  /** The policies are loaded only to learn what they declare, as by `build`. None will run. */
  isBuild?: boolean;
  /** Other threads have started these same plugins before, so what they write as they start has been written. */
  isLateThread?: boolean;
  /** Names this installation and the objects that it keeps. All its replicas have the same. */
  id: string;
  /** Where it keeps its own objects. */
  namespace: string;
  /** Never processed, in admission or in watches. */
  ignoredNamespaces: readonly string[];
  log: Logger;
  clock: Clock;
  metrics: Metrics;
  signal: AbortSignal;
  /** Has the plugins' `mutators` and `validators` read and registered again. Absent where they are read only once. */
  refresh?: () => void;
  /** The exceptions of the set that is serving, for a controller whose work they can excuse. An Engine gives them. */
  exceptionSources?: () => readonly ExceptionSource[];
  /** In a worker thread. */
  storeChannel?: StoreChannel;
  /** With no connection: hears of each call that a policy would make to the API server, to check it against `needs`. */
  onApiCall?: (call: ApiCall) => void;
}

/** Whatever is left out is that of a silent, offline host that never stops. */
export function createHost(given: Partial<Host> = {}): Host {
  return {
    cluster: given.cluster ?? new MemoryCluster(),
    connection: given.connection,
    readOnly: given.readOnly,
    mode: given.mode,
    neverLeads: given.neverLeads,
    neverAdmits: given.neverAdmits,
    isBuild: given.isBuild,
    isLateThread: given.isLateThread,
    id: given.id ?? "pratique",
    namespace: given.namespace ?? DEFAULT_NAMESPACE,
    ignoredNamespaces: given.ignoredNamespaces ?? [],
    log: given.log ?? silentLogger,
    clock: given.clock ?? systemClock,
    metrics: given.metrics ?? noMetrics,
    signal: given.signal ?? new AbortController().signal,
    refresh: given.refresh,
    exceptionSources: given.exceptionSources,
    storeChannel: given.storeChannel,
    onApiCall: given.onApiCall,
  };
}

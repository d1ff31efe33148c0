import { type Clock, type Logger, type Metrics, noMetrics, silentLogger, systemClock } from "@pratique/core";

/** By default: the system's clock, no log and no metrics. A `Host` has all three, so it can be spread into options. */
export interface Instruments {
  clock?: Clock;
  log?: Logger;
  metrics?: Metrics;
}

export function instrumentsOf(given: Instruments): Required<Instruments> {
  return { clock: given.clock ?? systemClock, log: given.log ?? silentLogger, metrics: given.metrics ?? noMetrics };
}

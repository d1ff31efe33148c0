import type { Labels } from "./objects.js";

export interface MetricDefinition {
  /** Without the `pratique_` prefix. Counters end in `_total`. */
  name: string;
  help: string;
  /** Their values must come from a bounded set. */
  labelNames?: readonly string[];
}

export interface Counter {
  add(amount: number, labels?: Labels): void;
}

export interface Gauge {
  set(value: number, labels?: Labels): void;
  add(amount: number, labels?: Labels): void;
  /** Takes the value from `read` at each scrape. Returns a function that removes the series. */
  track(read: () => number, labels?: Labels): () => void;
}

export interface Distribution {
  observe(value: number, labels?: Labels): void;
}

export interface Histogram extends Distribution {
  /** The series with these labels, for code that observes it in every request. */
  series(labels: Labels): { observe(value: number): void };
}

/** Where figures go. Asking for a name again gives the same metric. */
export interface Metrics {
  counter(definition: MetricDefinition): Counter;
  gauge(definition: MetricDefinition): Gauge;
  summary(definition: MetricDefinition): Distribution;
  histogram(definition: MetricDefinition & { buckets: readonly number[] }): Histogram;
}

const discard = (): void => undefined;

export const noMetrics: Metrics = {
  counter: () => ({ add: discard }),
  gauge: () => ({ set: discard, add: discard, track: () => discard }),
  summary: () => ({ observe: discard }),
  histogram: () => ({ observe: discard, series: () => ({ observe: discard }) }),
};

import {
  type Counter as PlainCounter,
  type Gauge as PlainGauge,
  type Histogram as PlainHistogram,
  InputError,
  type Labels,
  type MetricDefinition,
  type Metrics,
} from "@pratique/core";
import { Counter, Gauge, Histogram, Registry, Summary } from "prom-client";

interface Settings {
  name: string;
  help: string;
  labelNames: readonly string[];
  registers: Registry[];
}

const BATCH_SIZE = 128;

/** What each registry has been given, so that all who share it get the same metric for a name. */
const madeIn = new WeakMap<Registry, Map<string, { shape: string; metric: unknown }>>();

/** The `Metrics` that plugins are given, kept in a prom-client registry under the prefix `pratique_`. */
export function prometheusMetrics(registry = new Registry()): Metrics & { registry: Registry } {
  const made = madeIn.get(registry) ?? new Map<string, { shape: string; metric: unknown }>();
  madeIn.set(registry, made);
  function once<T>(
    type: string,
    { name, help, labelNames = [] }: MetricDefinition,
    make: (settings: Settings) => T,
  ): T {
    const shape = `${type} with the labels [${labelNames.join(", ")}]`;
    const known = made.get(name) ?? {
      shape,
      metric: make({ name: `pratique_${name}`, help, labelNames, registers: [registry] }),
    };
    if (known.shape !== shape) throw new InputError(`the metric ${name} is a ${known.shape} already`);
    made.set(name, known);
    return known.metric as T;
  }
  return {
    registry,
    counter: (definition) => once("counter", definition, batchingCounter),
    gauge: (definition) => once("gauge", definition, trackingGauge),
    summary: (definition) =>
      once("summary", definition, (settings) => {
        const summary = new Summary(settings);
        return { observe: (value, labels = {}) => summary.observe(labels, value) };
      }),
    histogram: ({ buckets, ...definition }) =>
      once("histogram", definition, (settings) => batchingHistogram(settings, buckets)),
  };
}

/** Labels that are frozen can be known by identity. Their sum goes to prom-client at the next scrape. */
function batchingCounter(settings: Settings): PlainCounter {
  const sums = new WeakMap<Labels, { labels: Labels; amount: number }>();
  const unentered: { labels: Labels; amount: number }[] = [];
  const counter = new Counter({
    ...settings,
    collect() {
      for (const sum of unentered.splice(0)) {
        this.inc(sum.labels, sum.amount);
        sum.amount = 0;
      }
    },
  });
  return {
    add(amount, labels = {}) {
      const sum = sums.get(labels);
      if (sum && amount > 0 && amount < Infinity) {
        if (sum.amount === 0) unentered.push(sum);
        sum.amount += amount;
      } else {
        counter.inc(labels, amount);
        if (!sum && Object.isFrozen(labels)) sums.set(labels, { labels, amount: 0 });
      }
    },
  };
}

/** A series' values go to prom-client together, and before each scrape. One by one, between requests, they cost far more. */
function batchingHistogram(settings: Settings, buckets: readonly number[]): PlainHistogram {
  const started = new Map<string, { observe(value: number): void; flush(): void }>();
  const histogram = new Histogram({
    ...settings,
    buckets: [...buckets],
    collect() {
      for (const one of started.values()) one.flush();
    },
  });
  const series: PlainHistogram["series"] = (labels) => {
    const key = JSON.stringify(settings.labelNames.map((name) => labels[name]));
    let one = started.get(key);
    if (!one) {
      started.set(key, (one = inBatches(histogram.labels({ ...labels }))));
      histogram.zero({ ...labels });
    }
    return one;
  };
  return { observe: (value, labels = {}) => series(labels).observe(value), series };
}

function inBatches(series: Histogram.Internal<string>): { observe(value: number): void; flush(): void } {
  const values: number[] = [];
  let count = 0;
  const flush = (): void => {
    for (let i = 0; i < count; i++) series.observe(values[i] ?? 0);
    count = 0;
  };
  return {
    observe(value) {
      if (!Number.isFinite(value)) throw new TypeError(`a histogram cannot observe ${String(value)}`);
      values[count++] = value;
      if (count === BATCH_SIZE) flush();
    },
    flush,
  };
}

function trackingGauge(settings: Settings): PlainGauge {
  const tracked = new Set<{ read(): number; labels: Labels }>();
  const gauge = new Gauge({
    ...settings,
    collect() {
      for (const series of tracked) this.set(series.labels, series.read());
    },
  });
  return {
    set: (value, labels = {}) => gauge.set(labels, value),
    add: (amount, labels = {}) => gauge.inc(labels, amount),
    track(read, labels = {}) {
      const series = { read, labels };
      tracked.add(series);
      return () => {
        tracked.delete(series);
        gauge.remove(labels);
      };
    },
  };
}

import { type Gauge as PlainGauge, InputError, type Labels, type MetricDefinition, type Metrics } from "@pratique/core";
import { Counter, Gauge, Histogram, Registry, Summary } from "prom-client";

interface Settings {
  name: string;
  help: string;
  labelNames: readonly string[];
  registers: Registry[];
}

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
    counter: (definition) =>
      once("counter", definition, (settings) => {
        const counter = new Counter(settings);
        return { add: (amount, labels = {}) => counter.inc(labels, amount) };
      }),
    gauge: (definition) => once("gauge", definition, trackingGauge),
    summary: (definition) =>
      once("summary", definition, (settings) => {
        const summary = new Summary(settings);
        return { observe: (value, labels = {}) => summary.observe(labels, value) };
      }),
    histogram: ({ buckets, ...definition }) =>
      once("histogram", definition, (settings) => {
        const histogram = new Histogram({ ...settings, buckets: [...buckets] });
        const started = new Set<string>();
        const series = (labels: Labels): Histogram.Internal<string> => {
          const key = JSON.stringify(settings.labelNames.map((name) => labels[name]));
          // Zeroing a series that has counts would lose them.
          if (started.size < started.add(key).size) histogram.zero(labels);
          return histogram.labels(labels);
        };
        return { observe: (value, labels = {}) => series(labels).observe(value), series };
      }),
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

import {
  type Counter as PlainCounter,
  type Gauge as PlainGauge,
  InputError,
  type Labels,
  type MetricDefinition,
  type Metrics,
} from "@pratique/core";
import { Counter, Gauge, Registry, Summary } from "prom-client";
import { type MetricSettings, prometheusHistogram } from "./prometheus-histogram.js";

/** What each registry has been given, so that all who share it get the same metric for a name. */
const madeIn = new WeakMap<Registry, Map<string, { shape: string; metric: unknown }>>();

/** The `Metrics` that plugins are given, kept in a prom-client registry under the prefix `pratique_`. */
export function prometheusMetrics(registry = new Registry()): Metrics & { registry: Registry } {
  const made = madeIn.get(registry) ?? new Map<string, { shape: string; metric: unknown }>();
  madeIn.set(registry, made);
  function once<T>(
    type: string,
    { name, help, labelNames = [] }: MetricDefinition,
    make: (settings: MetricSettings) => T,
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
      once("histogram", definition, (settings) => prometheusHistogram(settings, buckets)),
  };
}

/** Labels that are frozen can be known by identity. Their sum goes to prom-client at the next scrape. */
function batchingCounter(settings: MetricSettings): PlainCounter {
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

function trackingGauge(settings: MetricSettings): PlainGauge {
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

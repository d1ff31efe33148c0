import { InputError, type Histogram, type Labels } from "@pratique/core";
import { Histogram as ScrapedHistogram, type HistogramConfiguration, type MetricValueWithName } from "prom-client";

interface Series {
  labels: Labels;
  /** For each bucket alone, and last for what exceeds them all. */
  counts: Float64Array;
  sum: number;
}

/**
 * A histogram in a prom-client registry that does its own counting. That library looks the labels up at each observation,
 * which takes longer than most policies do.
 */
export function countingHistogram(settings: HistogramConfiguration<string>, bounds: readonly number[]): Histogram {
  const { name, help, labelNames = [], registers = [] } = settings;
  const all = new Map<string, Series>();
  // An empty one of the library's checks the names, and describes the metric.
  const empty = new ScrapedHistogram({ name, help, labelNames, registers: [] });
  const get = async (): ReturnType<typeof empty.get> => ({
    ...(await empty.get()),
    values: [...all.values()].flatMap(valuesOf),
  });
  function reset(): void {
    for (const one of all.values()) Object.assign(one, { counts: new Float64Array(bounds.length + 1), sum: 0 });
  }
  for (const registry of registers) registry.registerMetric({ name, get, reset } as unknown as typeof empty);
  if (labelNames.length === 0) series({});

  function valuesOf({ labels, counts, sum }: Series): MetricValueWithName<string>[] {
    let total = 0;
    const buckets = Array.from(counts, (count, i) => ({
      metricName: `${name}_bucket`,
      labels: { le: bounds[i] ?? "+Inf", ...labels },
      value: (total += count),
    }));
    return [
      ...buckets,
      { metricName: `${name}_sum`, labels, value: sum },
      { metricName: `${name}_count`, labels, value: total },
    ];
  }

  function series(labels: Labels): ReturnType<Histogram["series"]> {
    const unknown = Object.keys(labels).find((label) => !labelNames.includes(label));
    if (unknown !== undefined) throw new InputError(`the metric ${name} has no label "${unknown}"`);
    const key = JSON.stringify(labelNames.map((label) => labels[label]));
    const one = all.get(key) ?? { labels: { ...labels }, counts: new Float64Array(bounds.length + 1), sum: 0 };
    all.set(key, one);
    return {
      observe(value) {
        if (!Number.isFinite(value)) throw new TypeError(`the metric ${name} cannot take ${value}`);
        let bucket = 0;
        while (value > (bounds[bucket] ?? Infinity)) bucket++;
        one.counts[bucket] = (one.counts[bucket] ?? 0) + 1;
        one.sum += value;
      },
    };
  }
  return { observe: (value, labels = {}) => series(labels).observe(value), series };
}

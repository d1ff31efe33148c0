import type { Histogram as PlainHistogram, Labels } from "@pratique/core";
import { Histogram, type Registry } from "prom-client";

export interface MetricSettings {
  name: string;
  help: string;
  labelNames: readonly string[];
  registers: Registry[];
}

const BATCH_SIZE = 128;

/**
 * A prom-client histogram with no labels, which spares it making a key of them for each value. It is given the values
 * in batches: one by one, between requests, they cost three times as much.
 */
class Series {
  readonly #histogram: Histogram;
  readonly #values: number[] = [];
  #count = 0;

  constructor(
    private readonly labels: Labels,
    { name, help }: MetricSettings,
    buckets: readonly number[],
  ) {
    this.#histogram = new Histogram({ name, help, buckets: [...buckets], registers: [] });
  }

  observe(value: number): void {
    if (!Number.isFinite(value)) throw new TypeError(`a histogram cannot observe ${String(value)}`);
    this.#values[this.#count++] = value;
    if (this.#count === BATCH_SIZE) this.#flush();
  }

  /** Its buckets, sum and count, with its labels. */
  async read(): Promise<object[]> {
    this.#flush();
    const { values } = await this.#histogram.get();
    return values.map((value) => ({ ...value, labels: { ...value.labels, ...this.labels } }));
  }

  reset(): void {
    this.#count = 0;
    this.#histogram.zero({});
  }

  #flush(): void {
    const bound = this.#histogram.labels({});
    for (let i = 0; i < this.#count; i++) bound.observe(this.#values[i] ?? 0);
    this.#count = 0;
  }
}

/** Registers one metric that shows all its series. */
export function prometheusHistogram(settings: MetricSettings, buckets: readonly number[]): PlainHistogram {
  const { name, help, labelNames, registers } = settings;
  // It is there to refuse what prom-client would: a bad name, or an unknown label.
  const checker = new Histogram({ ...settings, registers: [] });
  const started = new Map<string, Series>();
  const series = (labels: Labels): Series => {
    checker.labels(labels);
    const key = JSON.stringify(labelNames.map((label) => labels[label]));
    let one = started.get(key);
    if (!one) started.set(key, (one = new Series({ ...labels }, settings, buckets)));
    return one;
  };
  if (labelNames.length === 0) series({});

  const description = { name, help, type: "histogram", aggregator: "sum" };
  const metric = {
    ...description,
    get: async () => ({
      ...description,
      values: (await Promise.all([...started.values()].map((one) => one.read()))).flat(),
    }),
    reset: () => started.forEach((one) => one.reset()),
  };
  for (const registry of registers) registry.registerMetric(metric as unknown as Histogram);
  return { observe: (value, labels = {}) => series(labels).observe(value), series };
}

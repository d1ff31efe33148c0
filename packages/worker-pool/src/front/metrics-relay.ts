import type { Gauge, Labels, Metrics } from "@pratique/core";
import type { ChannelToThread, SeriesDefinition } from "../protocol.js";
import type { SharedMemory } from "../shared-memory.js";

/** The gauges that threads track. Each shows the highest value of any thread, since all may track the same thing. */
export class TrackedGauges {
  readonly #series = new Map<string, { values: Map<object, number>; untrack(): void }>();

  /** `NaN` takes the thread's value away. */
  set(thread: object, key: string, gauge: Gauge, labels: Labels, value: number): void {
    let series = this.#series.get(key);
    if (Number.isNaN(value)) {
      if (series?.values.delete(thread) && series.values.size === 0 && this.#series.delete(key)) series.untrack();
      return;
    }
    if (!series) {
      const values = new Map<object, number>();
      this.#series.set(key, (series = { values, untrack: gauge.track(() => Math.max(...values.values()), labels) }));
    }
    series.values.set(thread, value);
  }
}

/** Enters one thread's figures in the front's metrics. */
export class MetricsRelay {
  readonly #series: ((value: number) => void)[] = [];
  readonly #tracked: number[] = [];

  constructor(
    channel: ChannelToThread,
    private readonly memory: SharedMemory,
    private readonly metrics: Metrics,
    private readonly gauges: TrackedGauges,
  ) {
    channel.handle({ defineSeries: (number, definition) => this.#define(number, definition) });
  }

  enter(samples: number): void {
    this.memory.readSamples(samples, this.#series);
  }

  close(): void {
    for (const number of this.#tracked) this.#series[number]?.(NaN);
  }

  #define(number: number, { type, metric, use }: SeriesDefinition): void {
    const { metrics } = this;
    const labels = Object.freeze(use?.labels ?? {});
    let enter: (value: number) => void;
    if (type === "counter") {
      const counter = metrics.counter(metric);
      enter = (value) => counter.add(value, labels);
    } else if (type === "summary") {
      const summary = metrics.summary(metric);
      enter = (value) => summary.observe(value, labels);
    } else if (type === "histogram") {
      const histogram = metrics.histogram({ ...metric, buckets: metric.buckets ?? [] });
      const series = use && histogram.series(labels);
      enter = (value) => series?.observe(value);
    } else if (use?.method === "track") {
      const [gauge, key] = [metrics.gauge(metric), JSON.stringify([metric.name, labels])];
      enter = (value) => this.gauges.set(this, key, gauge, labels, value);
      this.#tracked.push(number);
    } else {
      const gauge = metrics.gauge(metric);
      enter = (value) => gauge[use?.method === "set" ? "set" : "add"](value, labels);
    }
    if (use) this.#series[number] = enter;
  }
}

import { InputError, type Labels, type Metrics } from "@pratique/core";
import type { ChannelToFront, SeriesDefinition } from "../protocol.js";
import { SAMPLES_PER_REPORT, type SharedMemory } from "../shared-memory.js";

type Method = NonNullable<SeriesDefinition["use"]>["method"];
/** Gives the number of a series of one metric. */
type SeriesOf = (method: Method, labels?: Labels) => number;

const NO_LABELS: Labels = {};

/** Notes each figure for the front, which keeps the totals. So they outlast the thread, and a scrape never waits for it. */
export class ThreadMetrics implements Metrics {
  readonly #metrics = new Map<string, { shape: string; seriesOf: SeriesOf }>();
  readonly #tracked = new Map<number, () => number>();
  #unreported = 0;
  #lastSeries = 0;

  constructor(
    private readonly channel: ChannelToFront,
    private readonly memory: SharedMemory,
  ) {}

  readonly counter: Metrics["counter"] = (metric) => {
    const seriesOf = this.#declare("counter", metric);
    const ofFrozenLabels = new WeakMap<Labels, number>();
    return {
      add: (amount, labels = NO_LABELS) => {
        if (amount < 0) throw new RangeError(`the counter ${metric.name} cannot be decreased`);
        let series = ofFrozenLabels.get(labels);
        if (series === undefined) {
          series = seriesOf("add", labels);
          if (Object.isFrozen(labels)) ofFrozenLabels.set(labels, series);
        }
        this.#note(series, amount);
      },
    };
  };

  readonly gauge: Metrics["gauge"] = (metric) => {
    const seriesOf = this.#declare("gauge", metric);
    return {
      set: (value, labels) => this.#note(seriesOf("set", labels), value),
      add: (amount, labels) => this.#note(seriesOf("add", labels), amount),
      track: (read, labels) => {
        const series = seriesOf("track", labels);
        this.#tracked.set(series, read);
        return () => {
          if (this.#tracked.get(series) !== read) return;
          this.#tracked.delete(series);
          this.#note(series, NaN);
        };
      },
    };
  };

  readonly summary: Metrics["summary"] = (metric) => {
    const seriesOf = this.#declare("summary", metric);
    return { observe: (value, labels) => this.#note(seriesOf("observe", labels), value) };
  };

  readonly histogram: Metrics["histogram"] = (metric) => {
    const seriesOf = this.#declare("histogram", metric);
    return {
      observe: (value, labels) => this.#note(seriesOf("observe", labels), value),
      series: (labels) => {
        const series = seriesOf("observe", labels);
        return { observe: (value) => this.#note(series, value) };
      },
    };
  };

  readTracked(): void {
    for (const [series, read] of this.#tracked) this.#note(series, read());
  }

  /** How many there have been since it was last asked, for a report. */
  takeSamples(): number {
    const count = this.#unreported;
    this.#unreported = 0;
    this.memory.noteSamplesReported(count);
    return count;
  }

  #note(series: number, value: number): void {
    if (this.#unreported === 0) this.memory.awaitRoomForSamples();
    this.memory.writeSample(series, value);
    if (++this.#unreported === SAMPLES_PER_REPORT) this.channel.post("report", [], this.takeSamples(), false);
  }

  #declare(type: SeriesDefinition["type"], given: SeriesDefinition["metric"]): SeriesOf {
    const { name, help, labelNames = [], buckets } = given;
    const shape = `${type} with the labels [${labelNames.join(", ")}]`;
    const known = this.#metrics.get(name);
    if (known && known.shape !== shape) throw new InputError(`the metric ${name} is a ${known.shape} already`);
    if (known) return known.seriesOf;

    const metric = { name, help, labelNames, buckets };
    this.channel.post("defineSeries", 0, { type, metric });
    const numbers = new Map<string, number>();
    const seriesOf: SeriesOf = (method, labels = NO_LABELS) => {
      let key: string = method;
      for (const label in labels) key += `\0${label}\0${labels[label] ?? ""}`;
      let number = numbers.get(key);
      if (number !== undefined) return number;
      const unknown = Object.keys(labels).find((label) => !labelNames.includes(label));
      if (unknown !== undefined) throw new InputError(`the metric ${name} has no label "${unknown}"`);
      numbers.set(key, (number = ++this.#lastSeries));
      this.channel.post("defineSeries", number, { type, metric, use: { method, labels: { ...labels } } });
      return number;
    };
    this.#metrics.set(name, { shape, seriesOf });
    return seriesOf;
  }
}

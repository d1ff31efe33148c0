import type { Histogram, Labels } from "@pratique/core";
import type { Metric, Registry } from "prom-client";

interface Sample {
  metricName: string;
  labels: Record<string, string | number>;
  value: number;
}

export class Series {
  /** One for each bound, and a last one for what is above them all. */
  readonly counts: number[];
  sum = 0;

  constructor(
    readonly labels: Labels,
    private readonly bounds: readonly number[],
  ) {
    this.counts = [...bounds, 0].fill(0);
  }

  observe(value: number): void {
    let bucket = 0;
    while (bucket < this.bounds.length && value > (this.bounds[bucket] as number)) bucket++;
    (this.counts[bucket] as number)++;
    this.sum += value;
  }
}

/**
 * A histogram for a prom-client registry. Every policy is timed in every request, and prom-client's own checks and hashes
 * the labels each time, which costs more than most policies do.
 */
export class LightHistogram implements Histogram {
  readonly type = "histogram";
  readonly #byLabels = new Map<string, Series>();

  constructor(
    readonly name: string,
    readonly help: string,
    private readonly bounds: readonly number[],
    registry: Registry,
  ) {
    registry.registerMetric(this as unknown as Metric);
  }

  observe(value: number, labels: Labels = {}): void {
    this.series(labels).observe(value);
  }

  series(labels: Labels): Series {
    const key = JSON.stringify(Object.entries(labels).sort());
    const series = this.#byLabels.get(key) ?? new Series({ ...labels }, this.bounds);
    this.#byLabels.set(key, series);
    return series;
  }

  /** What a registry calls at each scrape. */
  get(): { name: string; help: string; type: string; values: Sample[] } {
    const { name, help, type } = this;
    const values = [...this.#byLabels.values()].flatMap(({ labels, counts, sum }): Sample[] => {
      let total = 0;
      return [
        ...counts.map((count, i) => ({
          metricName: `${name}_bucket`,
          labels: { le: this.bounds[i] ?? "+Inf", ...labels },
          value: (total += count),
        })),
        { metricName: `${name}_sum`, labels, value: sum },
        { metricName: `${name}_count`, labels, value: total },
      ];
    });
    return { name, help, type, values };
  }

  reset(): void {
    for (const series of this.#byLabels.values()) {
      series.counts.fill(0);
      series.sum = 0;
    }
  }
}

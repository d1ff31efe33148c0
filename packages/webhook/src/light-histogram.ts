import type { Distribution, Labels } from "@pratique/core";

interface Series {
  labels: Labels;
  /** One for each bound, and a last one for what is above them all. */
  counts: number[];
  sum: number;
}

interface Sample {
  metricName: string;
  labels: Record<string, string | number>;
  value: number;
}

/**
 * A histogram for a prom-client registry. Every policy is timed in every request, and prom-client's own checks and hashes
 * the labels each time, which costs more than most policies do. This one knows a labels object that it has seen.
 */
export class LightHistogram implements Distribution {
  readonly type = "histogram";
  readonly #byText = new Map<string, Series>();
  readonly #byIdentity = new WeakMap<Labels, Series>();

  constructor(
    readonly name: string,
    readonly help: string,
    private readonly bounds: readonly number[],
  ) {}

  observe(value: number, labels: Labels = {}): void {
    const series = this.#byIdentity.get(labels) ?? this.#seriesOf(labels);
    let bucket = 0;
    while (value > (this.bounds[bucket] ?? Infinity)) bucket++;
    series.counts[bucket] = (series.counts[bucket] ?? 0) + 1;
    series.sum += value;
  }

  /** What a registry calls at each scrape. */
  get(): { name: string; help: string; type: string; values: Sample[] } {
    const { name, help, type } = this;
    const values = [...this.#byText.values()].flatMap(({ labels, counts, sum }): Sample[] => {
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
    for (const series of this.#byText.values()) {
      series.counts.fill(0);
      series.sum = 0;
    }
  }

  #seriesOf(labels: Labels): Series {
    const text = JSON.stringify(Object.entries(labels).sort());
    const series = this.#byText.get(text) ?? { labels: { ...labels }, counts: [...this.bounds, 0].fill(0), sum: 0 };
    this.#byText.set(text, series);
    this.#byIdentity.set(labels, series);
    return series;
  }
}

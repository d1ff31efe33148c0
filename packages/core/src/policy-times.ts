import { performance } from "node:perf_hooks";
import type { Phase } from "./admission.js";
import { type Histogram, type Metrics, noMetrics } from "./metrics.js";
import type { Policy } from "./plugin.js";

const DURATIONS = {
  name: "policy_duration_seconds",
  help: "Time from calling a policy to its answer",
  labelNames: ["policy", "phase"],
  buckets: [0.0001, 0.001, 0.01, 0.1, 1, 10],
};

/** Times the policies of one phase. Where no one collects the figures, it reads no clock. */
export class PolicyTimes {
  readonly #durations: Histogram | undefined;
  /** Each is made at its policy's first call, so that one which matches nothing adds nothing to a scrape. */
  readonly #series = new Map<Policy, ReturnType<Histogram["series"]>>();

  constructor(
    private readonly phase: Phase,
    metrics: Metrics = noMetrics,
  ) {
    this.#durations = metrics === noMetrics ? undefined : metrics.histogram(DURATIONS);
  }

  now(): number {
    return this.#durations ? performance.now() : 0;
  }

  /** Gives the time at which it ended. The next policy can begin from that, since the clock costs as much as many do. */
  record(policy: Policy, began: number): number {
    if (!this.#durations) return 0;
    let series = this.#series.get(policy);
    if (!series)
      this.#series.set(policy, (series = this.#durations.series({ policy: policy.name, phase: this.phase })));
    const ended = performance.now();
    series.observe((ended - began) / 1000);
    return ended;
  }
}

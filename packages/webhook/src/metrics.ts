import type { Counter, Histogram, Labels, Metrics, Phase, PolicyFinding } from "@pratique/core";
import { clip } from "./finding-text.js";
import { REFUSAL_CODES, type RefusalReason } from "./refusal.js";

type Decision = "allowed" | "denied" | "refused";
type Series = { labels: Labels; durations: ReturnType<Histogram["series"]> };

/** Policies come and go while a server runs, so their names need a bound as well. */
const MAX_POLICY_LABELS = 1000;

/** Every label has a bounded set of values, and none comes from a request. */
export class AdmissionMetrics {
  readonly #series: Record<Phase, Record<Decision, Series>>;
  readonly #requests: Counter;
  readonly #findings: Counter;
  readonly #refusals: Counter;
  /** Made once for each policy and action. */
  readonly #findingLabels = new Map<string, Partial<Record<PolicyFinding["action"], Labels>>>();

  constructor(metrics: Metrics) {
    const labelNames = ["phase", "decision"];
    const durations = metrics.histogram({
      name: "admission_duration_seconds",
      help: "Time from a call's headers to its answer.",
      labelNames,
      buckets: [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10],
    });
    this.#requests = metrics.counter({
      name: "admission_requests_total",
      help: "Admission calls answered.",
      labelNames,
    });
    this.#findings = metrics.counter({
      name: "admission_findings_total",
      help: "Denials, warnings and audit findings.",
      labelNames: ["policy", "action"],
    });
    this.#refusals = metrics.counter({
      name: "admission_refusals_total",
      help: "Calls that got no verdict from the policies.",
      labelNames: ["reason"],
    });

    // A series that starts at zero lets an alert see its first increase.
    const start = (labels: Labels): Series => {
      this.#requests.add(0, Object.freeze(labels));
      return { labels, durations: durations.series(labels) };
    };
    const seriesOf = (phase: Phase): Record<Decision, Series> => ({
      allowed: start({ phase, decision: "allowed" }),
      denied: start({ phase, decision: "denied" }),
      refused: start({ phase, decision: "refused" }),
    });
    this.#series = { mutate: seriesOf("mutate"), validate: seriesOf("validate") };
    for (const reason of [...Object.keys(REFUSAL_CODES), "unauthorized", "unverified"])
      this.#refusals.add(0, { reason });
  }

  countRequest(phase: Phase, decision: Decision, elapsedMs: number): void {
    const { labels, durations } = this.#series[phase][decision];
    durations.observe(elapsedMs / 1000);
    this.#requests.add(1, labels);
  }

  countFinding({ policy, action }: PolicyFinding): void {
    const known = this.#findingLabels;
    const name = known.size < MAX_POLICY_LABELS || known.has(policy) ? policy : "(other)";
    let labels = known.get(name);
    if (!labels) known.set(name, (labels = {}));
    this.#findings.add(1, (labels[action] ??= Object.freeze({ policy: clip(name, 512), action })));
  }

  countRefusal(reason: RefusalReason | "unauthorized" | "unverified"): void {
    this.#refusals.add(1, { reason });
  }
}

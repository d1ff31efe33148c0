import type { PolicyFinding } from "@pratique/core";
import { Counter, Gauge, Histogram, type Registry } from "prom-client";
import type { ByteBudget } from "./byte-budget.js";
import { clip } from "./finding-text.js";
import { REFUSAL_CODES, type RefusalReason } from "./refusal.js";
import type { Phase } from "./route.js";

const DECISIONS = ["allowed", "denied", "refused"] as const;
export type Decision = (typeof DECISIONS)[number];

/** Policies come and go while a server runs, so their names need a bound as well. */
const MAX_POLICY_LABELS = 1000;

/** Every label has a bounded set of values, and none comes from a request. */
export class AdmissionMetrics {
  readonly #duration: Histogram<"phase" | "decision">;
  readonly #findings: Counter<"policy" | "action">;
  readonly #refusals: Counter<"reason">;
  readonly #policies = new Set<string>();

  constructor(registry: Registry, budget: ByteBudget) {
    const registers = [registry];
    const duration = new Histogram({
      name: "pratique_admission_duration_seconds",
      help: "Time from a call's headers to its answer.",
      labelNames: ["phase", "decision"],
      buckets: [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10],
      registers,
    });
    this.#duration = duration;
    new Counter({
      name: "pratique_admission_requests_total",
      help: "Admission calls answered.",
      labelNames: ["phase", "decision"],
      registers,
      // The histogram has counted them already.
      async collect() {
        const { values } = await duration.get();
        this.reset();
        for (const { metricName, labels, value } of values) if (metricName?.endsWith("_count")) this.inc(labels, value);
      },
    });
    this.#findings = new Counter({
      name: "pratique_admission_findings_total",
      help: "Denials, warnings and audit findings.",
      labelNames: ["policy", "action"],
      registers,
    });
    this.#refusals = new Counter({
      name: "pratique_admission_refusals_total",
      help: "Calls that got no verdict from the policies.",
      labelNames: ["reason"],
      registers,
    });
    new Gauge({
      name: "pratique_admission_held_bytes",
      help: "Bytes of the request bodies in hand.",
      registers,
      collect() {
        this.set(budget.held);
      },
    });
    // A series that starts at zero lets an alert see its first increase.
    for (const reason of [...Object.keys(REFUSAL_CODES), "unauthorized"]) this.#refusals.inc({ reason }, 0);
    for (const phase of ["mutate", "validate"]) {
      for (const decision of DECISIONS) duration.zero({ phase, decision });
    }
  }

  countRequest(phase: Phase, decision: Decision, elapsedMs: number): void {
    this.#duration.observe({ phase, decision }, elapsedMs / 1000);
  }

  countFinding({ policy, action }: PolicyFinding): void {
    if (this.#policies.size < MAX_POLICY_LABELS) this.#policies.add(policy);
    this.#findings.inc({ policy: this.#policies.has(policy) ? clip(policy, 512) : "(other)", action });
  }

  countRefusal(reason: RefusalReason | "unauthorized"): void {
    this.#refusals.inc({ reason });
  }
}

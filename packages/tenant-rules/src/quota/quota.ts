import {
  addTo,
  amountIn,
  type Amounts,
  type k8s,
  type KubeObject,
  type MemoryCluster,
  ResourceBudget,
} from "@pratique/core";
import type { SelectorTest } from "@pratique/matcher";
import type { Report } from "../report.js";
import type { QuotaSpec } from "../schema/quota.js";
import { RunningTotal } from "./running-total.js";
import { UsageCounter, type UsageCounterOptions } from "./usage-counter.js";

/** One budget of a Tenant. */
export class Quota extends ResourceBudget {
  readonly name: string;
  readonly #measured = new WeakMap<KubeObject, Amounts>();
  readonly #totals = new Map<string, RunningTotal>();
  readonly #counters = new WeakMap<MemoryCluster, Map<string, UsageCounter>>();

  constructor(
    spec: QuotaSpec,
    /** Its path in the Tenant. */
    readonly path: string,
    readonly selects: SelectorTest,
  ) {
    super(spec);
    this.name = spec.name;
  }

  /** What messages call it. */
  get title(): string {
    return `the quota ${this.name}`;
  }

  /** For the objects of a cache, which never change and are summed again and again. */
  storedUsageOf(resource: string, object: KubeObject, now: number): Amounts {
    if (object.metadata?.deletionTimestamp) return this.usageOf(resource, object, now);
    let usage = this.#measured.get(object);
    if (!usage) this.#measured.set(object, (usage = this.usageOf(resource, object, now)));
    return usage;
  }

  /** What all the objects of one resource in one namespace use. */
  usageIn(namespace: string, resource: string, objects: readonly KubeObject[], now: number): Amounts {
    const key = `${namespace}/${resource}`;
    const total = this.#totals.get(key) ?? new RunningTotal();
    this.#totals.set(key, total);
    // What a terminating object uses depends on the time.
    const [lasting, terminating]: [KubeObject[], KubeObject[]] = [[], []];
    for (const object of objects) (object.metadata?.deletionTimestamp ? terminating : lasting).push(object);
    const used = new Map(total.of(lasting, (object) => this.storedUsageOf(resource, object, now)));
    for (const object of terminating) addTo(used, this.usageOf(resource, object, now));
    return used;
  }

  /** What all the objects of one resource use, in a cluster that tells what has changed. */
  counterOf(resource: string, options: Omit<UsageCounterOptions, "usageOf">): UsageCounter {
    const counters = this.#counters.get(options.cluster) ?? new Map<string, UsageCounter>();
    const counter =
      counters.get(resource) ??
      new UsageCounter({ ...options, usageOf: (object, now) => this.usageOf(resource, object, now) });
    this.#counters.set(options.cluster, counters.set(resource, counter));
    return counter;
  }

  requireAmounts(pod: k8s.Pod, report: Report): void {
    for (const { name, field } of this.missingAmounts(pod)) {
      report.deny(field, `an amount for "${name}" is required`, this.path, `the quota ${this.name} limits it`);
    }
  }

  /** Denies each name whose increase does not fit beside what is taken. Returns whether all fit. */
  admit(increase: Amounts, taken: Amounts, report: Report): boolean {
    let fits = true;
    for (const [name, more] of increase) {
      const [used, hard] = [amountIn(taken, name), amountIn(this.hard, name)];
      if (used.add(more).compare(hard) <= 0) continue;
      const left = hard.compare(used) > 0 ? `at most ${String(hard.subtract(used))} more` : "no more";
      const what = `${String(more)} more of "${name}" would exceed the quota ${this.name}, and is denied`;
      report.deny(undefined, what, this.path, `${String(used)} of ${String(hard)} is taken, so ${left} is allowed`);
      fits = false;
    }
    return fits;
  }
}

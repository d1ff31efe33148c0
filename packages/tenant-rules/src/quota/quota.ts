import { getOwn, type k8s, type KubeObject, type MemoryCluster, type Quantity } from "@pratique/core";
import type { SelectorTest } from "@pratique/matcher";
import { isPodLevelResource, type Side, SIDES } from "../pods.js";
import type { Report } from "../report.js";
import type { QuotaSpec, ScopeRequirement } from "../schema/quota.js";
import { addTo, amountIn, type Amounts, NOTHING, parseAmounts } from "./amounts.js";
import { RunningTotal } from "./running-total.js";
import { isInScope } from "./scopes.js";
import { Tally, type TallyOptions } from "./tally.js";
import { computeResourceOf, type Meter, meterFor } from "./usage.js";

/** One budget of a Tenant. */
export class Quota {
  readonly name: string;
  readonly hard: Amounts;
  readonly scopes: readonly ScopeRequirement[];
  /** The names in `hard`, by the resource whose objects count toward them. */
  readonly meters = new Map<string, Map<string, Meter>>();
  readonly #demands: { name: string; side: Side; resource: string }[] = [];
  readonly #measured = new WeakMap<KubeObject, Amounts>();
  readonly #totals = new Map<string, RunningTotal>();
  readonly #tallies = new WeakMap<MemoryCluster, Map<string, Tally>>();

  constructor(
    spec: QuotaSpec,
    /** Its path in the Tenant. */
    readonly path: string,
    readonly selects: SelectorTest,
  ) {
    this.name = spec.name;
    this.hard = parseAmounts(spec.hard);
    this.scopes = [
      ...(spec.scopes ?? []).map((scopeName) => ({ scopeName, operator: "Exists" as const })),
      ...(spec.scopeSelector?.matchExpressions ?? []),
    ];
    for (const name of this.hard.keys()) {
      const meter = meterFor(name);
      if (meter)
        this.meters.set(meter.resource, (this.meters.get(meter.resource) ?? new Map<string, Meter>()).set(name, meter));
      const compute = computeResourceOf(name);
      if (compute?.resource === "cpu" || compute?.resource === "memory") this.#demands.push({ name, ...compute });
    }
  }

  /** What one object uses of this budget. */
  usageOf(resource: string, object: KubeObject | null | undefined, now: number): Amounts {
    const meters = this.meters.get(resource);
    if (!object || !meters || !this.#covers(resource, object)) return NOTHING;
    const usage = new Map<string, Quantity>();
    for (const [name, { measure }] of meters) {
      const amount = measure(object, now);
      if (amount?.sign === 1) usage.set(name, amount);
    }
    return usage;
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
  tallyOf(resource: string, options: Omit<TallyOptions, "usageOf">): Tally {
    const tallies = this.#tallies.get(options.cluster) ?? new Map<string, Tally>();
    const tally =
      tallies.get(resource) ?? new Tally({ ...options, usageOf: (object, now) => this.usageOf(resource, object, now) });
    this.#tallies.set(options.cluster, tallies.set(resource, tally));
    return tally;
  }

  /** A new Pod that leaves out its cpu or memory would use them for free. */
  demandAmounts(pod: k8s.Pod, report: Report): void {
    const { spec } = pod;
    if (this.#demands.length === 0 || !this.#covers("pods", pod)) return;
    if (SIDES.some((side) => Object.keys(spec?.resources?.[side] ?? {}).some(isPodLevelResource))) return;
    for (const list of ["containers", "initContainers"] as const) {
      spec?.[list]?.forEach(({ resources }, i) => {
        for (const { name, side, resource } of this.#demands) {
          if (getOwn(resources?.[side], resource) != null) continue;
          const field = `spec.${list}[${i}].resources.${side}[${resource}]`;
          report.deny(field, `an amount for "${name}" is required`, this.path, `the quota ${this.name} limits it`);
        }
      });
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

  #covers(resource: string, object: KubeObject): boolean {
    return this.scopes.every((requirement) => isInScope(requirement, resource, object));
  }
}

import type { k8s } from "../built-in-kinds.generated.js";
import { getOwn } from "../json.js";
import type { KubeObject } from "../objects.js";
import { type Side, SIDES } from "../pod-resources.js";
import { isPodLevelResource } from "../pods.js";
import type { Quantity } from "../quantity.js";
import { type Amounts, NO_AMOUNTS, parseAmounts } from "./amounts.js";
import { isInScope } from "./scopes.js";
import { computeResourceOf, type Meter, meterFor } from "./usage.js";

export interface BudgetSpec extends Omit<k8s.ResourceQuotaSpec, "hard"> {
  hard?: Readonly<Record<string, string | number | bigint>>;
}

/** An amount that a container must state, because `name` in `hard` limits it. */
export interface MissingAmount {
  name: string;
  container: string;
  field: string;
}

/** What objects use of a ResourceQuota's `hard`. A Tenant's quotas count in the same way. */
export class ResourceBudget {
  readonly hard: Amounts;
  readonly scopes: readonly k8s.ScopedResourceSelectorRequirement[];
  /** The names in `hard`, by the resource whose objects count toward them. */
  readonly meters = new Map<string, Map<string, Meter>>();
  readonly #required: { name: string; side: Side; resource: string }[] = [];

  constructor(spec: BudgetSpec) {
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
      if (compute?.resource === "cpu" || compute?.resource === "memory") this.#required.push({ name, ...compute });
    }
  }

  /** What one object uses of this budget. */
  usageOf(resource: string, object: KubeObject | null | undefined, now: number): Amounts {
    const meters = this.meters.get(resource);
    if (!object || !meters || !this.#covers(resource, object)) return NO_AMOUNTS;
    const usage = new Map<string, Quantity>();
    for (const [name, { measure }] of meters) {
      const amount = measure(object, now);
      if (amount?.sign === 1) usage.set(name, amount);
    }
    return usage;
  }

  /** A new Pod that leaves out its cpu or memory would use them for free. */
  missingAmounts(pod: k8s.Pod): MissingAmount[] {
    const { spec } = pod;
    if (this.#required.length === 0 || !this.#covers("pods", pod)) return [];
    if (SIDES.some((side) => Object.keys(spec?.resources?.[side] ?? {}).some(isPodLevelResource))) return [];
    return (["containers", "initContainers"] as const).flatMap((list) =>
      (spec?.[list] ?? []).flatMap(({ name: container, resources }, i) =>
        this.#required
          .filter(({ side, resource }) => getOwn(resources?.[side], resource) == null)
          .map(({ name, side, resource }) => ({
            name,
            container,
            field: `spec.${list}[${i}].resources.${side}[${resource}]`,
          })),
      ),
    );
  }

  #covers(resource: string, object: KubeObject): boolean {
    return this.scopes.every((requirement) => isInScope(requirement, resource, object));
  }
}

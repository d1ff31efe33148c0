import {
  addTo,
  type AdmissionRequest,
  amountIn,
  type Amounts,
  increaseOf,
  type k8s,
  parseAmounts,
  qualifiedResource,
  type Quantity,
  ResourceBudget,
  subtractFrom,
} from "@pratique/core";
import type { Deny } from "../findings.js";
import type { ClusterReader } from "./cluster-reader.js";

/** With no time at which a Pod's grace period could end, a terminating Pod still counts. The verdict then needs no clock. */
const NOW = 0;

interface Charge {
  name: string;
  budget: ResourceBudget;
  /** Kept up as requests are admitted. */
  used: Map<string, Quantity>;
  before: Amounts;
  after: Amounts;
}

/** The ResourceQuota plugin. Usage starts from a quota's `status.used`, or else from the objects that exist. */
export class QuotaAdmission {
  readonly #budgets = new WeakMap<k8s.ResourceQuota, ResourceBudget>();
  /** By namespace and quota. A name is there once it has been counted. */
  readonly #used = new Map<string, Map<string, Quantity>>();

  /** `cluster` has the objects that count. */
  constructor(private readonly cluster: ClusterReader) {}

  /** With `replacesAnother`, the request need not fit beside what is used, since it frees as much. */
  async check(
    request: AdmissionRequest,
    quotas: readonly k8s.ResourceQuota[],
    deny: Deny,
    replacesAnother = false,
  ): Promise<void> {
    const isNewPod = request.operation === "CREATE" && qualifiedResource(request.resource) === "pods";
    for (const { name: quota, budget, used, before, after } of await this.#chargesOf(request, quotas)) {
      const missing = isNewPod ? budget.missingAmounts(request.object ?? {}) : [];
      for (const { name, container, field } of missing) {
        deny(`failed quota: ${quota}: must specify ${name} for: ${container}`, field);
      }
      const increase = increaseOf(before, after);
      const totalOf = (name: string): Quantity =>
        replacesAnother ? amountIn(increase, name) : amountIn(used, name).add(amountIn(increase, name));
      const exceeded = [...increase.keys()].filter((name) => totalOf(name).compare(amountIn(budget.hard, name)) > 0);
      if (missing.length > 0 || exceeded.length === 0) continue;
      const show = (amounts: Amounts): string =>
        exceeded
          .sort()
          .map((name) => `${name}=${String(amountIn(amounts, name))}`)
          .join(",");
      deny(
        `exceeded quota: ${quota}, requested: ${show(increase)}, used: ${show(used)}, limited: ${show(budget.hard)}`,
      );
    }
  }

  /** Call it before the object is stored. */
  async commit(request: AdmissionRequest, quotas: readonly k8s.ResourceQuota[]): Promise<void> {
    for (const { used, before, after } of await this.#chargesOf(request, quotas)) {
      subtractFrom(used, before);
      addTo(used, after);
    }
  }

  async #chargesOf(request: AdmissionRequest, quotas: readonly k8s.ResourceQuota[]): Promise<Charge[]> {
    const resource = qualifiedResource(request.resource);
    const charges: Charge[] = [];
    for (const quota of quotas) {
      const budget = this.#budgets.get(quota) ?? new ResourceBudget(quota.spec ?? {});
      this.#budgets.set(quota, budget);
      if (!budget.meters.has(resource)) continue;
      charges.push({
        name: quota.metadata?.name ?? "",
        budget,
        used: await this.#usedOf(quota, budget, request),
        before: budget.usageOf(resource, request.oldObject, NOW),
        after: budget.usageOf(resource, request.object, NOW),
      });
    }
    return charges;
  }

  async #usedOf(
    { metadata, status }: k8s.ResourceQuota,
    budget: ResourceBudget,
    request: AdmissionRequest,
  ): Promise<Map<string, Quantity>> {
    const key = `${request.namespace ?? ""}/${metadata?.name ?? ""}`;
    const used = this.#used.get(key) ?? new Map<string, Quantity>();
    this.#used.set(key, used);

    const resource = qualifiedResource(request.resource);
    const uncounted = [...(budget.meters.get(resource)?.keys() ?? [])].filter((name) => !used.has(name));
    if (uncounted.length === 0) return used;
    const recorded = parseAmounts(status?.used);
    const counted = new Map<string, Quantity>();
    if (uncounted.some((name) => !recorded.has(name))) {
      for (const object of await this.cluster.listOf(request.kind, request.namespace)) {
        addTo(counted, budget.usageOf(resource, object, NOW));
      }
    }
    for (const name of uncounted) used.set(name, recorded.get(name) ?? amountIn(counted, name));
    return used;
  }
}

import { type Finding, type GroupVersionKind, jsonEqual, type k8s, type Validator } from "@pratique/core";
import { compileSelector } from "@pratique/matcher";
import { type Rule, writesOf } from "../rule.js";

const BUDGETS = writesOf("policy", "poddisruptionbudgets");

export const SCALED_KINDS: GroupVersionKind[] = [
  { group: "apps", version: "v1", kind: "Deployment" },
  { group: "apps", version: "v1", kind: "StatefulSet" },
];

/** Storage and database operators close a budget of their own for a while, and open it when a drain is safe. */
function isOperated({ metadata }: k8s.PodDisruptionBudget): boolean {
  return Boolean(metadata?.ownerReferences?.length);
}

export const drainableBudgets: Rule<k8s.PodDisruptionBudget> = {
  name: "drainable-budgets",
  action: "deny",
  severity: "medium",
  reason: "A budget that never allows an eviction blocks node drains, and with them upgrades.",
  match: BUDGETS,
  check(budget) {
    if (isOperated(budget)) return [];
    const { maxUnavailable, minAvailable } = budget.spec ?? {};
    if (maxUnavailable === 0 || maxUnavailable === "0%") {
      return [
        { field: "spec.maxUnavailable", message: "the budget allows no eviction; set maxUnavailable to 1 or more" },
      ];
    }
    return minAvailable === "100%"
      ? [
          {
            field: "spec.minAvailable",
            message: "the budget allows no eviction; replace minAvailable by maxUnavailable: 1",
          },
        ]
      : [];
  },
};

/** A validator that reads the cluster. It only warns, since the workload may be about to grow. */
export const budgetHeadroom: Validator = {
  id: "recommended/budget-headroom",
  name: "recommended/budget-headroom",
  severity: "medium",
  category: "Availability",
  description: "A budget that needs every replica of its workloads blocks node drains until they are scaled up.",
  mode: "warn",
  match: BUDGETS,
  onError: "ignore",
  readsOnly: true,
  async validate({ object, oldObject, namespace }, { cluster }): Promise<Finding[]> {
    const budget = object as k8s.PodDisruptionBudget;
    const { minAvailable, selector } = budget.spec ?? {};
    if (minAvailable == null || minAvailable === "100%" || !selector) return [];
    if (isOperated(budget) || jsonEqual(budget.spec, oldObject?.spec)) return [];

    const selects = compileSelector(selector as Parameters<typeof compileSelector>[0]);
    const lists = await Promise.all(SCALED_KINDS.map(async (kind) => cluster.list(kind, namespace)));
    const replicas = (lists.flat() as k8s.Deployment[])
      .filter(({ spec }) => selects(spec?.template.metadata?.labels))
      .reduce((sum, { spec }) => sum + (spec?.replicas ?? 1), 0);
    // Kubernetes rounds a percentage up.
    const needed =
      typeof minAvailable === "string" ? Math.ceil((parseInt(minAvailable) * replicas) / 100) : minAvailable;
    if (replicas === 0 || needed < replicas) return [];
    const message = `the budget needs ${needed} of ${replicas} replicas, so it allows no eviction; add a replica, or replace minAvailable by maxUnavailable: 1`;
    return [{ action: "warn", field: "spec.minAvailable", message }];
  },
};

import {
  amountOf,
  getOwn,
  isPodLevelResource,
  type k8s,
  peakAmountOf,
  Quantity,
  setOwn,
  type Side,
  SIDES,
} from "@pratique/core";
import { containersOf } from "../pods.js";
import type { Report } from "../report.js";
import type { Action } from "../schema/tenant.js";
import type { ResourcePolicy, Target, Workloads } from "../schema/workloads.js";
import { rulesOf } from "./clauses.js";

type Resources = k8s.ResourceRequirements;

/** One rule's policy for one side of one resource. */
export interface Constraint {
  rule: string;
  action: Action;
  targets: readonly Target[];
  side: Side;
  name: string;
  policy: ResourcePolicy["policy"];
  /** Zero for a policy that takes none. */
  value: Quantity;
  valueText: string;
}

/** All the rules' policies for one side of one resource in one place. */
interface Slot {
  side: Side;
  name: string;
  /** The one that mutates. */
  last: Constraint;
  /** Those that validate: the ones after the last Preserve or Default. */
  constraints: Constraint[];
}

export interface ResourcePlan {
  containers: Slot[];
  initContainers: Slot[];
  /** For a Pod that has `spec.resources`, and for one that has not. */
  statedPodLevel: Slot[];
  unstatedPodLevel: Slot[];
}

export function compileResources(
  { resources, targets = [] }: Workloads = {},
  rule: string,
  action: Action,
): Constraint[] {
  return SIDES.flatMap((side) =>
    Object.entries<ResourcePolicy>(resources?.[side] ?? {}).map(([name, { policy, value: given = 0 }]) => {
      const value = Quantity.parse(given);
      return {
        rule,
        action,
        targets,
        side,
        name,
        policy,
        value,
        valueText: policy === "Ratio" ? String(given) : String(value),
      };
    }),
  );
}

export function planResources(constraints: readonly Constraint[]): ResourcePlan {
  const at = (target: Target): Constraint[] =>
    constraints.filter(({ targets }) => targets.length === 0 || targets.includes(target));
  const podLevel = at("pod").filter(({ name }) => isPodLevelResource(name));
  return {
    containers: slotsOf(at("pod/containers")),
    initContainers: slotsOf(at("pod/initcontainers")),
    statedPodLevel: slotsOf(podLevel),
    unstatedPodLevel: slotsOf(podLevel.filter(({ targets }) => targets.length > 0)),
  };
}

/** Requests come first, since limits are worked out from them. */
function slotsOf(constraints: readonly Constraint[]): Slot[] {
  return SIDES.flatMap((side) => {
    const slots = new Map<string, Slot>();
    for (const last of constraints.filter((constraint) => constraint.side === side)) {
      const { name, policy } = last;
      const cancels = policy === "Preserve" || policy === "Default";
      slots.set(name, {
        side,
        name,
        last,
        constraints: cancels ? [] : [...(slots.get(name)?.constraints ?? []), last],
      });
    }
    return [...slots.values()];
  });
}

export function mutateResources(plan: ResourcePlan, { spec }: k8s.Pod): void {
  if (!spec) return;
  let changed = mutatePlace(spec.resources ? plan.statedPodLevel : plan.unstatedPodLevel, spec);
  for (const container of containersOf(spec)) changed = mutatePlace(plan.containers, container) || changed;
  for (const container of spec.initContainers ?? []) changed = mutatePlace(plan.initContainers, container) || changed;
  if (changed && spec.resources) backfillPodRequests(spec);
}

function mutatePlace(slots: readonly Slot[], place: { resources?: Resources }): boolean {
  let changed = false;
  for (const { side, name, last } of slots) {
    const amounts = place.resources?.[side];
    if (last.policy !== "Remove") {
      const amount = amountToWrite(last, place.resources);
      if (amount === undefined) continue;
      setOwn(((place.resources ??= {})[side] ??= {}), name, amount);
      changed = true;
    } else if (amounts && Object.hasOwn(amounts, name)) {
      delete amounts[name];
      if (Object.keys(amounts).length === 0) delete place.resources?.[side];
      changed = true;
    }
  }
  return changed;
}

function amountToWrite(constraint: Constraint, resources: Resources | undefined): string | undefined {
  const { policy, side, name } = constraint;
  const isAbsent = getOwn(resources?.[side], name) == null;
  if (policy === "Default") return isAbsent ? constraint.valueText : undefined;
  if (policy === "Ratio") return isAbsent ? ceilingOf(constraint, resources)?.toString() : undefined;
  if (policy !== "MatchRequest" || complies(constraint, resources)) return undefined;
  return amountOf(resources, "requests", name)?.toString();
}

/** The API server filled these in before mutation, and will not do so again. */
function backfillPodRequests(spec: k8s.PodSpec): void {
  const containers = [...containersOf(spec), ...(spec.initContainers ?? [])];
  for (const name of new Set(containers.flatMap(({ resources }) => Object.keys(resources?.requests ?? {})))) {
    if (!isPodLevelResource(name) || getOwn(spec.resources?.requests, name) != null) continue;
    const peak = peakAmountOf(spec, "requests", name);
    if (peak) ((spec.resources ??= {}).requests ??= {})[name] = peak.toString();
  }
}

/** Undefined without a request above zero. */
function ceilingOf({ name, value }: Constraint, resources: Resources | undefined): Quantity | undefined {
  const request = amountOf(resources, "requests", name);
  return request?.sign === 1 ? request.multiplyDown(value, name === "cpu" ? 3 : 0) : undefined;
}

function complies(constraint: Constraint, resources: Resources | undefined): boolean {
  const { policy, side, name } = constraint;
  const given = getOwn(resources?.[side], name);
  if (policy === "Remove") return given == null;
  if (policy === "MatchRequest" && given === getOwn(resources?.requests, name)) return true;
  const bound = policy === "Ratio" ? ceilingOf(constraint, resources) : amountOf(resources, "requests", name);
  if (given == null || !bound) return false;
  const order = Quantity.parse(given).compare(bound);
  return policy === "Ratio" ? order <= 0 : order === 0;
}

export function validateResources(plan: ResourcePlan, { spec }: k8s.Pod, report: Report): void {
  const podLevel = spec?.resources;
  for (const slot of podLevel ? plan.statedPodLevel : plan.unstatedPodLevel)
    judgeSlot(slot, podLevel, report, () => "spec");
  for (const list of ["containers", "initContainers"] as const) {
    spec?.[list]?.forEach(({ resources }, i) => {
      for (const slot of plan[list]) judgeSlot(slot, resources, report, () => `spec.${list}[${i}]`);
    });
  }
}

function judgeSlot(slot: Slot, resources: Resources | undefined, report: Report, place: () => string): void {
  let decisive: Constraint | undefined;
  let isClosed = false;
  for (const constraint of slot.constraints) {
    const { action, rule } = constraint;
    isClosed ||= action === "allow";
    if (complies(constraint, resources) !== (action === "allow")) continue;
    if (action !== "audit") decisive = constraint;
    else
      report.audit(
        fieldOf(slot, place()),
        `${found(slot, resources)} is outside ${delta(constraint, resources)}`,
        rule,
      );
  }
  if (decisive ? decisive.action === "allow" : !isClosed) return;
  const unmet = decisive ? [decisive] : slot.constraints.filter(({ action }) => action === "allow");
  const allowed = unmet.map((constraint) => delta(constraint, resources)).join(", or ");
  report.deny(
    fieldOf(slot, place()),
    `${found(slot, resources)} is not allowed`,
    rulesOf(unmet),
    `allowed: ${allowed}`,
  );
}

function fieldOf({ side, name }: Slot, place: string): string {
  return `${place}.resources.${side}[${name}]`;
}

function found({ side, name }: Slot, resources: Resources | undefined): string {
  const given = getOwn(resources?.[side], name);
  const noun = `${name} ${side === "limits" ? "limit" : "request"}`;
  return given == null ? `having no ${noun}` : `the ${noun} "${given}"`;
}

function delta(constraint: Constraint, resources: Resources | undefined): string {
  const { policy, name, valueText } = constraint;
  const request = getOwn(resources?.requests, name);
  if (policy === "Remove") return "leaving it out (Remove)";
  if (policy === "MatchRequest") {
    return request == null
      ? "no limit without a request (MatchRequest)"
      : `exactly the request, ${request} (MatchRequest)`;
  }
  const ceiling = ceilingOf(constraint, resources);
  const most = ceiling ? `a limit of at most ${String(ceiling)}` : "a request above zero, and a limit";
  return `${most} (Ratio: ${valueText} times the request)`;
}

import type { LabelSelector, LabelSelectorRequirement } from "@pratique/core";
import { requirementsOf } from "./selector.js";

/** What a selector allows for one key: only `values`, or if `isOpen` any value but those. */
interface Bound {
  mayBeAbsent: boolean;
  isOpen: boolean;
  values: readonly string[];
}

/** A label selector in a form that can be widened. A key that is left out may be anything. */
export type LabelBounds = ReadonlyMap<string, Bound>;

/** What all the selectors select. A malformed one is left out: its policy must get the request, to report the fault. */
export function boundsOf(...selectors: (LabelSelector | undefined)[]): LabelBounds {
  const bounds = new Map<string, Bound>();
  for (const { key, operator, values = [] } of selectors.flatMap(wellFormedRequirements)) {
    const bound = {
      mayBeAbsent: operator === "NotIn" || operator === "DoesNotExist",
      isOpen: operator === "NotIn" || operator === "Exists",
      values,
    };
    bounds.set(
      key,
      combine(bounds.get(key) ?? bound, bound, (a, b) => a && b),
    );
  }
  return bounds;
}

/** The narrowest bounds that hold wherever either does. */
export function widen(left: LabelBounds, right: LabelBounds): LabelBounds {
  const bounds = new Map<string, Bound>();
  for (const [key, bound] of left) {
    const other = right.get(key);
    if (!other) continue;
    bounds.set(
      key,
      combine(bound, other, (a, b) => a || b),
    );
  }
  return bounds;
}

/** Equal bounds give equal selectors. What a selector cannot say is left out, which only widens it. */
export function selectorOf(bounds: LabelBounds): LabelSelector {
  const matchExpressions = [...bounds.keys()].sort().flatMap((key): LabelSelectorRequirement[] => {
    const { mayBeAbsent, isOpen, values } = bounds.get(key) as Bound;
    if (!isOpen && mayBeAbsent) return values.length === 0 ? [{ key, operator: "DoesNotExist" }] : [];
    const listed: LabelSelectorRequirement[] =
      values.length > 0 ? [{ key, operator: isOpen ? "NotIn" : "In", values }] : [];
    return isOpen && !mayBeAbsent ? [{ key, operator: "Exists" }, ...listed] : listed;
  });
  return matchExpressions.length > 0 ? { matchExpressions } : {};
}

function combine(left: Bound, right: Bound, both: (a: boolean, b: boolean) => boolean): Bound {
  const [inLeft, inRight] = [new Set(left.values), new Set(right.values)];
  const isOpen = both(left.isOpen, right.isOpen);
  const isAllowed = (value: string): boolean =>
    both(inLeft.has(value) !== left.isOpen, inRight.has(value) !== right.isOpen);
  return {
    mayBeAbsent: both(left.mayBeAbsent, right.mayBeAbsent),
    isOpen,
    values: [...new Set([...inLeft, ...inRight])].filter((value) => isAllowed(value) !== isOpen).sort(),
  };
}

function wellFormedRequirements(selector: LabelSelector | undefined): LabelSelectorRequirement[] {
  try {
    return requirementsOf(selector);
  } catch {
    return [];
  }
}

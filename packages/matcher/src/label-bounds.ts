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

const both = (a: boolean, b: boolean): boolean => a && b;
const either = (a: boolean, b: boolean): boolean => a || b;

/** What all the selectors select. A malformed one is left out: its policy must get the request, to report the fault. */
export function boundsOf(...selectors: (LabelSelector | undefined)[]): LabelBounds {
  const bounds = new Map<string, Bound>();
  for (const { key, operator, values = [] } of selectors.flatMap(wellFormedRequirements)) {
    const bound = {
      mayBeAbsent: operator === "NotIn" || operator === "DoesNotExist",
      isOpen: operator === "NotIn" || operator === "Exists",
      values,
    };
    bounds.set(key, combine(bounds.get(key) ?? bound, bound, both));
  }
  return bounds;
}

/** The narrowest bounds that hold wherever one of these does. They are joined by halves, lest long lists be copied often. */
export function widen(all: readonly LabelBounds[]): LabelBounds {
  if (all.length <= 1) return all[0] ?? new Map();
  const [left, right] = [widen(all.slice(0, all.length >> 1)), widen(all.slice(all.length >> 1))];
  const bounds = new Map<string, Bound>();
  for (const [key, bound] of left) {
    const other = right.get(key);
    if (other) bounds.set(key, combine(bound, other, either));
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

function combine(left: Bound, right: Bound, join: typeof both): Bound {
  const [inLeft, inRight] = [new Set(left.values), new Set(right.values)];
  const isOpen = join(left.isOpen, right.isOpen);
  const isAllowed = (value: string): boolean =>
    join(inLeft.has(value) !== left.isOpen, inRight.has(value) !== right.isOpen);
  return {
    mayBeAbsent: join(left.mayBeAbsent, right.mayBeAbsent),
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

import { boundKeywordOf, type Bounds, REQUEST_BYTES, writtenBound } from "./sizes.js";
import type { Schema } from "../structural/schema.js";
import { leastBounds } from "./least-bounds.js";
import { TrialCosts } from "./trial-costs.js";
import { EXPRESSION_BUDGET, type PricedExpression, SCHEMA_BUDGET } from "./pricing.js";

/** No list or text in a request can be longer. */
const LARGEST_BOUND = REQUEST_BYTES;
/** Where lists and texts share a budget, a text gets this many characters for each item that a list gets. */
const CHARACTERS_PER_ITEM = 8;
/** If adding the missing bounds would leave lists shorter than this, the bounds that exist are lowered too. */
const USEFUL_ITEMS = 16;

export interface Advice {
  /** To be applied together. Each is the largest that fits, given the others. */
  bounds: Bounds;
  /** These are over their budget under any bounds. The rest of the advice supposes that they are gone. */
  hopeless: ReadonlySet<PricedExpression>;
  isTotalHopeless: boolean;
}

/** Finds bounds under which a schema's expressions fit their budgets. It changes as few as it can, and evenly. */
export function advise(root: Schema, expressions: readonly PricedExpression[]): Advice {
  const least = leastBounds(root, new Set(expressions.flatMap(({ dependencies }) => [...dependencies])));
  const leastCost = (expression: PricedExpression): bigint => {
    const [tightest, written] = [expression.price(least).cost, expression.cost];
    return tightest < written ? tightest : written;
  };
  const hopeless = new Set(
    expressions.filter((one) => one.cost > EXPRESSION_BUDGET && leastCost(one) > EXPRESSION_BUDGET),
  );
  const costs = new TrialCosts(expressions.filter((expression) => !hopeless.has(expression)));
  const isTotalHopeless =
    costs.total > SCHEMA_BUDGET && costs.expressions.reduce((sum, one) => sum + leastCost(one), 0n) > SCHEMA_BUDGET;

  const isOver = (expression: PricedExpression): boolean => costs.costOf(expression) > EXPRESSION_BUDGET;
  const totalFits = (): boolean => isTotalHopeless || costs.total <= SCHEMA_BUDGET;
  // Bounding a list can raise the cardinality of the rules inside it, so one round may not do. Bounds only ever fall.
  for (let isSettled = false; !isSettled;) {
    isSettled = true;
    for (const expression of costs.expressions) {
      if (isOver(expression) && tighten(costs, [...expression.dependencies], least, () => !isOver(expression)))
        isSettled = false;
    }
    if (!totalFits() && tighten(costs, costs.nodes, least, totalFits)) isSettled = false;
  }

  const fitsAround = (node: Schema): boolean => !costs.dependentsOf(node).some(isOver) && totalFits();
  // What the author wrote is given back first. One bound may go only once another has, hence the second pass.
  const changed = [...costs.bounds.keys()].sort((left, right) => isUnbounded(left) - isUnbounded(right));
  for (const node of [...changed, ...changed]) restoreIfFits(costs, node, fitsAround);
  for (const [node, bound] of [...costs.bounds].sort(([left], [right]) => isUnbounded(left) - isUnbounded(right))) {
    const largest = largestThatFits(bound, writtenBound(node) ?? LARGEST_BOUND, (trial) => {
      costs.set(node, trial);
      return fitsAround(node);
    });
    costs.set(node, largest === writtenBound(node) ? undefined : largest);
  }
  return { bounds: costs.bounds, hopeless, isTotalHopeless };
}

const isUnbounded = (node: Schema): number => Number(writtenBound(node) === undefined);

/** Lowers some bounds to the highest common level at which `fits` holds. Says whether any changed. */
function tighten(costs: TrialCosts, nodes: readonly Schema[], least: Bounds, fits: () => boolean): boolean {
  const before = new Map(nodes.map((node) => [node, costs.bounds.get(node)]));
  const fitsAt = (level: number, movable: (node: Schema) => unknown): boolean => {
    for (const [node, earlier] of before) {
      const scale = boundKeywordOf(node) === "maxLength" ? CHARACTERS_PER_ITEM : 1;
      const trial = Math.max(least.get(node) ?? 1, Math.min(level * scale, LARGEST_BOUND));
      costs.set(node, movable(node) && trial < (earlier ?? writtenBound(node) ?? Infinity) ? trial : earlier);
    }
    return fits();
  };
  const movable = fitsAt(USEFUL_ITEMS, isUnbounded) ? isUnbounded : () => true;
  fitsAt(
    largestThatFits(0, LARGEST_BOUND, (level) => fitsAt(level, movable)),
    movable,
  );
  return nodes.some((node) => costs.bounds.get(node) !== before.get(node));
}

function restoreIfFits(costs: TrialCosts, node: Schema, fitsAround: (node: Schema) => boolean): void {
  const bound = costs.bounds.get(node);
  costs.set(node, undefined);
  if (!fitsAround(node)) costs.set(node, bound);
}

/** `low` is taken to fit. The answer is usually near it, so the steps start small. */
function largestThatFits(low: number, high: number, fits: (value: number) => boolean): number {
  for (let step = 1; low < high; step *= 4) {
    const trial = Math.min(low + step, Math.ceil((low + high) / 2));
    if (fits(trial)) low = trial;
    else high = trial - 1;
  }
  return low;
}

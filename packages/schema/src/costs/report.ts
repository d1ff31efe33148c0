import { type BoundKeyword, boundKeywordOf, saturated, writtenBound } from "./sizes.js";
import { allNodes, type Schema } from "../structural/schema.js";
import { forbidden, type Violation } from "../violations.js";
import { type Advice, advise } from "./advice.js";
import { EXPRESSION_BUDGET, type PricedExpression, SCHEMA_BUDGET } from "./pricing.js";

/** What the API server estimates that a schema's CEL could cost. Figures stop at 2^64 − 1. */
export interface CostReport {
  /** The versions that have this schema. */
  versions: string[];
  path: string;
  total: bigint;
  budget: bigint;
  /** The most expensive first. */
  expressions: ExpressionCost[];
  /** With all of these applied, everything fits but what is `hopeless`. Each is the largest that does, given the others. */
  bounds: SuggestedBound[];
  /** The total is over its budget under any bounds. */
  hopeless: boolean;
}

export interface ExpressionCost {
  path: string;
  /** What `self` is, such as `spec.rules[*]`; `""` at the root. */
  field: string;
  kind: "rule" | "messageExpression";
  expression: string;
  /** For one evaluation. */
  estimate: bigint;
  /** How many times one object could need it. A `messageExpression` counts once. */
  cardinality: bigint;
  cost: bigint;
  budget: bigint;
  /** `cost` ÷ `budget`. */
  share: number;
  /** It is over its budget under any bounds. */
  hopeless: boolean;
}

export interface SuggestedBound {
  path: string;
  field: string;
  /** The node's place in `openAPIV3Schema`, as a JSON Pointer. */
  pointer: string;
  keyword: BoundKeyword;
  /** Absent if the bound is to be added. */
  current?: number;
  value: number;
  /** Such as `add maxItems: 64 to spec.rules`. */
  advice: string;
}

const NO_ADVICE: Advice = { bounds: new Map(), hopeless: new Set(), isTotalHopeless: false };
/** A total over budget is blamed on this many expressions at most, each of which has taken 1% of it. */
const MOST_BLAMED = 4;
const MOST_BOUNDS_IN_MESSAGE = 6;

/** Holds a schema's expressions against their budgets. A violation has the API server's words, and then the cure. */
export function judgeCosts(
  root: Schema,
  priced: readonly PricedExpression[],
): { report: Omit<CostReport, "versions">; violations: Violation[] } {
  const total = saturated(priced.reduce((sum, { cost }) => sum + cost, 0n));
  const over = priced.filter(({ cost }) => cost > EXPRESSION_BUDGET);
  const advice = over.length > 0 || total > SCHEMA_BUDGET ? advise(root, priced) : NO_ADVICE;
  const suggestions = new Map(
    (advice.bounds.size > 0 ? allNodes(root) : []).flatMap((node) => {
      const value = advice.bounds.get(node);
      return value === undefined ? [] : [[node, suggest(node, value)] as const];
    }),
  );
  const mostExpensiveFirst = priced.toSorted((left, right) => Number(right.cost - left.cost));

  const violations = over.map((expression) => {
    const cure = advice.hopeless.has(expression)
      ? `No bound can help: ${expression.whyUnbounded ?? "it is too expensive even for the smallest values"}.`
      : cureBy([...expression.dependencies].sort(outermostFirst).flatMap((node) => suggestions.get(node) ?? []));
    return forbidden(
      expression.path,
      `${overrun(`estimated ${expression.kind} cost`, expression.cost, EXPRESSION_BUDGET)}. ${cure}`,
    );
  });
  if (total > SCHEMA_BUDGET) {
    const whole = "for entire OpenAPIv3 schema";
    for (const { path } of mostExpensiveFirst
      .slice(0, MOST_BLAMED)
      .filter(({ cost }) => cost >= SCHEMA_BUDGET / 100n)) {
      violations.push(forbidden(path, `contributed to estimated rule cost total exceeding cost limit ${whole}`));
    }
    const what = `x-kubernetes-validations estimated rule cost total ${whole}`;
    violations.push(
      forbidden(
        root.path,
        `${overrun(what, total, SCHEMA_BUDGET)}. ${cureForTotal(advice, [...suggestions.values()])}`,
      ),
    );
  }

  const expressions = mostExpensiveFirst.map((one): ExpressionCost => {
    const { path, field, kind, expression, estimate, cardinality, cost } = one;
    const share = Number(cost) / Number(EXPRESSION_BUDGET);
    return {
      path,
      field,
      kind,
      expression,
      estimate,
      cardinality,
      cost,
      budget: EXPRESSION_BUDGET,
      share,
      hopeless: advice.hopeless.has(one),
    };
  });
  const bounds = [...suggestions.values()];
  return {
    violations,
    report: { path: root.path, total, budget: SCHEMA_BUDGET, expressions, bounds, hopeless: advice.isTotalHopeless },
  };
}

const outermostFirst = (left: Schema, right: Schema): number => left.keys.length - right.keys.length;

function suggest(node: Schema, value: number): SuggestedBound {
  const pointer = node.keys.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  const current = writtenBound(node);
  const { path, field } = node;
  const keyword = boundKeywordOf(node);
  const advice =
    current === undefined
      ? `add ${keyword}: ${value} to ${field}`
      : `lower ${keyword} of ${field} from ${current} to ${value}`;
  return { path, field, pointer, keyword, ...(current !== undefined && { current }), value, advice };
}

function cureBy(bounds: SuggestedBound[]): string {
  const steps = bounds.slice(0, MOST_BOUNDS_IN_MESSAGE).map(({ advice }) => advice);
  if (bounds.length > steps.length) steps.push(`and ${bounds.length - steps.length} more, which the cost report lists`);
  return `To fit, ${steps.join("; ")}.`;
}

function cureForTotal({ hopeless, isTotalHopeless }: Advice, bounds: SuggestedBound[]): string {
  if (isTotalHopeless) return "No bound can help: the rules are too expensive together even for the smallest values.";
  const rewrite = hopeless.size > 0 ? ["Rewrite the expressions that no bound can help."] : [];
  return [...rewrite, ...(bounds.length > 0 ? [cureBy(bounds)] : [])].join(" ");
}

function overrun(what: string, cost: bigint, budget: bigint): string {
  const ratio = Number(cost) / Number(budget);
  const factor = ratio > 100 ? "more than 100" : toFixed(ratio, ratio < 1.5 ? 6 : 1);
  const hint =
    "try simplifying the rule, or adding maxItems, maxProperties, and maxLength where arrays, maps, and strings are declared";
  return `${what} exceeds budget by factor of ${factor}x (${hint})`;
}

/** Go rounds an exact half to even, and JavaScript rounds it up. */
function toFixed(value: number, decimals: number): string {
  const exact = value.toFixed(60);
  const cut = exact.indexOf(".") + decimals + 1;
  return /^[02468]50*$/.test(exact.slice(cut - 1)) ? exact.slice(0, cut) : value.toFixed(decimals);
}

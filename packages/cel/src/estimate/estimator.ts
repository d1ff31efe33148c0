import type { Overload } from "../library.js";
import { ACCUMULATOR, type Binding, type Call, type Expr, type Loop, type Select } from "../syntax/ast.js";
import { sizeOf } from "../values/inspect.js";
import { DYN, isOptionalType, type Type } from "../values/types.js";
import { Path } from "./path.js";
import { Range, type Estimate, type Operand } from "./range.js";

/**
 * The greatest size of what a path leads to, or undefined if it leads nowhere. A step is a field's name as it is
 * written, `@items`, `@keys`, `@values` or `@indices`. As on the API server, the path leaves out its variable:
 * `self` and `oldSelf` are both `[]`.
 */
export type MaxSizeAt = (path: readonly string[]) => number | bigint | undefined;

/** The sizes of what a list or map made by the expression holds. */
interface Contents {
  kind: "list" | "map";
  key: Range;
  value: Range;
}

interface Facts {
  path?: Path | undefined;
  size?: Range | undefined;
  contents?: Contents | undefined;
}

const LIST_COST = Range.exactly(10);
const MAP_COST = Range.exactly(30);
const INITIALIZER_COST = Range.exactly(40);

const sum = (costs: Range[]): Range => costs.reduce((total, cost) => total.plus(cost), Range.ZERO);
const unionOf = (sizes: Range[]): Range => (sizes.length === 0 ? Range.ZERO : sizes.reduce((a, b) => a.union(b)));

function isScalar(type: Type): boolean {
  if (isOptionalType(type)) return isScalar(type.parameter(0));
  return ["bool", "double", "duration", "int", "timestamp", "uint"].includes(type.kind);
}

export function estimateCost(root: Expr, maxSizeAt: MaxSizeAt): Range {
  return new Estimator(maxSizeAt).cost(root);
}

/** The order in which nodes are visited and measured is the API server's, and matters: see `Path`. */
class Estimator {
  readonly #facts = new Map<Expr, Facts>();
  readonly #locals: [string, Facts][] = [];

  constructor(private readonly maxSizeAt: MaxSizeAt) {}

  cost(expr: Expr): Range {
    const facts: Facts = {};
    this.#facts.set(expr, facts);
    switch (expr.kind) {
      case "literal":
        facts.size = Range.exactly(sizeOf(expr.value));
        return Range.ZERO;
      case "identifier": {
        const local = this.#local(expr);
        facts.path = local ? local.path : Path.NONE.extend(expr.name);
        facts.contents = local?.contents;
        return Range.ONE;
      }
      case "select":
        return this.#select(expr, facts);
      case "call":
        return this.#call(expr, facts);
      case "list": {
        const items = expr.items.map(({ value }) => ({ cost: this.cost(value), size: this.#size(value) }));
        facts.size = Range.exactly(items.length);
        facts.contents = { kind: "list", key: Range.ONE, value: unionOf(items.map(({ size }) => size)) };
        return sum(items.map(({ cost }) => cost)).plus(LIST_COST);
      }
      case "map": {
        const entries = expr.entries.map(({ key, value }) => ({
          cost: this.cost(key).plus(this.cost(value)),
          key: this.#size(key),
          value: this.#size(value),
        }));
        facts.size = Range.exactly(entries.length);
        facts.contents = {
          kind: "map",
          key: unionOf(entries.map(({ key }) => key)),
          value: unionOf(entries.map(({ value }) => value)),
        };
        return sum(entries.map(({ cost }) => cost)).plus(MAP_COST);
      }
      case "initializer":
        return sum(expr.fields.map(({ value }) => this.cost(value))).plus(INITIALIZER_COST);
      case "loop":
        return this.#loop(expr, facts);
      case "binding":
        return this.#binding(expr, facts);
    }
  }

  #local(expr: Expr): Facts | undefined {
    return expr.kind === "identifier" ? this.#locals.findLast(([name]) => name === expr.name)?.[1] : undefined;
  }

  #path(expr: Expr): Path {
    return this.#facts.get(expr)?.path ?? Path.NONE;
  }

  #contents(expr: Expr): Contents | undefined {
    return this.#facts.get(expr)?.contents;
  }

  #declaredSize(steps: string[]): Range | undefined {
    const max = steps.length === 0 ? undefined : this.maxSizeAt(steps.slice(1));
    return max === undefined ? undefined : new Range(0n, BigInt.asUintN(64, BigInt(max)));
  }

  #knownSize(expr: Expr): Range | undefined {
    const facts = this.#facts.get(expr) ?? {};
    facts.size ??= this.#declaredSize(this.#path(expr).steps);
    return facts.size ?? (isScalar(expr.type ?? DYN) ? Range.ONE : this.#local(expr)?.size);
  }

  #size(expr: Expr): Range {
    return this.#knownSize(expr) ?? Range.UNKNOWN;
  }

  #operand(expr: Expr): Operand {
    const { type = DYN } = expr;
    const path = this.#path(expr);
    return {
      type,
      size: this.#size(expr),
      literal: expr.kind === "literal" ? expr.value : undefined,
      itemSize: () => {
        if (type.parameters.length === 0) return undefined;
        return (path.length === 0 ? undefined : this.#declaredSize([...path.steps, "@items"])) ?? Range.UNKNOWN;
      },
    };
  }

  #select({ operand, field, mode, resolvedName }: Select, facts: Facts): Range {
    if (resolvedName !== undefined) {
      facts.path = Path.NONE.extend(resolvedName);
      return Range.ONE;
    }
    const cost = this.cost(operand);
    if (mode !== "plain") return mode === "has" ? cost : cost.plus(Range.ONE);
    facts.path = this.#path(operand).extend(field);
    return operand.type?.kind === "map" || operand.type?.kind === "object" ? cost.plus(Range.ONE) : cost;
  }

  #call(expr: Call, facts: Facts): Range {
    const costs: Range[] = [];
    const operands = expr.args.map((arg) => {
      costs.push(this.cost(arg));
      return this.#operand(arg);
    });
    const [first = expr, second = expr, third = expr] = expr.args;
    const [firstCost = Range.ZERO, secondCost = Range.ZERO, thirdCost = Range.ZERO] = costs;
    switch (expr.name) {
      case "_&&_":
      case "_||_":
        return new Range(firstCost.min, firstCost.plus(secondCost).max);
      case "_?_:_":
        facts.size = this.#size(second).union(this.#size(third));
        facts.contents = this.#mixedContents(second, third);
        return firstCost.plus(secondCost.union(thirdCost));
      case "dyn":
        facts.size = this.#knownSize(first);
        facts.contents = this.#contents(first);
        return firstCost.plus(Range.ONE);
      case "_+_":
        facts.contents = this.#mixedContents(first, second);
    }
    if (expr.target) {
      costs.push(this.cost(expr.target));
      operands.unshift(this.#operand(expr.target));
    }
    let size: Range | undefined;
    const choices = (expr.overloads ?? []).map((overload) => {
      const estimate: Estimate = overload.estimate?.(...operands) ?? { cost: Range.ONE };
      if (estimate.size) size = size?.union(estimate.size) ?? estimate.size;
      const step = indexStep(overload);
      if (step) {
        size = this.#contents(first)?.value;
        facts.path = this.#path(first).extend(step);
      }
      size ??= this.#knownSize(expr);
      return estimate.cost;
    });
    if (size) facts.size = size;
    return sum(costs).plus(unionOf(choices));
  }

  #mixedContents(left: Expr, right: Expr): Contents | undefined {
    const [a, b] = [this.#contents(left), this.#contents(right)];
    return a && b && { kind: a.kind, key: a.key.union(b.key), value: a.value.union(b.value) };
  }

  #bind(name: string, value: Expr): void {
    this.#locals.push([
      name,
      { path: this.#path(value), size: this.#knownSize(value), contents: this.#contents(value) },
    ]);
  }

  #binding({ name, value, body }: Binding, facts: Facts): Range {
    const valueCost = this.cost(value);
    this.#bind(name, value);
    const bodyCost = this.cost(body);
    this.#locals.pop();
    facts.size = this.#knownSize(body);
    facts.contents = this.#contents(body);
    // The API server expands a binding into a loop over an empty list.
    return sum([LIST_COST, valueCost, bodyCost]);
  }

  #loop({ range, variables, fold }: Loop, facts: Facts): Range {
    const setUp = this.cost(range).plus(this.cost(fold.initial));
    this.#bind(ACCUMULATOR, fold.initial);
    const contents = this.#contents(range);
    const overList = (contents?.kind ?? range.type?.kind) === "list";
    for (const [i, name] of variables.entries()) {
      const isValue = i === 1 || (overList && variables.length === 1);
      const step = overList ? (isValue ? "@items" : "@indices") : isValue ? "@values" : "@keys";
      this.#locals.push([
        name,
        { path: this.#path(range).extend(step), size: isValue ? contents?.value : contents?.key },
      ]);
    }
    const iteration = this.cost(fold.condition).plus(this.cost(fold.step));
    this.#locals.length -= variables.length;
    const result = this.cost(fold.result);
    this.#locals.pop();

    const count = this.#size(range);
    facts.size = fold.initial.kind === "literal" ? Range.ONE : count;
    if (fold.initial.kind !== "literal") facts.contents = this.#contents(fold.step);
    return sum([setUp, result, count.times(iteration)]);
  }
}

function indexStep({ name, parameters }: Overload): string | undefined {
  const kind = name === "_[_]" ? parameters[0]?.kind : undefined;
  return kind === "list" ? "@items" : kind === "map" ? "@values" : undefined;
}

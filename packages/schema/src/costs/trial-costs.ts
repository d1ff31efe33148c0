import type { Schema } from "../structural/schema.js";
import type { Bounds } from "./sizes.js";
import type { PricedExpression } from "./pricing.js";

/** The costs of a schema's expressions under trial bounds. Changing a bound prices again only what depends on it. */
export class TrialCosts {
  readonly #bounds = new Map<Schema, number>();
  readonly #costs = new Map<PricedExpression, bigint>();
  readonly #dependents = new Map<Schema, PricedExpression[]>();
  readonly #stale: Set<PricedExpression>;
  #total = 0n;

  constructor(readonly expressions: readonly PricedExpression[]) {
    this.#stale = new Set(expressions);
    for (const expression of expressions) {
      for (const node of expression.dependencies) {
        const dependents = this.#dependents.get(node) ?? [];
        this.#dependents.set(node, dependents);
        dependents.push(expression);
      }
    }
  }

  get bounds(): Bounds {
    return this.#bounds;
  }

  /** The nodes whose bounds some cost depends on. */
  get nodes(): Schema[] {
    return [...this.#dependents.keys()];
  }

  get total(): bigint {
    for (const expression of this.#stale) this.costOf(expression);
    return this.#total;
  }

  /** With no `bound`, the node is as it was written. */
  set(node: Schema, bound: number | undefined): void {
    if (this.#bounds.get(node) === bound) return;
    if (bound === undefined) this.#bounds.delete(node);
    else this.#bounds.set(node, bound);
    for (const expression of this.dependentsOf(node)) this.#stale.add(expression);
  }

  dependentsOf(node: Schema): readonly PricedExpression[] {
    return this.#dependents.get(node) ?? [];
  }

  costOf(expression: PricedExpression): bigint {
    const known = this.#costs.get(expression) ?? 0n;
    if (!this.#stale.delete(expression)) return known;
    const { cost } = expression.price(this.#bounds);
    this.#costs.set(expression, cost);
    this.#total += cost - known;
    return cost;
  }
}

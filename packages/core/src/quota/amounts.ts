import { Quantity } from "../quantity.js";

/** By the names in a quota's `hard`. A name that is absent is zero. */
export type Amounts = ReadonlyMap<string, Quantity>;

export const NO_AMOUNTS: Amounts = new Map();

export function amountIn(amounts: Amounts, name: string): Quantity {
  return amounts.get(name) ?? Quantity.ZERO;
}

export function addTo(total: Map<string, Quantity>, amounts: Amounts): void {
  for (const [name, amount] of amounts) total.set(name, amountIn(total, name).add(amount));
}

export function subtractFrom(total: Map<string, Quantity>, amounts: Amounts): void {
  for (const [name, amount] of amounts) total.set(name, amountIn(total, name).subtract(amount));
}

/** By how much `after` is above `before`, for the names where it is. */
export function increaseOf(before: Amounts, after: Amounts): Amounts {
  const increase = new Map<string, Quantity>();
  for (const [name, amount] of after) {
    const difference = amount.subtract(amountIn(before, name));
    if (difference.sign > 0) increase.set(name, difference);
  }
  return increase;
}

export function parseAmounts(texts: Readonly<Record<string, string | number | bigint>> = {}): Amounts {
  return new Map(Object.entries(texts).map(([name, text]) => [name, Quantity.parse(text)]));
}

export function formatAmounts(amounts: Amounts): Record<string, string> {
  return Object.fromEntries([...amounts].map(([name, amount]) => [name, amount.toString()]));
}

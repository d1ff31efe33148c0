import type { k8s } from "./built-in-kinds.generated.js";
import { getOwn } from "./json.js";
import { Quantity } from "./quantity.js";

const parseQuantity = (text: string): Quantity => Quantity.parse(text);

/**
 * The most of one resource that a Pod's containers need at once; undefined if none of them states it. Init containers
 * run one at a time, beside the sidecars before them. The amounts are added in the API server's order, which decides
 * the notation.
 */
export function peakAmountOf(
  { containers, initContainers }: Partial<k8s.PodSpec>,
  side: "requests" | "limits",
  name: string,
  parse: (text: string) => Quantity = parseQuantity,
): Quantity | undefined {
  let running: Quantity | undefined;
  let sidecars: Quantity | undefined;
  let starting: Quantity | undefined;
  for (const { resources } of containers ?? []) {
    const text = getOwn(resources?.[side], name);
    if (text != null) running = sum(running, parse(text));
  }
  for (const { resources, restartPolicy } of initContainers ?? []) {
    const text = getOwn(resources?.[side], name);
    if (text == null) continue;
    const amount = parse(text);
    if (restartPolicy === "Always") {
      running = sum(running, amount);
      sidecars = sum(sidecars, amount);
    } else {
      starting = larger(starting, sum(amount, sidecars));
    }
  }
  return larger(running, starting);
}

function sum(left: Quantity | undefined, right: Quantity | undefined): Quantity | undefined {
  return left && right ? left.add(right) : (left ?? right);
}

function larger(left: Quantity | undefined, right: Quantity | undefined): Quantity | undefined {
  return left && right && right.compare(left) > 0 ? right : (left ?? right);
}

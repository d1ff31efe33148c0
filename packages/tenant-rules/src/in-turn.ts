import { isPromise, type MaybePromise } from "@pratique/core";

/** Runs `step` for each item, one after the other. It makes no promise unless a step does. */
export function inTurn<T>(items: readonly T[], step: (item: T) => MaybePromise<void>, from = 0): MaybePromise<void> {
  for (let i = from; i < items.length; i++) {
    const waiting = step(items[i] as T);
    if (isPromise(waiting)) return waiting.then(() => inTurn(items, step, i + 1));
  }
}

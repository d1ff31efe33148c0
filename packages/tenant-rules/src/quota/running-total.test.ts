import { amountIn, parseAmounts } from "@pratique/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RunningTotal } from "./running-total.js";

const objects = Array.from({ length: 6 }, (_, i) => ({ size: 2 ** i }));
const usageOf = ({ size }) => parseAmounts({ pods: size });

test("it equals the plain sum, however the list changes", () => {
  fc.assert(
    fc.property(fc.array(fc.shuffledSubarray(objects)), (lists) => {
      const total = new RunningTotal();
      for (const list of lists) {
        expect(amountIn(total.of(list, usageOf), "pods").toString()).toBe(
          String(list.reduce((sum, { size }) => sum + size, 0)),
        );
      }
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("a list that grows has each object measured once", () => {
  const total = new RunningTotal();
  const measured = [];
  for (let length = 1; length <= objects.length; length++)
    total.of(objects.slice(0, length), (one) => (measured.push(one), usageOf(one)));
  expect(measured).toEqual(objects);
});

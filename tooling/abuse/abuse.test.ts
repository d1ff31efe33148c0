import { expect, test } from "vitest";
import { runPart } from "./part.js";
import { PARTS } from "./parts.js";

const SETTINGS = { seed: 1, isShort: true, isTimed: false, inputs: 120, requests: 1000 };

// Most of their time is spent waiting for reloads and deadlines.
test.concurrent.each(Object.keys(PARTS))("the short form of %s finds no fault", { timeout: 600_000 }, async (name) => {
  const faults = [];
  const table = await runPart(PARTS[name], SETTINGS, (fault) => faults.push(fault));
  expect(faults).toEqual([]);
  expect(table.rows).not.toEqual([]);
});

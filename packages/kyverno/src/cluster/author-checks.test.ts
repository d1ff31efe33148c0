import { createHost } from "@pratique/core";
import { expect, test } from "vitest";
import { isChecked, keepCheck } from "./author-checks.js";

const at = (generation) => ({
  kind: "NamespacedDeletingPolicy",
  metadata: { name: "p", namespace: "shop", uid: "u", generation },
});

// Each write is the stored generation, the new one, and whether its author had the rights.
test.each([
  ["one that the webhook never saw", true, [], []],
  ["one that it never saw, if the webhooks are someone else's", false, [], [1, 2, 3]],
  ["a creation, and no edit behind the webhook's back", true, [[0, 1, true]], [1]],
  ["a refusal that audit mode let in", false, [[0, 1, false]], []],
  [
    "an edit that may yet fail",
    true,
    [
      [0, 1, true],
      [1, 2, true],
    ],
    [1, 2],
  ],
  ["an edit that may yet fail, of one that was never checked", true, [[1, 2, true]], [2]],
  [
    "a refused edit after a good one that failed",
    true,
    [
      [0, 1, true],
      [1, 2, true],
      [1, 2, false],
    ],
    [1],
  ],
  [
    "a review",
    true,
    [
      [0, 1, false],
      [1, 1, true],
    ],
    [1],
  ],
])("the generations that are applied after %s", async (_, registersWebhooks, writes, want) => {
  let lease;
  const client = { get: async () => lease, apply: async (one) => (lease = one) };
  const options = { registersWebhooks };
  for (const [old, now, hasPassed] of writes)
    await keepCheck(client, createHost(), { object: at(now), oldObject: old ? at(old) : null, hasPassed }, options);
  expect([1, 2, 3].filter((generation) => isChecked(at(generation), lease, options))).toEqual(want);
});

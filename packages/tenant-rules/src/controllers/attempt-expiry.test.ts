import { createHost, ObjectStore } from "@pratique/core";
import { expect, test } from "vitest";
import { AttemptExpiry } from "./attempt-expiry.js";

/** The second at which one attempt is given back, if the leader looks every second. */
async function releasedAt(attempt, { stored, readMs = () => 0 } = {}) {
  let now = 0;
  const host = createHost({ clock: { now: () => now } });
  const client = { get: async () => ((now += readMs(now)), stored) };
  const live = { discovery: { resourceNamed: async () => ({}) }, quotas: { webhooks: () => ({ digest: "known" }) } };
  const expiry = new AttemptExpiry({ host, client, settings: { live, reservationMs: 70_000 } });
  const claims = [
    { resource: "pods", namespace: "shop", name: "web", attempts: [{ ticket: "one", uid: "web", ...attempt }] },
  ];
  for (; now < 100_000; now += 1000) {
    const { abandoned } = await expiry.review("ledger", claims, () => new ObjectStore(), host.signal);
    if (abandoned.has("one")) return now / 1000;
  }
}

const known = { holdMs: 1000, webhooks: "known" };

test.each([
  ["no other webhook", known, {}, 4],
  ["a webhook that may take 10 s", { ...known, holdMs: 10_000 }, {}, 13],
  ["webhooks that have changed", { ...known, webhooks: "earlier" }, {}, 33],
  ["an earlier release", {}, {}, 70],
  ["an API server that takes a second to read", known, { readMs: () => 1000 }, 23],
  ["a stall during the last read", known, { readMs: (now) => (now === 4000 ? 1000 : 0) }, 25],
  ["a cache that lacks the stored object", known, { stored: { metadata: { resourceVersion: "5" } } }, undefined],
])("when a place comes back, with %s", async (_, attempt, cluster, second) => {
  expect(await releasedAt(attempt, cluster)).toBe(second);
});

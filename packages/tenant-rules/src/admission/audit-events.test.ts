import { silentLogger } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest, pod } from "../../../core/src/requests.fixture.js";
import { AuditEvents } from "./audit-events.js";

test("each Tenant gets ten Events at once and then one in six seconds, and a dry run or a denial gets none", () => {
  let now = 0;
  const written = [];
  const client = { create: async (event) => written.push(event.message) };
  const events = new AuditEvents(client, {
    clock: { now: () => now },
    log: silentLogger,
    signal: new AbortController().signal,
  });
  const flood = (tenant, overrides) => {
    events.record(createRequest(pod(), overrides), tenant, [
      { action: "deny", message: "no" },
      ...Array(50).fill({ action: "audit", message: tenant }),
    ]);
    return written.splice(0);
  };
  expect(flood("shop", { dryRun: true })).toEqual([]);
  expect(flood("shop")).toEqual(Array(10).fill("shop"));
  expect([flood("shop").length, flood("lab").length]).toEqual([0, 10]);
  now = 12_000;
  expect(flood("shop")).toHaveLength(2);
});

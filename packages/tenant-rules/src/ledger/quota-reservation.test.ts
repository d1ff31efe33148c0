import { KubeError, NO_AMOUNTS, systemClock } from "@pratique/core";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { podWith, tenant } from "../tenants.fixture.js";
import { TenantVersion } from "../tenant-version.js";
import { ClaimQueue } from "./claim-queue.js";
import { definitionOf } from "./quota-ledger.js";
import { QuotaReservation } from "./quota-reservation.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const versionOf = (pods, generation = 1) =>
  new TenantVersion(tenant({ rules: [{ quota: [{ name: "all", hard: { pods } }] }] }, "shop", { generation }));

/** One ledger, whose writes take `writeMs`, and threads that reserve in it. */
function cluster(pods, { writeMs = 10, failures = [] } = {}) {
  const state = { tenant: versionOf(pods), writes: 0 };
  const definition = definitionOf(state.tenant, state.tenant.spec.quotas[0]);
  const spec = { quota: { ...definition, namespaces: ["shop"], used: { pods: "0" }, claims: [] } };
  const ledgers = {
    read: async () => structuredClone(spec),
    undo: async (_, edit) => edit(spec),
    async append(_, claims) {
      state.writes++;
      spec.quota.claims.push(...claims);
      const stored = structuredClone(spec.quota);
      await new Promise((resolve) => setTimeout(resolve, writeMs));
      if (failures.length > 0) throw failures.shift();
      return stored;
    },
  };
  const queues = Array.from({ length: 4 }, () => new ClaimQueue(ledgers, { consider() {} }, systemClock));
  const webhooks = () => ({ digest: "known", timeoutMsFor: () => 0 });
  async function reserve(i, name = `web-${i}`) {
    const object = podWith({}, { name });
    const current = () =>
      state.tenant.spec.quotas.map((quota) => {
        const after = quota.usageOf("pods", object, 0);
        const place = { tenant: state.tenant, resource: "pods", namespace: "shop", name };
        return { ...place, quota, before: NO_AMOUNTS, after, increase: after };
      });
    const dependencies = { ledgers, queue: queues[i % 4], clock: systemClock, webhooks };
    const demand = { request: { object }, quotas: current(), current };
    const { findings } = await new QuotaReservation(demand, dependencies, new AbortController()).take();
    return findings.length === 0;
  }
  return { state, spec, reserve };
}

async function settled(...promises) {
  // Not all timers: a loop that an earlier file left running in this process would never let them end.
  await vi.advanceTimersByTimeAsync(60_000);
  return Promise.all(promises);
}

test.each([100, 30])(
  "of 100 requests at once in four threads, %i fit and are admitted, in few writes",
  async (limit) => {
    const { state, spec, reserve } = cluster(limit);
    const admitted = await settled(...Array.from({ length: 100 }, (_, i) => reserve(i)));
    expect([admitted.filter(Boolean).length, spec.quota.claims.length]).toEqual([limit, limit]);
    expect(state.writes).toBeLessThanOrEqual(8);
  },
);

test("a claim that does not fit lets no other of its name in", async () => {
  const { reserve } = cluster(1);
  expect(await settled(reserve(0, "a"), reserve(1, "b"), reserve(2, "b"))).toEqual([true, false, false]);
});

test("a request waits for a place that is only reserved, and not for one that is used", async () => {
  const { spec, reserve } = cluster(1);
  await settled(reserve(0));
  setTimeout(() => (spec.quota.claims = []), 4000);
  expect(await settled(reserve(1))).toEqual([true]);
  Object.assign(spec.quota, { used: { pods: "1" }, claims: [] });
  expect(await reserve(2)).toBe(false);
});

test("a replica that is behind the ledger goes by the Tenant that it then sees", async () => {
  const { state, spec, reserve } = cluster(1);
  Object.assign(spec.quota, { generation: 2, used: { pods: "1" } });
  setTimeout(() => (state.tenant = versionOf(2, 2)), 500);
  expect(await settled(reserve(0))).toEqual([true]);
});

test("a request that is answered too late for its claim claims again, for longer", async () => {
  const { spec, reserve } = cluster(1, { writeMs: 2000 });
  expect(await settled(reserve(0))).toEqual([true]);
  expect(spec.quota.claims.map(({ attempts }) => attempts[0].holdMs)).toEqual([1000, 8000]);
});

test("a write whose reply was lost does not stand in its own way", async () => {
  const { reserve } = cluster(1, { failures: [new KubeError("lost", { code: 0, reason: "Unreachable" })] });
  expect(await settled(reserve(0))).toEqual([true]);
});

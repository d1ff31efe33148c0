import { formatAmounts, increaseOf, ObjectStore } from "@pratique/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Quota } from "../quota/quota.js";
import { Report } from "../report.js";
import { container, namespace, podWith } from "../tenants.fixture.js";
import { claimQuota, releaseQuota, takenIn, whyUnready } from "./quota-ledger.js";
import { recount } from "./recount.js";

const HARD = 6;
const quota = new Quota({ name: "main", hard: { cpu: HARD } }, "", () => true);
const pod = (name, cpu, uid = name, version = 1) =>
  podWith(
    { containers: [container({ requests: { cpu: String(cpu) } })] },
    { name, uid, resourceVersion: String(version) },
  );
const cpuOf = (one) => Number(one.spec.containers[0].resources.requests.cpu);

/** A ledger, the leader's cache, and the steps that change them. */
function allocator() {
  const cache = new ObjectStore();
  const spec = {};
  let tickets = 0;
  const count = (hasEnded = () => false) => {
    const inputs = { tenant: "shop", quota, namespaces: [namespace("shop")], objectsOf: () => cache, hasEnded, now: 0 };
    spec.quota = recount(spec.quota?.claims ?? [], inputs).quotaLedger;
  };
  const requestFor = (object, old) => {
    const [before, after] = [old, object].map((one) => quota.usageOf("pods", one, 0));
    return {
      quota,
      resource: "pods",
      namespace: "shop",
      name: object.metadata.name,
      before,
      after,
      increase: increaseOf(before, after),
    };
  };
  function claim(object, old) {
    const attempt = { ticket: String(++tickets), uid: object.metadata.uid, base: old?.metadata.resourceVersion };
    const report = new Report("shop");
    const request = requestFor(object, old);
    if (request.increase.size > 0) claimQuota(spec.quota, request, attempt, report);
    return report.isDenied ? undefined : attempt;
  }
  count();
  return { cache, spec, count, claim, requestFor, taken: () => formatAmounts(takenIn(spec.quota)).cpu };
}

test("a retry takes no second place, and releasing one attempt leaves the other's", () => {
  const { spec, claim, taken } = allocator();
  const [first, retry] = [claim(pod("a", 4, "one")), claim(pod("a", 4, "two"))];
  expect([taken(), claim(pod("b", 3))]).toEqual(["4", undefined]);
  releaseQuota(spec, retry);
  expect(taken()).toBe("4");
  releaseQuota(spec, first);
  expect([taken(), spec.quota.claims]).toEqual(["0", []]);
});

test("an object moves from reserved to used in one step, and its growth is reserved until that is seen", () => {
  const { cache, spec, count, claim, taken } = allocator();
  claim(pod("a", 2));
  cache.put(pod("a", 2));
  count();
  expect([taken(), spec.quota.claims]).toEqual(["2", []]);
  claim(pod("a", 5), pod("a", 2));
  count();
  expect([taken(), spec.quota.used]).toEqual(["5", { cpu: "2" }]);
  cache.put(pod("a", 2, "a", 2));
  count();
  expect([taken(), spec.quota.claims]).toEqual(["2", []]);
});

test("a ledger answers only for the scopes, namespaces and names that it has counted", () => {
  const { spec, requestFor } = allocator();
  const request = requestFor(pod("a", 1));
  const changes = [{}, { scopes: "other" }, { namespaces: [] }, { used: {} }];
  expect(changes.map((change) => whyUnready({ ...spec.quota, ...change }, request) === undefined)).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test("in any order of admissions, writes, deletions, late events and counts, what is stored never passes the limit", () => {
  const step = fc.tuple(
    fc.constantFrom("admit", "admit", "store", "store", "abandon", "delete", "hear", "count"),
    fc.nat(2),
    fc.integer({ min: 1, max: 4 }),
  );
  let mostStored = 0;
  const property = fc.property(fc.array(step, { minLength: 40, maxLength: 80 }), (steps) => {
    const { cache, count, claim, taken } = allocator();
    const [stored, underWay, events, deleted, abandoned] = [new Map(), [], [], new Set(), new Set()];
    let version = 0;
    const total = () => [...stored.values()].reduce((sum, one) => sum + cpuOf(one), 0);
    const hasEnded = ({ uid, ticket }) => deleted.has(uid) || abandoned.has(ticket);
    for (const [action, index, cpu] of steps) {
      const name = `pod-${index}`;
      const current = stored.get(name);
      if (action === "admit") {
        const uid = current?.metadata.uid ?? `uid-${++version}`;
        const attempt = claim(pod(name, cpu, uid), current);
        if (attempt) underWay.push({ name, cpu, attempt, old: current });
      } else if (action === "store" || action === "abandon") {
        const [write] = underWay.splice(index % Math.max(underWay.length, 1), 1);
        if (write && action === "store" && stored.get(write.name) === write.old) {
          const next = pod(write.name, write.cpu, write.attempt.uid, ++version);
          stored.set(write.name, next);
          events.push(() => cache.put(next));
        } else if (write) {
          events.push(() => abandoned.add(write.attempt.ticket));
        }
      } else if (action === "delete" && stored.delete(name)) {
        events.push(() => cache.delete(name, "shop") && deleted.add(current.metadata.uid));
      } else if (action === "hear") {
        for (const event of events.splice(0, cpu)) event();
      } else if (action === "count") {
        count(hasEnded);
      }
      expect(total()).toBeLessThanOrEqual(HARD);
      mostStored = Math.max(mostStored, total());
    }
    for (const event of events) event();
    for (const { attempt } of underWay) abandoned.add(attempt.ticket);
    count(hasEnded);
    expect(Number(taken())).toBe(total());
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
  expect(mostStored).toBe(HARD);
});

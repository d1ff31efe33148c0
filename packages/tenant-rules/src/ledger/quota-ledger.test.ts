import { formatAmounts, increaseOf, ObjectStore } from "@pratique/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Quota } from "../quota/quota.js";
import { TenantVersion } from "../tenant-version.js";
import { container, namespace, podWith, tenant } from "../tenants.fixture.js";
import { compacted } from "./compactor.js";
import { decide } from "./decision.js";
import { claimFor, releaseQuota, takenIn, whyUnready } from "./quota-ledger.js";
import { recount } from "./recount.js";

const HARD = 6;
const quota = new Quota({ name: "main", hard: { cpu: HARD } }, "", () => true);
const shop = new TenantVersion(tenant({}, "shop", { uid: "shop", generation: 5 }));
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
    const inputs = { tenant: shop, quota, namespaces: [namespace("shop")], objectsOf: () => cache, hasEnded, now: 0 };
    spec.quota = recount(spec.quota?.claims ?? [], inputs).quotaLedger;
  };
  const requestFor = (object, old) => {
    const [before, after] = [old, object].map((one) => quota.usageOf("pods", one, 0));
    return {
      tenant: shop,
      quota,
      resource: "pods",
      namespace: "shop",
      name: object.metadata.name,
      before,
      after,
      increase: increaseOf(before, after),
    };
  };
  const refused = [];
  function claim(object, old, staysIfRefused = false) {
    const attempt = { ticket: String(++tickets), uid: object.metadata.uid, base: old?.metadata.resourceVersion };
    const request = requestFor(object, old);
    if (request.increase.size === 0) return attempt;
    const application = { request, claim: claimFor(request, attempt) };
    const [{ outcome }] = decide(spec.quota, [application]);
    if (outcome === "granted" || staysIfRefused) spec.quota.claims.push(application.claim);
    if (outcome !== "granted") refused.push(attempt);
    return outcome === "granted" ? attempt : undefined;
  }
  count();
  return { cache, spec, count, claim, refused, requestFor, taken: () => formatAmounts(takenIn(spec.quota)).cpu };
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

test.each([
  ["nothing", {}, true],
  ["one change of the Tenant", { generation: 4 }, true],
  ["what an earlier release did not record", { generation: undefined, selector: undefined }, true],
  ["two changes of the Tenant", { generation: 3 }, false],
  ["a change that this replica has not seen", { generation: 6 }, false],
  ["the scopes", { scopes: "other" }, false],
  ["the selector, or the Tenant's uid", { selector: "other" }, false],
  ["the namespace", { namespaces: [] }, false],
  ["the resource's name", { used: {} }, false],
])("whether a ledger answers when it differs in %s", (_, change, answers) => {
  const { spec, requestFor } = allocator();
  expect(whyUnready({ ...spec.quota, ...change }, requestFor(pod("a", 1))) === undefined).toBe(answers);
});

test("a refusal tells what is used from what is only reserved", () => {
  const { cache, spec, count, claim, requestFor } = allocator();
  const outcomeOf = (request) => decide(spec.quota, [{ request, claim: claimFor(request, {}) }])[0].outcome;
  claim(pod("a", 4));
  expect(outcomeOf(requestFor(pod("b", 3)))).toBe("reserved");
  cache.put(pod("a", 4));
  count();
  expect(outcomeOf(requestFor(pod("b", 3)))).toBe("full");
});

test("the claims of stored objects merge into one, which ends when the cache has reached them all", () => {
  const { cache, spec, count, claim, taken } = allocator();
  const pods = [pod("a", 1, "a", 9), pod("b", 2, "b", 10), pod("c", 3)];
  const read = new Map(pods.map((one, i) => [claim(one).ticket, i < 2 ? one : undefined]));
  spec.quota.claims = compacted(spec.quota.claims, read);
  expect([taken(), spec.quota.claims.map(({ name }) => name[0])]).toEqual(["6", ["c", "~"]]);
  cache.resourceVersion = "9";
  cache.put(pods[0]);
  count();
  expect(taken()).toBe("7");
  cache.resourceVersion = "10";
  cache.put(pods[1]);
  count();
  expect([taken(), spec.quota.claims.length]).toEqual(["6", 1]);
});

test("in any order of admissions, writes, deletions, late events, merges and counts, what is stored never passes the limit", () => {
  const step = fc.tuple(
    fc.constantFrom("admit", "admit", "store", "store", "abandon", "delete", "hear", "count", "merge"),
    fc.nat(2),
    fc.integer({ min: 1, max: 4 }),
  );
  let mostStored = 0;
  const property = fc.property(fc.array(step, { minLength: 40, maxLength: 80 }), (steps) => {
    const { cache, spec, count, claim, refused, taken } = allocator();
    const [stored, underWay, events, deleted, abandoned] = [new Map(), [], [], new Set(), new Set()];
    let version = 0;
    const total = () => [...stored.values()].reduce((sum, one) => sum + cpuOf(one), 0);
    const hasEnded = ({ uid, ticket }) => deleted.has(uid) || abandoned.has(ticket);
    for (const [action, index, cpu] of steps) {
      const name = `pod-${index}`;
      const current = stored.get(name);
      if (action === "admit") {
        const uid = current?.metadata.uid ?? `uid-${++version}`;
        const attempt = claim(pod(name, cpu, uid), current, cpu % 2 === 0);
        if (attempt) underWay.push({ name, cpu, attempt, old: current });
      } else if (action === "store" || action === "abandon") {
        const [write] = underWay.splice(index % Math.max(underWay.length, 1), 1);
        if (write && action === "store" && stored.get(write.name) === write.old) {
          const next = pod(write.name, write.cpu, write.attempt.uid, ++version);
          stored.set(write.name, next);
          events.push(
            () => cache.put(next),
            () => (cache.resourceVersion = next.metadata.resourceVersion),
          );
        } else if (write) {
          events.push(() => abandoned.add(write.attempt.ticket));
        }
      } else if (action === "delete" && stored.delete(name)) {
        events.push(() => cache.delete(name, "shop") && deleted.add(current.metadata.uid));
      } else if (action === "hear") {
        for (const event of events.splice(0, cpu)) event();
      } else if (action === "count") {
        count(hasEnded);
      } else if (action === "merge") {
        const { claims } = spec.quota;
        const read = claims.flatMap((one) => one.attempts.map(({ ticket }) => [ticket, stored.get(one.name)]));
        spec.quota.claims = compacted(claims, new Map(read));
      }
      expect(total()).toBeLessThanOrEqual(HARD);
      mostStored = Math.max(mostStored, total());
    }
    for (const event of events) event();
    releaseQuota(spec, ...refused);
    for (const { attempt } of underWay) abandoned.add(attempt.ticket);
    count(hasEnded);
    expect(Number(taken())).toBe(total());
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
  expect(mostStored).toBe(HARD);
});

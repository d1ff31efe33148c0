import { amountIn, MemoryCluster, parseAmounts } from "@pratique/core";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { UsageCounter } from "./usage-counter.js";

const kind = { group: "", version: "v1", kind: "Pod" };
const namespace = (name, isOurs) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name }, isOurs });
const pod = (namespace, name, size, deletionTimestamp) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { namespace, name, deletionTimestamp },
  size,
});
const sizeAt = ({ size, metadata }, now) => (metadata.deletionTimestamp ? size * now : size);

function tallied() {
  const cluster = new MemoryCluster();
  const usageOf = vi.fn((object, now) => parseAmounts({ pods: sizeAt(object, now) }));
  const counter = new UsageCounter({ cluster, kind, counts: ({ isOurs }) => isOurs, usageOf });
  return { cluster, usageOf, usedAt: (now) => Number(amountIn(counter.usedAt(now), "pods").toString()) };
}

test("it equals the plain sum, however objects and their namespaces change", () => {
  const name = fc.constantFrom("a", "b", "c");
  const change = fc.oneof(
    fc.tuple(name, fc.boolean()).map((args) => namespace(...args)),
    fc.tuple(name, name, fc.nat(9), fc.constantFrom(undefined, "soon")).map((args) => pod(...args)),
  );
  fc.assert(
    fc.property(fc.array(fc.array(change)), (batches) => {
      const { cluster, usedAt } = tallied();
      batches.forEach((batch, now) => {
        for (const object of batch) cluster.put(object);
        const ours = cluster.list({ ...kind, kind: "Namespace" }).filter(({ isOurs }) => isOurs);
        const pods = ours.flatMap(({ metadata }) => cluster.list(kind, metadata.name));
        expect(usedAt(now)).toBe(pods.reduce((sum, one) => sum + sizeAt(one, now), 0));
      });
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("a batch lists each namespace once, and measures each object once", () => {
  const { cluster, usageOf, usedAt } = tallied();
  const list = vi.spyOn(cluster, "list");
  for (let i = 0; i < 50; i++) {
    cluster.put(namespace(`n${i}`, true));
    expect(usedAt(0)).toBe(i);
    cluster.put(pod(`n${i}`, "a", 1));
  }
  expect([list.mock.calls.length, usageOf.mock.calls.length]).toEqual([50, 49]);
});

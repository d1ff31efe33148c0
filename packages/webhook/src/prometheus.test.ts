import fc from "fast-check";
import { Histogram, Registry } from "prom-client";
import { expect, test } from "vitest";
import { prometheusMetrics } from "./index.js";

const definition = { name: "things", help: "Things", labelNames: ["sort"] };

test("a histogram is served exactly as prom-client's own would be", async () => {
  const observation = fc.tuple(fc.constantFrom(0, 0.5, 1, 2, 10, 11), fc.constantFrom("a", 'b"\n'));
  const property = fc.asyncProperty(fc.array(observation), async (observations) => {
    const [metrics, registry, buckets] = [prometheusMetrics(), new Registry(), [1, 10]];
    const theirs = new Histogram({ ...definition, name: "pratique_things", buckets, registers: [registry] });
    metrics.histogram({ ...definition, buckets });
    for (const [value, sort] of observations) {
      metrics.histogram({ ...definition, buckets }).observe(value, { sort });
      theirs.observe({ sort }, value);
    }
    expect(await metrics.registry.metrics()).toBe(await registry.metrics());
  });
  await fc.assert(property, { seed: 5, numRuns: 30 });
});

test("a tracked gauge is read at each scrape, until it is removed", async () => {
  const metrics = prometheusMetrics();
  let depth = 1;
  const remove = metrics.gauge(definition).track(() => depth, { sort: "a" });
  depth = 7;
  expect(await metrics.registry.metrics()).toContain('pratique_things{sort="a"} 7');
  remove();
  expect(await metrics.registry.metrics()).not.toContain("sort=");
});

test("a name gives the same metric again, and is refused for one of another shape", async () => {
  const metrics = prometheusMetrics();
  for (const amount of [1, 2]) metrics.counter(definition).add(amount, { sort: "a" });
  expect(await metrics.registry.metrics()).toContain('pratique_things{sort="a"} 3');
  expect(() => metrics.gauge(definition)).toThrow("the metric things is a counter with the labels [sort] already");
});

import { Histogram, Registry } from "prom-client";
import { expect, test } from "vitest";
import { prometheusMetrics } from "./index.js";

const definition = { name: "things", help: "Things", labelNames: ["sort"] };

test("a histogram's series starts at zero, and keeps its counts when it is asked for again", async () => {
  const metrics = prometheusMetrics();
  const series = (from) => from.histogram({ ...definition, buckets: [1] }).series({ sort: "a" });
  const first = series(metrics);
  expect(await metrics.registry.metrics()).toContain('pratique_things_count{sort="a"} 0');
  first.observe(2);
  series(prometheusMetrics(metrics.registry)).observe(0.5);
  expect(await metrics.registry.metrics()).toContain('pratique_things_sum{sort="a"} 2.5');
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

test("each scrape has every figure so far, however they were batched", async () => {
  const metrics = prometheusMetrics();
  const labels = Object.freeze({ sort: "a" });
  const counter = metrics.counter({ ...definition, name: "calls" });
  const series = metrics.histogram({ ...definition, buckets: [1] }).series(labels);
  for (const total of [300, 600]) {
    for (let i = 0; i < 300; i++) {
      counter.add(1, labels);
      series.observe(i % 3);
    }
    const lines = (await metrics.registry.metrics()).split("\n");
    expect(lines).toContain(`pratique_calls{sort="a"} ${total}`);
    expect(lines).toContain(`pratique_things_sum{sort="a"} ${total}`);
    expect(lines).toContain(`pratique_things_bucket{le="1",sort="a"} ${(total * 2) / 3}`);
  }
  expect(() => counter.add(-1, labels)).toThrow("decrease");
  expect(() => series.observe(NaN)).toThrow("cannot observe NaN");
});

test.each([[[]], [["sort"]]])("a histogram with the labels %j reads as prom-client's own does", async (labelNames) => {
  const [metrics, registry] = [prometheusMetrics(), new Registry()];
  const settings = { ...definition, labelNames, buckets: [0.5, 2] };
  const ours = metrics.histogram(settings);
  const theirs = new Histogram({ ...settings, name: "pratique_things", registers: [registry] });
  expect(await metrics.registry.metrics()).toBe(await registry.metrics());
  for (let i = 0; i < 400; i++) {
    const labels = Object.fromEntries(labelNames.map((name) => [name, ["a", 'b"\n'][i % 2]]));
    ours.observe(i % 5, labels);
    theirs.observe(labels, i % 5);
  }
  expect(await metrics.registry.metrics()).toBe(await registry.metrics());
  expect(() => ours.series({ other: "a" })).toThrow('"other"');
});

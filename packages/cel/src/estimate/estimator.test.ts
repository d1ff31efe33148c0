import { expect, test } from "vitest";
import { INT, kubernetesEnvironment, listOf, mapOf, MAX_UINT64, objectType, Range, STRING } from "../index.js";

const row = objectType("Row", { few: listOf(INT), many: listOf(INT) });
const self = objectType("Self", {
  n: INT,
  name: STRING,
  tags: listOf(STRING),
  labels: mapOf(STRING, STRING),
  rows: listOf(row),
});
const SIZES = {
  "": 0,
  n: 0,
  name: 400,
  tags: 10,
  "tags.@items": 200,
  labels: 5,
  "labels.@keys": 0,
  "labels.@values": 100,
  rows: 2,
  "rows.@items.few": 3,
  "rows.@items.many": 1000,
};
const environment = kubernetesEnvironment({ stored: true }).extend({ variables: { self } });
const estimate = (source) => environment.compile(source).estimateCost((path) => SIZES[path.join(".")]);

test.each([
  ["true", 0n, 0n],
  ["has(self.name)", 1n, 1n],
  ["self.n > 0 || self.n < -5", 3n, 6n],
  ["self.n == 1", 2n, 2n],
  ["self.name.startsWith('abc')", 3n, 3n],
  ["self.name.matches('^[a-z]+$')", 4n, 84n],
  ["self.name in ['a', 'b']", 14n, 14n],
  ["self.n > 0 ? self.name + self.name : ''", 3n, 87n],
  ["self.tags.all(t, t.contains('abc'))", 3n, 243n],
  ["self.tags.map(t, t)", 13n, 143n],
  ["self.labels.all(k, self.labels[k].lowerAscii() == 'a')", 3n, 93n],
  ["self.tags.join(',')", 2n, 203n],
  ["self.tags.isSorted()", 2n, 212n],
  ["self.name.replace('a', 'bcd') == self.name", 5n, 124n],
  ["self.tags.sort()", 13n, 223n],
  ["sets.equivalent(self.tags, self.tags)", 5n, 205n],
])("%s costs from %i to %i", (source, min, max) => {
  expect(estimate(source)).toEqual({ min, max });
});

test("a later field of the same item changes the size that a loop is charged for, as on the API server", () => {
  expect(estimate("self.rows.all(r, r.few.all(x, size(r.few) > 0))").max).toBe(57n);
  expect(estimate("self.rows.all(r, r.few.all(x, size(r.many) > 0))").max).toBe(14_015n);
});

test("unknown sizes saturate", () => {
  expect(environment.compile("self.tags.all(a, self.tags.all(b, a == b))").estimateCost().max).toBe(MAX_UINT64);
  expect(Range.UNKNOWN.scaled(0.1).max).toBe(1_844_674_407_370_955_264n);
});

import { MemoryCluster } from "@pratique/core";
import { expect, test } from "vitest";
import { createRequest } from "../../../core/src/requests.fixture.js";
import { Lookups } from "./lookups.js";
import { paramIndexFor } from "./param-index.js";
import { compileParams, nameOf } from "./params.js";

const kind = { group: "", version: "v1", kind: "ConfigMap" };
const params = (name, labels, namespace = "shop") => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace, labels },
});
const stored = [
  params("c", { team: "a", tier: "web" }),
  params("b", { team: "a", tier: "db" }),
  params("a", { team: "b", tier: "" }),
  params("bare"),
  params("elsewhere", { team: "a", tier: "web" }, "lab"),
];
const is = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

test.each([
  { selector: {}, want: ["a", "b", "bare", "c"] },
  { selector: { matchLabels: { team: "a" } }, want: ["b", "c"] },
  { selector: { matchLabels: { tier: "" } }, want: ["a"] },
  { selector: { matchLabels: { tier: "web" }, ...is("team", "In", "a") }, want: ["c"] },
  { selector: { matchLabels: { team: "b" }, ...is("team", "In", "a") }, want: [] },
  { selector: is("tier", "In", "web", "db"), want: ["b", "c"] },
  { selector: is("tier", "NotIn", "web", ""), want: ["b", "bare"] },
  { selector: is("team", "DoesNotExist"), want: ["bare"] },
])("the selector $selector finds its params with no list of their kind", ({ selector, want }) => {
  const cluster = new MemoryCluster(stored);
  cluster.list = () => expect.unreachable();
  const found = compileParams(kind, { selector })(new Lookups(createRequest(params("new")), { cluster }));
  expect(found.map(nameOf)).toEqual(want);
});

test("bindings that differ only in a label's value share an index", () => {
  const indexOf = (team) => paramIndexFor(kind, { matchLabels: { team } }).index;
  expect(indexOf("a")).toBe(indexOf("b"));
});

import { expect, test } from "vitest";
import { additionalIgnoredNamespaces, translateVariables } from "./pepr-variables.js";

test.each([
  { given: { PRATIQUE_RECONCILE_STRATEGY: "kind" }, want: { PRATIQUE_RECONCILE_STRATEGY: "kind" }, warnings: 0 },
  { given: { PRATIQUE_RECONCILE_STRATEGY: "sharded" }, want: {}, warnings: 1 },
  { given: { LOG_LEVEL: "debug" }, want: { PRATIQUE_LOG_LEVEL: "debug" }, warnings: 0 },
  { given: { LOG_LEVEL: "loud" }, want: {}, warnings: 0 },
  { given: { LOG_LEVEL: "debug", PRATIQUE_LOG_LEVEL: "warn" }, want: { PRATIQUE_LOG_LEVEL: "warn" }, warnings: 0 },
])("$given gives $want", ({ given, want, warnings }) => {
  const warned = [];
  expect({ ...translateVariables(given, (message) => warned.push(message)), LOG_LEVEL: undefined }).toEqual(want);
  expect(warned).toHaveLength(warnings);
});

test("further ignored namespaces are a list of names", () => {
  const read = (text) => additionalIgnoredNamespaces({ PRATIQUE_ADDITIONAL_IGNORED_NAMESPACES: text });
  expect([undefined, "", "a, b,"].map(read)).toEqual([[], [], ["a", "b"]]);
  expect(() => read("a b")).toThrow('holds "a b", which is not a namespace');
});

import { expect, test } from "vitest";
import { didYouMean } from "./index.js";

test.each([
  ["validatons", "validations"],
  ["valdiations", "validations"],
  ["match_constraints", "matchConstraints"],
  ["Name", "name"],
  ["nmae", "name"],
  ["mode", undefined],
  ["x".repeat(100_000), undefined],
])("a near miss gets a suggestion: %#", (given, meant) => {
  const known = ["name", "validations", "variables", "matchConditions", "matchConstraints"];
  expect(didYouMean(given, known)).toBe(meant ? `; did you mean "${meant}"?` : "");
});

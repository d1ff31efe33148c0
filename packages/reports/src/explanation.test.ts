import { expect, test } from "vitest";
import { renderSteps } from "./explanation.js";

test("policies that share a name are told apart by their ids", () => {
  const step = (policy, id) => ({ policy, id, phase: "validate", matched: true, notes: [] });
  const twice = step("again", "rules/again");
  const steps = [step("tenants", "tenants/quota"), step("tenants", "tenants/hosts"), twice, twice];
  const lines = renderSteps({ steps, findings: [] }, {}, { notes: (notes) => notes });
  expect(lines.map((line) => /validate (.*):/.exec(line)[1])).toEqual([
    "tenants/quota",
    "tenants/hosts",
    "again",
    "again",
  ]);
});

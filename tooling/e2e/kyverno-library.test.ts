import { expect, test } from "vitest";
import { failedSuites, folders, policyFiles } from "../bench/inputs/kyverno-library.js";
import { pratique } from "./command.fixture.js";

const checkout = process.env.KYVERNO_POLICIES_CHECKOUT;
const resultsOf = async (args) =>
  JSON.parse((await pratique([...args, "--output", "json"], { cwd: checkout })).stdout).results;

test.skipIf(!checkout)("nearly all of Kyverno's library loads, and the rest is refused by name", async () => {
  const results = await resultsOf(["lint", ...policyFiles(checkout)]);
  const refusals = results
    .filter(({ valid }) => !valid)
    .map(({ source, problems }) => `${source}: ${problems.find(({ severity }) => severity === "error").message}`);
  console.log([...refusals, `${results.length - refusals.length} of ${results.length} policies load`].join("\n"));
  expect(refusals.filter((refusal) => !refusal.includes("is not supported"))).toEqual([]);
  expect(1 - refusals.length / results.length).toBeGreaterThanOrEqual(0.93);
});

test.skipIf(!checkout)("nearly all of its suites pass", async () => {
  const { all, failed } = failedSuites(await resultsOf(["test", ...folders(checkout)]));
  const reasons = [...failed].map(([suite, failure]) => `${suite}: ${failure}`);
  console.log([...reasons, `${all.size - failed.size} of ${all.size} suites pass`].join("\n"));
  expect(1 - failed.size / all.size).toBeGreaterThanOrEqual(0.97);
});

import { InputError, messageOf } from "@pratique/core";
import type { CheckerOptions } from "@pratique/offline";
import { type Failure, failuresOf } from "./expectation.js";
import { play } from "./scenario.js";
import type { DeclaredTest } from "./test-file.js";

export interface TestResult {
  name: string;
  source: string;
  failures: Failure[];
  /** Every policy that was loaded, and whether the test's request reached it. */
  policies: { policy: string; matched: boolean }[];
}

/** Throws an `InputError` if the test cannot be run at all, as when a policy does not load. */
export async function runTest(test: DeclaredTest, options: Omit<CheckerOptions, "policies">): Promise<TestResult> {
  const { name, source, policies } = test;
  try {
    const played = await play(test, { ...options, policies });
    return { name, source, failures: failuresOf(test.expect, played), policies: played.outcome.steps ?? [] };
  } catch (cause) {
    throw new InputError(`${source}: ${messageOf(cause)}`, { cause });
  }
}

export function unreachedPolicies(results: TestResult[]): string[] {
  const steps = results.flatMap(({ policies }) => policies);
  const reached = new Set(steps.filter(({ matched }) => matched).map(({ policy }) => policy));
  return [...new Set(steps.map(({ policy }) => policy))].filter((policy) => !reached.has(policy));
}

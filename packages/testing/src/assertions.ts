import { AssertionError } from "node:assert";
import { type CheckResult, SHOW_SECRETS, toCheckResult } from "@pratique/reports";
import { describeFailure, type Failure, failuresOf, needFailuresOf } from "./expectation.js";
import { type TestOptions, TestRunner } from "./runner.js";
import { readTests } from "./read-tests.js";
import { type Expectation, readScenario, type Scenario } from "./test-file.js";

export interface RunnableTest {
  name: string;
  /** The file and line. */
  source: string;
  /** Rejects with an `AssertionError` if the test fails. */
  run: () => Promise<void>;
}

/** The declarative tests in files and folders, for a test runner: `test(name, run)`. */
export async function loadTests(paths: string | string[] = ".", options: TestOptions = {}): Promise<RunnableTest[]> {
  const runner = new TestRunner(options);
  return (await readTests([paths].flat())).map((test) => ({
    name: test.name,
    source: test.source,
    run: async () => refuse((await runner.run(test)).failures),
  }));
}

/** Judges one request as a declarative test would. With `expect`, it rejects with an `AssertionError` unless that holds. */
export async function judge(
  policies: string | string[],
  scenario: Scenario & { expect?: Expectation },
  options: TestOptions = {},
): Promise<CheckResult> {
  const { expect, ...request } = readScenario(scenario);
  const judged = await new TestRunner(options).judge({ ...request, expect, policies: [policies].flat() }, true);
  // A missing need is not in the result, so the caller could not assert on it.
  refuse(expect ? failuresOf(expect, judged) : needFailuresOf(judged));
  // The caller asserts on the values, and prints nothing.
  return toCheckResult({ ...judged, redaction: SHOW_SECRETS });
}

function refuse(failures: Failure[]): void {
  if (failures.length > 0) throw new AssertionError({ message: failures.map(describeFailure).join("\n") });
}

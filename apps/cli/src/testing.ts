import { AssertionError } from "node:assert";
import type { CheckerOptions } from "@pratique/offline";
import { type CheckResult, SHOW_SECRETS, toCheckResult } from "@pratique/reports";
import {
  describeFailure,
  type Expectation,
  type Failure,
  failuresOf,
  play,
  readScenario,
  readTests,
  runTest,
  type Scenario,
} from "@pratique/testing";
import { provideAuthoringModules } from "./authoring-modules.js";

export type { CheckResult, Expectation, Scenario };

/** What `pratique test` takes as flags. */
export type TestOptions = Omit<
  CheckerOptions,
  "policies" | "provide" | "cluster" | "documents" | "user" | "namespace" | "explain"
>;

export interface RunnableTest {
  name: string;
  /** The file and line. */
  source: string;
  /** Rejects with an `AssertionError` if the test fails. */
  run: () => Promise<void>;
}

/** The declarative tests in files and folders, for a test runner: `test(name, run)`. */
export async function loadTests(paths: string | string[] = ".", options: TestOptions = {}): Promise<RunnableTest[]> {
  const tests = await readTests([paths].flat());
  return tests.map((test) => ({
    name: test.name,
    source: test.source,
    run: async () => refuse((await runTest(test, withModules(options))).failures),
  }));
}

/** Judges one request as a declarative test would. With `expect`, it rejects with an `AssertionError` unless that holds. */
export async function judge(
  policies: string | string[],
  scenario: Scenario & { expect?: Expectation },
  options: TestOptions = {},
): Promise<CheckResult> {
  const { expect, ...request } = readScenario(scenario);
  const played = await play(request, { ...withModules(options), policies: [policies].flat() });
  if (expect) refuse(failuresOf(expect, played));
  // The caller asserts on the values, and prints nothing.
  return toCheckResult({ ...played, redaction: SHOW_SECRETS });
}

function withModules(options: TestOptions): Omit<CheckerOptions, "policies"> {
  return { ...options, provide: provideAuthoringModules };
}

function refuse(failures: Failure[]): void {
  if (failures.length > 0) throw new AssertionError({ message: failures.map(describeFailure).join("\n") });
}

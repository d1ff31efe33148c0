export type { CheckResult } from "@pratique/reports";
export {
  type Expectation,
  judge,
  loadTests,
  type RunnableTest,
  type Scenario,
  type TestOptions,
} from "@pratique/testing";

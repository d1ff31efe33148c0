export { judge, loadTests, type RunnableTest } from "./assertions.js";
export { type TestOptions, type TestResult, TestRunner } from "./runner.js";
export { type DeclaredTest, type Expectation, type Scenario } from "./test-file.js";
export type { KyvernoTest } from "./kyverno/suite-file.js";
export { readTests, type Test } from "./read-tests.js";
export { testReport } from "./test-report.js";
export { watchTests } from "./watch.js";

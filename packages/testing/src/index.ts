export { judge, loadTests, type RunnableTest } from "./assertions.js";
export { type TestOptions, type TestResult, TestRunner } from "./runner.js";
export { type DeclaredTest, type Expectation, readTests, type Scenario } from "./test-file.js";
export { testReport } from "./test-report.js";
export { watchTests } from "./watch.js";

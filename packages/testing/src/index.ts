export { type Failure, failuresOf } from "./expectation.js";
export { runTest, type TestResult } from "./run.js";
export { play } from "./scenario.js";
export { type DeclaredTest, type Expectation, readScenario, readTests, type Scenario } from "./test-file.js";
export { describeFailure, testReport } from "./test-report.js";
export { watchTests } from "./watch.js";

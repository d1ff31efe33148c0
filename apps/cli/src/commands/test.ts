import { printNotice } from "@pratique/reports";
import type { DeclaredTest, TestResult } from "@pratique/testing";
import type { Command } from "commander";
import { ExitStatus } from "../exit-status.js";
import { addLogOptions, deferredLogger, type LogFlags } from "../logging.js";
import { addOutputOption, type OutputFlags, printReport } from "../output.js";
import { addRunOptions, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { containStrayErrors } from "../stray-errors.js";

interface TestFlags extends PolicyFlags, LogFlags, OutputFlags {
  watch?: boolean;
}

export function addTestCommand(program: Command): void {
  const command = program
    .command("test")
    .description("run the declarative tests in *.test.yaml files")
    .argument("[path...]", "files or folders", ["."])
    .option("-w, --watch", "run them again whenever a test, a policy or a manifest changes");
  addLogOptions(addOutputOption(addRunOptions(command)), "warn").action(test);
}

async function test(paths: string[], flags: TestFlags): Promise<void> {
  const log = deferredLogger(flags);
  containStrayErrors(log);
  const { runTest } = await import("@pratique/testing");
  const { readTests } = await import("@pratique/testing");
  const { testReport } = await import("@pratique/testing");

  async function runAll(tests: DeclaredTest[], onImport?: (file: string) => void): Promise<void> {
    // Each test loads its policies afresh, and would repeat their notices.
    const notices = new Set<string>();
    const options = {
      ...policyOptionsOf({ ...flags, policies: [] }, (message) => notices.add(message)),
      log,
      onImport,
    };
    const results: TestResult[] = [];
    for (const one of tests) results.push(await runTest(one, options));
    notices.forEach((message) => printNotice(message));
    await printReport(testReport(results), flags.output);
    process.exitCode = results.some(({ failures }) => failures.length > 0) ? ExitStatus.negative : ExitStatus.allWell;
  }

  if (flags.watch) await (await import("@pratique/testing")).watchTests(paths, runAll);
  else await runAll(await readTests(paths));
}

import { PRESET_NAMES } from "@pratique/presets/names";
import { printNotice } from "@pratique/reports";
import type { Test, TestResult } from "@pratique/testing";
import type { Command } from "commander";
import { ExitStatus } from "../exit-status.js";
import { addLogOptions, deferredLogger, type LogFlags } from "../logging.js";
import { addOutputOption, type OutputFlags, printReport } from "../output.js";
import { addRunOptions, ListOption, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { containStrayErrors } from "../stray-errors.js";

interface TestFlags extends PolicyFlags, LogFlags, OutputFlags {
  watch?: boolean;
  builtIn: boolean;
}

export function addTestCommand(program: Command): void {
  const command = program
    .command("test")
    .description("run the declarative tests in *.test.yaml and kyverno-test.yaml files")
    .argument("[path...]", "files or folders", ["."])
    .addOption(new ListOption("--policies <path>", "a file or folder of policies, for test files that name none"))
    .addOption(new ListOption("--cluster <path>", "the objects that exist already, for test files that name none"))
    .option("--no-built-in", "leave out the API server's admission plugins and its validation of built-in kinds")
    .option("-w, --watch", "run them again whenever a test, a policy or a manifest changes");
  addLogOptions(addOutputOption(addRunOptions(command)), "warn").action(test);
}

async function test(paths: string[], flags: TestFlags): Promise<void> {
  const log = deferredLogger(flags);
  containStrayErrors(log);
  const { readTests, testReport, TestRunner, watchTests } = await import("@pratique/testing");
  const options = { ...policyOptionsOf({ policies: [], ...flags }, printNotice), builtIn: flags.builtIn, log };

  async function runAll(tests: Test[], onImport?: (file: string) => void): Promise<void> {
    const runner = new TestRunner({ ...options, onImport });
    const results: TestResult[] = [];
    for (const one of tests) results.push(await runner.run(one));
    // The presets have tests of their own.
    const unreached = runner.unreached.filter((name) => !PRESET_NAMES.some((preset) => name.startsWith(`${preset}/`)));
    await printReport(testReport(results, unreached), flags.output);
    process.exitCode = results.some(({ failures }) => failures.length > 0) ? ExitStatus.negative : ExitStatus.allWell;
    if (results.some(({ isBroken }) => isBroken)) process.exitCode = ExitStatus.couldNotRun;
  }

  if (flags.watch) await watchTests(paths, runAll, [...options.policies, ...(options.cluster ?? [])]);
  else await runAll(await readTests(paths));
}

import { createRequire } from "node:module";
import { printError } from "@pratique/reports";
import { Command, CommanderError } from "commander";
import { addBuildCommand } from "./commands/build.js";
import { addCheckCommand } from "./commands/check.js";
import { addConvertCommand } from "./commands/convert.js";
import { addEvalCommand } from "./commands/eval.js";
import { addInitCommand } from "./commands/init.js";
import { addLintCommand } from "./commands/lint.js";
import { addMigrateCommand } from "./commands/migrate.js";
import { addPoliciesCommand } from "./commands/policies.js";
import { addScanCommand } from "./commands/scan.js";
import { addServeCommand } from "./commands/serve.js";
import { addUninstallCommand } from "./commands/uninstall.js";
import { addTestCommand } from "./commands/test.js";
import { ExitStatus } from "./exit-status.js";
import { addSettings } from "./settings/index.js";
import { flushStandardStreams, guardStandardStreams } from "./standard-streams.js";

/** Runs the command line of this process, and ends the process. */
export async function run(): Promise<never> {
  guardStandardStreams();
  // Node would end with a status of its own if a policy's top-level await never settled.
  process.once("beforeExit", () => {
    fail("a policy waits for something that can never happen");
    process.exit();
  });

  try {
    await createProgram().parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) fail(error);
    else if (error.exitCode !== 0) process.exitCode = ExitStatus.couldNotRun;
  }
  // A policy may have left a timer or a socket open, so the process is ended, once its output is out.
  const failedWrite = await flushStandardStreams();
  if (failedWrite) {
    fail(failedWrite);
    await flushStandardStreams();
  }
  process.exit();
}

export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)("../package.json") as { version: string };
  const program = new Command("pratique")
    .description("Mutate and validate what enters a Kubernetes cluster, and get the same verdict offline.")
    .version(version)
    .exitOverride()
    .showHelpAfterError("Add --help to see the options.");
  addInitCommand(program);
  addCheckCommand(program);
  addTestCommand(program);
  addPoliciesCommand(program);
  addLintCommand(program);
  addEvalCommand(program);
  addConvertCommand(program);
  addScanCommand(program);
  addServeCommand(program);
  addBuildCommand(program);
  addMigrateCommand(program);
  addUninstallCommand(program);
  addSettings(program);
  return program;
}

function fail(error: unknown): void {
  printError(error);
  process.exitCode = ExitStatus.couldNotRun;
}

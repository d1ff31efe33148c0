import { createRequire } from "node:module";
import { getOwn } from "@pratique/core";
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
import { optimizeLate } from "./optimizer.js";
import { addSettings } from "./settings/index.js";
import { flushStandardStreams, guardStandardStreams } from "./standard-streams.js";

const COMMANDS: Record<string, (program: Command) => void> = {
  init: addInitCommand,
  check: addCheckCommand,
  test: addTestCommand,
  policies: addPoliciesCommand,
  lint: addLintCommand,
  eval: addEvalCommand,
  convert: addConvertCommand,
  scan: addScanCommand,
  serve: addServeCommand,
  build: addBuildCommand,
  migrate: addMigrateCommand,
  uninstall: addUninstallCommand,
};

const LONG_RUNNING = ["serve", "scan"];

/** Runs the command line of this process, and ends the process. */
export async function run(): Promise<never> {
  guardStandardStreams();
  // Node would end with a status of its own if a policy's top-level await never settled.
  process.once("beforeExit", () => {
    fail("a policy waits for something that can never happen");
    process.exit();
  });

  try {
    await createProgram(process.argv[2]).parseAsync();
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

/** If `only` names a command, the others are left out, since setting up all their options slows the start. */
export function createProgram(only = ""): Command {
  const { version } = createRequire(import.meta.url)("../package.json") as { version: string };
  const program = new Command("pratique")
    .description("Mutate and validate what enters a Kubernetes cluster, and get the same verdict offline.")
    .version(version)
    .exitOverride()
    .showHelpAfterError("Add --help to see the options.")
    .hook("preAction", (_program, command) => {
      if (!LONG_RUNNING.includes(command.name())) optimizeLate();
    });
  const named = getOwn(COMMANDS, only);
  for (const add of named ? [named] : Object.values(COMMANDS)) add(program);
  addSettings(program, () => (named ? createProgram() : program));
  return program;
}

function fail(error: unknown): void {
  printError(error);
  process.exitCode = ExitStatus.couldNotRun;
}

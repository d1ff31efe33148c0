import { createChecker } from "@pratique/server";
import type { Command } from "commander";
import { addApplierOptions, type ApplierFlags, userOf } from "../applier-flags.js";
import { ExitStatus } from "../exit-status.js";
import { readInputs } from "../inputs.js";
import { addLogOptions, createLogger, type LogFlags } from "../logging.js";
import { addPolicyOptions, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { type Checked, toCheckResult } from "../reports/check-result.js";
import { addOutputOption, type OutputFlags, printJson } from "../reports/output.js";
import { containStrayErrors } from "../stray-errors.js";
import { outputColors, printNotice } from "../reports/terminal.js";

interface CheckFlags extends PolicyFlags, ApplierFlags, LogFlags, OutputFlags {}

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("judge manifests or AdmissionReviews against policies, with no cluster")
    .argument("<input...>", "files, folders, or - for standard input");
  addApplierOptions(addPolicyOptions(command));
  addLogOptions(addOutputOption(command), "warn").action(check);
}

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  const log = await createLogger(flags);
  containStrayErrors(log);
  const options = policyOptionsOf(flags, printNotice);
  const documents = await readInputs(paths, [...options.policies, ...(options.cluster ?? [])]);
  const checker = await createChecker({ ...options, namespace: flags.namespace, user: userOf(flags), log });

  const checked: Checked[] = [];
  for (const document of documents) checked.push({ document, outcome: await checker.check(document) });
  await checker.stop();

  if (flags.output === "json") printJson({ results: checked.map(toCheckResult) });
  else process.stdout.write((await import("../reports/check-text.js")).renderCheck(checked, outputColors()));
  process.exitCode = checked.every(({ outcome }) => outcome.allowed) ? ExitStatus.allWell : ExitStatus.negative;
}

import {
  type Checked,
  checkReport,
  FORMATS,
  type Judge,
  maskingSecrets,
  NO_COLORS,
  printNotice,
  SHOW_SECRETS,
} from "@pratique/reports";
import type { Command } from "commander";
import { addApplierOptions, type ApplierFlags, userOf } from "../applier-flags.js";
import { ExitStatus } from "../exit-status.js";
import { readInputs } from "../inputs.js";
import { addLogOptions, deferredLogger, type LogFlags } from "../logging.js";
import { addOutputOption, type OutputFlags, printReport } from "../output.js";
import { addPolicyOptions, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { containStrayErrors } from "../stray-errors.js";

interface CheckFlags extends PolicyFlags, ApplierFlags, LogFlags, OutputFlags<"yaml"> {
  explain?: boolean;
  showSecrets?: boolean;
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("judge manifests or AdmissionReviews against policies, with no cluster")
    .argument("<input...>", "files, folders, or - for standard input");
  addApplierOptions(addPolicyOptions(command))
    .option("--explain", "tell what each policy did, or why it did not match")
    .option("--show-secrets", "do not mask the values of Secrets");
  addLogOptions(addOutputOption(command, [...FORMATS, "yaml"]), "warn").action(check);
}

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  const log = deferredLogger(flags);
  containStrayErrors(log);
  const options = policyOptionsOf(flags, printNotice);
  const documents = await readInputs(paths, [...options.policies, ...(options.cluster ?? [])]);
  const { createChecker } = await import("@pratique/offline");
  const checker = await createChecker({
    ...options,
    namespace: flags.namespace,
    user: userOf(flags),
    explain: flags.explain,
    log,
  });

  const checked: Checked[] = [];
  const judge: Judge = flags.showSecrets
    ? async (document, run) => ({ document, outcome: await run(), redaction: SHOW_SECRETS })
    : maskingSecrets(documents, checker.secrets());
  for (const document of documents) checked.push(await judge(document, () => checker.check(document)));
  await checker.stop();

  if (flags.output === "yaml") await printManifests(checked);
  else await printReport(checkReport(checked), flags.output);
  process.exitCode = checked.every(({ outcome }) => outcome.allowed) ? ExitStatus.allWell : ExitStatus.negative;
}

/** The admitted manifests go down the pipe, and whatever the policies had to say goes to the user. */
async function printManifests(checked: Checked[]): Promise<void> {
  process.stdout.write((await import("@pratique/reports")).renderManifests(checked));
  if (checked.every(({ outcome }) => outcome.findings.length === 0 && !outcome.steps)) return;
  process.stderr.write(await checkReport(checked).text(NO_COLORS));
}

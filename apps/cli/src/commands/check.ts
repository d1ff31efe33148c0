import { type ClusterView, InputError, type SourceDocument } from "@pratique/core";
import type { CheckerOptions } from "@pratique/offline";
import {
  type Checked,
  checkReport,
  FORMATS,
  type Judge,
  maskingLiveSecrets,
  maskingSecrets,
  NO_COLORS,
  printNotice,
  SHOW_SECRETS,
} from "@pratique/reports";
import { type Command, Option } from "commander";
import { accessOf, addKubeconfigOptions, type KubeconfigFlags } from "../access-flags.js";
import { addApplierOptions, type ApplierFlags, userOf } from "../applier-flags.js";
import { ExitStatus } from "../exit-status.js";
import { readInputs } from "../inputs.js";
import { addLogOptions, deferredLogger, type LogFlags } from "../logging.js";
import { optimizeFor } from "../optimizer.js";
import { addOutputOption, type OutputFlags, printReport } from "../output.js";
import { addPolicyOptions, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { containStrayErrors } from "../stray-errors.js";

interface CheckFlags extends KubeconfigFlags, PolicyFlags, ApplierFlags, LogFlags, OutputFlags<"yaml"> {
  builtIn: boolean;
  failOn?: "warn" | "audit";
  explain?: boolean;
  showSecrets?: boolean;
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("judge manifests or AdmissionReviews as the API server and the policies would")
    .argument("<input...>", "files, folders, or - for standard input");
  const failOn = new Option(
    "--fail-on <finding>",
    "also end with status 1 for a warning; with audit, for an audit finding too",
  );
  addApplierOptions(addPolicyOptions(command));
  addKubeconfigOptions(command, "read the objects that exist from the cluster of this file's current context")
    .option("--no-built-in", "leave out the API server's admission plugins and its validation of built-in kinds")
    .addOption(failOn.choices(["warn", "audit"]))
    .option("--explain", "show what each policy did, or why it did not match")
    .option("--show-secrets", "do not mask the values of Secrets");
  addLogOptions(addOutputOption(command, [...FORMATS, "html", "yaml"]), "warn").action(check);
}

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  const { namespace, builtIn, explain } = flags;
  const access = accessOf(flags);
  const log = deferredLogger(flags);
  containStrayErrors(log);
  const policyOptions = policyOptionsOf({ ...flags, policies: flags.policies ?? [] }, printNotice);
  const options = { ...policyOptions, namespace, builtIn, explain, user: userOf(flags), log };
  const documents = await readInputs(paths, [...options.policies, ...(options.cluster ?? [])], builtIn);
  optimizeFor(documents.length);
  const hasPolicies =
    options.policies.length > 0 || Boolean(options.presets?.length) || options.clusterPolicies === true;
  if (!hasPolicies && documents.every(({ object }) => object.kind === "AdmissionReview")) {
    throw new InputError(
      "no policies are given, and only policies judge an AdmissionReview; name some with --policies",
    );
  }

  const judgeIn = (live?: ClusterView, ofServer?: Partial<CheckerOptions>): Promise<Checked[]> =>
    judgeAll(documents, { ...options, live, ...(flags.kubernetesVersion === undefined && ofServer) }, flags);
  const checked = await (access === undefined
    ? judgeIn()
    : (await import("@pratique/server")).readCluster(access, log, judgeIn));

  if (!hasPolicies) printNotice("no policies are given, so only the built-in checks ran; add --policies or --preset");
  if (flags.output === "yaml") await printManifests(checked);
  else await printReport(checkReport(checked), flags.output);
  process.exitCode = checked.some(({ outcome }) => fails(outcome, flags)) ? ExitStatus.negative : ExitStatus.allWell;
}

async function judgeAll(documents: SourceDocument[], options: CheckerOptions, flags: CheckFlags): Promise<Checked[]> {
  const { createChecker } = await import("@pratique/offline");
  const liveMask = options.live && !flags.showSecrets ? maskingLiveSecrets(documents) : undefined;
  const checker = await createChecker({ ...options, onRead: liveMask?.onRead });
  try {
    if (liveMask) checker.secrets().forEach(liveMask.onRead);
    const judge: Judge = flags.showSecrets
      ? async (document, run) => ({ document, outcome: await run(), redaction: SHOW_SECRETS })
      : (liveMask?.judge ?? maskingSecrets(documents, checker.secrets()));
    return await checker.checkAll(documents, judge);
  } finally {
    await checker.stop();
  }
}

function fails({ allowed, findings, pods }: Checked["outcome"], flags: CheckFlags): boolean {
  const { failOn } = flags;
  if (!allowed || (pods && fails(pods, flags))) return true;
  return failOn !== undefined && findings.some(({ action }) => action === "warn" || action === failOn);
}

/** The admitted manifests go down the pipe, and whatever the policies had to say goes to the user. */
async function printManifests(checked: Checked[]): Promise<void> {
  process.stdout.write((await import("@pratique/reports/manifests")).renderManifests(checked));
  const hasNews = ({ outcome: { findings, pods, exceptions, steps } }: Checked): boolean =>
    Boolean(findings.length || pods?.findings.length || exceptions || steps);
  if (!checked.some(hasNews)) return;
  process.stderr.write(await checkReport(checked).text(NO_COLORS));
}

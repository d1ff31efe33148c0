import { DEFAULT_NAMESPACE, InputError } from "@pratique/core";
import { FORMATS, maskingScan, printNotice, scanReport, type ScanResult } from "@pratique/reports";
import type { Command } from "commander";
import { accessOf, addKubeconfigOptions, type KubeconfigFlags } from "../access-flags.js";
import { addUserOptions, type UserFlags, userOf } from "../applier-flags.js";
import { ExitStatus } from "../exit-status.js";
import { addLogOptions, deferredLogger, type LogFlags } from "../logging.js";
import { addOutputOption, type OutputFlags, printReport } from "../output.js";
import {
  addRunOptions,
  ListOption,
  parseNamespace,
  policiesOption,
  type PolicyFlags,
  policyOptionsOf,
  presetOption,
} from "../policy-flags.js";
import { progressBar } from "../progress-bar.js";
import { containStrayErrors } from "../stray-errors.js";

interface ScanFlags extends KubeconfigFlags, PolicyFlags, UserFlags, LogFlags, OutputFlags {
  baseline?: string[];
  baselinePreset?: string[];
  writeExceptions?: string;
  id?: string;
  storeNamespace?: string;
}

export function addScanCommand(program: Command): void {
  const command = program.command("scan").description("judge what is in a cluster already, without changing it");
  addKubeconfigOptions(command, "the cluster to read; by default the one that kubectl would use")
    .addOption(policiesOption())
    .addOption(new ListOption("--baseline <path>", "other policies; show only the verdicts that differ from theirs"))
    .addOption(presetOption("--baseline-preset <name>", "a preset that belongs to the baseline"))
    .option("--write-exceptions <file>", "write the narrowest PolicyExceptions that cover the denials")
    .option("--id <name>", "the installation whose Store the policies read; by default pratique")
    .option("--store-namespace <name>", `the namespace of that Store; by default ${DEFAULT_NAMESPACE}`, parseNamespace);
  addLogOptions(addOutputOption(addRunOptions(addUserOptions(command)), [...FORMATS, "html"]), "warn").action(scan);
}

async function scan(flags: ScanFlags): Promise<void> {
  const log = deferredLogger(flags);
  containStrayErrors(log);
  const { baselinePreset: baselinePresets, id, storeNamespace: namespace } = flags;
  const baseline = flags.baseline ?? (baselinePresets && []);
  const results: ScanResult[] = [];
  const { scanCluster } = await import("@pratique/server");
  const { judged, gaps, exceptions } = await scanCluster({
    ...policyOptionsOf(flags, printNotice),
    access: accessOf(flags) ?? { asKubectl: { env: process.env } },
    baseline,
    baselinePresets,
    writesExceptions: flags.writeExceptions !== undefined,
    id,
    namespace,
    user: userOf(flags),
    log,
    ...maskingScan((result) => results.push(result)),
    progress: ({ resource }, done, total) => progressBar.show(resource, done, total),
  }).finally(() => progressBar.clear());

  await printReport(scanReport(results, { scanned: judged, comparing: baseline !== undefined, gaps }), flags.output);
  const { UNWATCHED_NAMESPACES } = await import("@pratique/engine");
  const skipped = UNWATCHED_NAMESPACES.filter((name) => results.some(({ resource }) => resource.namespace === name));
  for (const name of skipped)
    printNotice(`objects in ${name} are judged here, but a registered webhook skips that namespace`);
  if (exceptions && flags.writeExceptions !== undefined) {
    await (await import("../exceptions-file.js")).writeExceptions(flags.writeExceptions, exceptions);
  }
  if (gaps.length > 0) throw new InputError(`the scan is incomplete, as it could not read:\n  ${gaps.join("\n  ")}`);
  const passes = results.every(({ allowed, pods }) => allowed && pods?.allowed !== false);
  process.exitCode = passes ? ExitStatus.allWell : ExitStatus.negative;
}

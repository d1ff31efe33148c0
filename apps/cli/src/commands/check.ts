import type { UserInfo } from "@pratique/core";
import { createChecker } from "@pratique/server";
import type { Command } from "commander";
import { ExitStatus } from "../exit-status.js";
import { readInputs } from "../inputs.js";
import { addLogOptions, createLogger, type LogFlags } from "../logging.js";
import { addPolicyOptions, ListOption, parseNamespace, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { type Checked, toCheckResult } from "../reports/check-result.js";
import { addOutputOption, type OutputFlags, printJson } from "../reports/output.js";
import { containStrayErrors } from "../stray-errors.js";
import { outputColors, printNotice } from "../reports/terminal.js";

interface CheckFlags extends PolicyFlags, LogFlags, OutputFlags {
  namespace: string;
  as?: string;
  asGroup?: string[];
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("judge manifests or AdmissionReviews against policies, with no cluster")
    .argument("<input...>", "files, folders, or - for standard input");
  addPolicyOptions(command)
    .option("-n, --namespace <name>", "for manifests that name none", parseNamespace, "default")
    .option("--as <user>", "who applies the manifests; by default an administrator")
    .addOption(new ListOption("--as-group <group>", "a group of that user"));
  addLogOptions(addOutputOption(command), "warn").action(check);
}

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  const log = await createLogger(flags);
  containStrayErrors(log);
  const options = policyOptionsOf(flags, log, printNotice);
  const documents = await readInputs(paths, [...options.policies, ...(options.cluster ?? [])]);
  const checker = await createChecker({ ...options, namespace: flags.namespace, user: userOf(flags), log });

  const checked: Checked[] = [];
  for (const document of documents) checked.push({ document, outcome: await checker.check(document) });
  await checker.stop();

  if (flags.output === "json") printJson({ results: checked.map(toCheckResult) });
  else process.stdout.write((await import("../reports/check-text.js")).renderCheck(checked, outputColors()));
  process.exitCode = checked.every(({ outcome }) => outcome.allowed) ? ExitStatus.allWell : ExitStatus.negative;
}

/** As the API server completes an impersonated user. */
function userOf({ as, asGroup = [] }: CheckFlags): UserInfo | undefined {
  if (as === undefined && asGroup.length === 0) return undefined;
  const namespace = /^system:serviceaccount:([^:]+):[^:]+$/.exec(as ?? "")?.[1];
  const implied =
    namespace && asGroup.length === 0 ? ["system:serviceaccounts", `system:serviceaccounts:${namespace}`] : [];
  const isAnonymous = as === "system:anonymous" || asGroup.includes("system:unauthenticated");
  const standing = isAnonymous ? "system:unauthenticated" : "system:authenticated";
  return { username: as ?? "user", groups: [...new Set([...asGroup, ...implied, standing])] };
}

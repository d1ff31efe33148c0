import { policyListReport, printNotice } from "@pratique/reports";
import type { Command } from "commander";
import { addLogOptions, deferredLogger, type LogFlags } from "../logging.js";
import { addOutputOption, type OutputFlags, printReport } from "../output.js";
import { addPolicyOptions, type PolicyFlags, policyOptionsOf } from "../policy-flags.js";
import { containStrayErrors } from "../stray-errors.js";

export function addPoliciesCommand(program: Command): void {
  const command = program.command("policies").description("list the policies that load, with their ids and modes");
  addLogOptions(addOutputOption(addPolicyOptions(command), ["text", "json"]), "warn").action(policies);
}

async function policies(flags: PolicyFlags & LogFlags & OutputFlags): Promise<void> {
  const log = deferredLogger(flags);
  containStrayErrors(log);
  const options = policyOptionsOf(flags, printNotice);
  const { loadPolicyList } = await import("@pratique/offline");
  await printReport(policyListReport(await loadPolicyList({ ...options, log })), flags.output);
}

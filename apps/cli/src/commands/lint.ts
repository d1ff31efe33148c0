import { lintReport, type LintResult, resourceOf } from "@pratique/reports";
import type { Command } from "commander";
import { ExitStatus } from "../exit-status.js";
import { readInputs } from "../inputs.js";
import { addOutputOption, type OutputFlags, printReport } from "../output.js";
import { addVersionOption, type VersionFlags } from "../version-flag.js";

interface LintFlags extends OutputFlags, VersionFlags {
  costs?: boolean;
}

export function addLintCommand(program: Command): void {
  const command = program
    .command("lint")
    .description("tell whether each policy document would be accepted")
    .argument("<input...>", "files, folders, or - for standard input")
    .option("--costs", "show what each CEL rule of a CRD costs, and the bounds that would make it fit");
  addOutputOption(addVersionOption(command)).action(lint);
}

async function lint(paths: string[], flags: LintFlags): Promise<void> {
  const { lintDocument, lintWithCosts } = await import("@pratique/offline");
  const results: LintResult[] = [];
  for (const document of await readInputs(paths)) {
    const { problems, costs } = flags.costs
      ? await lintWithCosts(document, flags)
      : { problems: await lintDocument(document, flags) };
    const valid = problems.every(({ severity }) => severity !== "error");
    results.push({ source: document.source, resource: resourceOf(document.object), valid, problems, costs });
  }

  await printReport(lintReport(results), flags.output);
  process.exitCode = results.every(({ valid }) => valid) ? ExitStatus.allWell : ExitStatus.negative;
}

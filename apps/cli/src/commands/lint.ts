import { lintReport, type LintResult, resourceOf } from "@pratique/reports";
import type { Command } from "commander";
import { provideAuthoringModules } from "../authoring-modules.js";
import { ExitStatus } from "../exit-status.js";
import { readInputs } from "../inputs.js";
import { addOutputOption, type OutputFlags, printReport } from "../output.js";
import { ListOption, type PolicyFlags, policiesOption, presetOption } from "../policy-flags.js";
import { addVersionOption, type VersionFlags } from "../version-flag.js";

interface LintFlags extends OutputFlags, VersionFlags, Pick<PolicyFlags, "policies" | "preset" | "cluster"> {
  costs?: boolean;
}

export function addLintCommand(program: Command): void {
  const command = program
    .command("lint")
    .description("check whether each policy document is valid")
    .argument("<input...>", "files, folders, or - for standard input")
    .option("--costs", "show what each CEL rule of a CRD costs, and the bounds that would make it fit")
    .addOption(policiesOption())
    .addOption(presetOption())
    .addOption(new ListOption("--cluster <path>", "stored objects, to find exceptions that none of them needs"));
  addOutputOption(addVersionOption(command)).action(lint);
}

async function lint(paths: string[], flags: LintFlags): Promise<void> {
  const { lintDocument, lintExceptions, lintWithCosts } = await import("@pratique/offline");
  const results: LintResult[] = [];
  const { policies = [], preset: presets, cluster, kubernetesVersion } = flags;
  const documents = await readInputs(paths, [...policies, ...(cluster ?? [])]);
  for (const document of documents) {
    const { problems, costs } = flags.costs
      ? await lintWithCosts(document, flags)
      : { problems: await lintDocument(document, flags) };
    const valid = problems.every(({ severity }) => severity !== "error");
    results.push({ source: document.source, resource: resourceOf(document.object), valid, problems, costs });
  }
  // A policy that is invalid could be the one that an exception names.
  if (results.every(({ valid, resource }) => valid || resource.kind === "PolicyException")) {
    const options = { policies, presets, cluster, kubernetesVersion, provide: provideAuthoringModules };
    const found = await lintExceptions(
      documents.filter((_, i) => results[i]?.valid),
      options,
    );
    for (const { source, problems } of results) problems.push(...(found.get(source) ?? []));
  }

  await printReport(lintReport(results), flags.output);
  process.exitCode = results.every(({ valid }) => valid) ? ExitStatus.allWell : ExitStatus.negative;
}

import { jsonText, printNotice } from "@pratique/reports";
import { type Command, Option } from "commander";
import { readInputs } from "../inputs.js";

export function addConvertCommand(program: Command): void {
  program
    .command("convert")
    .description("rewrite Capsule's Tenants and Kyverno's ClusterPolicies, and fail if anything would be lost")
    .argument("<input...>", "files, folders, or - for standard input")
    .addOption(
      new Option("-o, --output <format>", "the output format; JSON is written as one List")
        .choices(["yaml", "json"])
        .default("yaml"),
    )
    .action(convert);
}

async function convert(paths: string[], { output }: { output: "yaml" | "json" }): Promise<void> {
  const { convertDocuments } = await import("@pratique/offline");
  const { toYaml } = await import("@pratique/reports/manifests");
  const { objects, notices, options, rights } = await convertDocuments(await readInputs(paths));
  process.stdout.write(
    output === "json"
      ? jsonText({ apiVersion: "v1", kind: "List", items: objects }, 2)
      : objects.map(toYaml).join("---\n"),
  );
  for (const notice of notices) printNotice(notice);
  if (options.length > 0) printNotice(`give build or serve these options: ${options.flat().map(shellWord).join(" ")}`);
  for (const { resource, verbs } of rights) {
    printNotice(`allow Pratique's ServiceAccount to ${verbs.join(", ")} ${resource}, with a ClusterRole of your own`);
  }
}

/** So that the line can be pasted into a shell. */
function shellWord(word: string): string {
  return /^[\w@:.,/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

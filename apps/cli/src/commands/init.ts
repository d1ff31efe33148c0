import { printable } from "@pratique/reports";
import type { Command } from "commander";
import { presetOption } from "../policy-flags.js";

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("write a small working project: settings, policies, manifests, tests and editor types")
    .argument("<folder>", "where to write it; no file is overwritten")
    .addOption(presetOption())
    .action(init);
}

async function init(folder: string, { preset }: { preset?: string[] }): Promise<void> {
  const { writeProject } = await import("../init/write-project.js");
  const written = await writeProject(folder, preset);
  const quoted = /^[\w./-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
  const listing = written.filter((path) => !path.startsWith(".pratique/")).map((path) => `  ${path}\n`);
  process.stdout.write(
    printable(`Wrote ${folder}:\n${listing.join("")}
Try it:
  cd ${quoted}
  pratique test
  pratique check manifests
`),
  );
}

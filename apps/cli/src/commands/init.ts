import { printable } from "@pratique/reports";
import type { Command } from "commander";

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("write a small working project: policies, manifests, tests and editor types")
    .argument("<folder>", "where to write it; no file is overwritten")
    .action(init);
}

async function init(folder: string): Promise<void> {
  const { writeProject } = await import("../init/write-project.js");
  const written = await writeProject(folder);
  const quoted = /^[\w./-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
  const listing = written.filter((path) => !path.startsWith(".pratique/")).map((path) => `  ${path}\n`);
  process.stdout.write(
    printable(`Wrote ${folder}:\n${listing.join("")}
Try it:
  cd ${quoted}
  pratique test
  pratique check manifests --policies policies
`),
  );
}

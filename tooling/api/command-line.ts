import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes the help of every command, which holds its arguments, flags, variables and defaults. */
export function reportCommandLine(root: string, destination: string): void {
  const helpOf = (...command: string[]): string =>
    execFileSync(process.execPath, [join(root, "apps/cli/bin/pratique.js"), ...command, "--help"], {
      encoding: "utf8",
      env: {},
    });
  const overview = helpOf();
  const commands = overview.slice(overview.indexOf("Commands:")).match(/(?<=^ {2})(?!help )[\w-]+/gm) ?? [];
  const blocks = [overview, ...commands.map((name) => helpOf(name))].map((help) => `\`\`\`text\n${help}\`\`\`\n`);
  writeFileSync(join(destination, "command-line.api.md"), ["## The command line\n", ...blocks].join("\n"));
}

import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** A folder outside the workspace, for something that is installed on demand. */
export const cached = (name: string): string =>
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pratique", name);

/** Written last, so that an interrupted install is not taken for a whole one. */
const installedMark = (folder: string): string => join(folder, "installed");

export const isInstalled = (folder: string): boolean => existsSync(installedMark(folder));

/** Runs `installer` with `args` and then `packages`. It must make the folder. */
export function installInto(folder: string, installer: string, args: string[], packages: string[]): void {
  console.error(`Installing ${packages.join(", ")} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  execFileSync(installer, [...args, ...packages], { stdio: ["ignore", 2, 2] });
  writeFileSync(installedMark(folder), "");
}

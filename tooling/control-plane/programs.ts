import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const PROGRAMS = ["etcd", "kube-apiserver", "kubectl"];
const PACKAGES = ["kubernetes-server=1.34", "kubernetes-client=1.34", "etcd"];
const INSTALLERS = ["micromamba", "mamba", "conda"];

export const HOW_TO_GET_PROGRAMS = `Put ${PROGRAMS.join(", ")} on PATH or in KUBEBUILDER_ASSETS, or install one of ${INSTALLERS.join(", ")}.`;

const prefix = (): string =>
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pratique/control-plane-1.34");
const pathFolders = (): string[] => (process.env.PATH ?? "").split(delimiter);

/** Written last, so that an interrupted install is not taken for a whole one. */
const installedMark = (): string => join(prefix(), "installed");

function findIn(folders: string[], program: string): string | undefined {
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** The path of a program that comes with the control plane. */
export function findProgram(program: string): string | undefined {
  const own = [process.env.KUBEBUILDER_ASSETS ?? [], pathFolders()].flat();
  const complete = PROGRAMS.every((name) => findIn(own, name));
  return findIn(complete || !existsSync(installedMark()) ? own : [join(prefix(), "bin"), ...own], program);
}

export function hasPrograms(): boolean {
  return PROGRAMS.every(findProgram);
}

/** Installs the programs from conda-forge if they are missing. False if there is no installer either. */
export function ensurePrograms(): boolean {
  if (hasPrograms()) return true;
  const installer = INSTALLERS.map((name) => findIn(pathFolders(), name)).find(Boolean);
  if (!installer) return false;
  console.error(`Installing ${PACKAGES.join(", ")} into ${prefix()}`);
  rmSync(prefix(), { recursive: true, force: true });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  execFileSync(installer, ["create", "--yes", "--quiet", "--prefix", prefix(), ...channel, ...PACKAGES], {
    stdio: ["ignore", 2, 2],
  });
  writeFileSync(installedMark(), "");
  return true;
}

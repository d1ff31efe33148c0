import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cached, installInto, isInstalled } from "./cache.js";

const PROGRAMS = ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"];
const PACKAGES = ["kubernetes-server=1.34", "kubernetes-client=1.34", "etcd"];
const TOOLS = { helm: "kubernetes-helm", actionlint: "actionlint", cosign: "cosign=3.0", crane: "crane" };
const INSTALLERS = ["micromamba", "mamba", "conda"];

export const HOW_TO_GET_PROGRAMS = `Put ${PROGRAMS.join(", ")} on PATH or in KUBEBUILDER_ASSETS and ${Object.keys(TOOLS).join(", ")} on PATH, or install one of ${INSTALLERS.join(", ")}.`;

const prefix = (): string => cached("control-plane-1.34");
const pathFolders = (): string[] => (process.env.PATH ?? "").split(delimiter);

function findIn(folders: string[], program: string): string | undefined {
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** The path of a program that comes with the control plane. */
export function findProgram(program: string): string | undefined {
  const own = [process.env.KUBEBUILDER_ASSETS ?? [], pathFolders()].flat();
  const complete = PROGRAMS.every((name) => findIn(own, name));
  return findIn(complete || !isInstalled(prefix()) ? own : [join(prefix(), "bin"), ...own], program);
}

export function hasPrograms(): boolean {
  return PROGRAMS.every(findProgram);
}

/** Installs the programs from conda-forge if they are missing. False if there is no installer either. */
export function ensurePrograms(): boolean {
  return hasPrograms() || install(prefix(), PACKAGES);
}

/** Each tool has a prefix of its own, so that a machine that has the other programs still gets it. */
export function findTool(tool: keyof typeof TOOLS): string | undefined {
  return findIn([...pathFolders(), ...(isInstalled(cached(tool)) ? [join(cached(tool), "bin")] : [])], tool);
}

export function ensureTools(): boolean {
  const tools = Object.keys(TOOLS) as (keyof typeof TOOLS)[];
  return tools.every((tool) => findTool(tool) !== undefined || install(cached(tool), [TOOLS[tool]]));
}

function install(folder: string, packages: string[]): boolean {
  const installer = INSTALLERS.map((name) => findIn(pathFolders(), name)).find(Boolean);
  if (!installer) return false;
  const channel = ["--override-channels", "--channel", "conda-forge"];
  installInto(folder, installer, ["create", "--yes", "--quiet", "--prefix", folder, ...channel], packages);
  return true;
}

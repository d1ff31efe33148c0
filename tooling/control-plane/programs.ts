import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cached, installInto, isInstalled } from "./cache.js";

const PROGRAMS = ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"];
const KUBERNETES = "1.34";
/** kubectl is the same for every server, since the tests take it as the judge of how files are read. */
const packagesOf = (version: string): string[] => [
  `kubernetes-server=${version}`,
  `kubernetes-client=${KUBERNETES}`,
  "etcd",
];
const TOOLS = { helm: "kubernetes-helm", actionlint: "actionlint", cosign: "cosign=3.0", crane: "crane" };
const INSTALLERS = ["micromamba", "mamba", "conda"];

export const HOW_TO_GET_PROGRAMS = `Put ${PROGRAMS.join(", ")} on PATH or in KUBEBUILDER_ASSETS and ${Object.keys(TOOLS).join(", ")} on PATH, or install one of ${INSTALLERS.join(", ")}.`;

const prefix = (version = KUBERNETES): string => cached(`control-plane-${version}`);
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
  return hasPrograms() || install(prefix(), packagesOf(KUBERNETES));
}

/** The folders that hold these versions' programs, which it installs from conda-forge if they are missing. */
export function programsOf(versions: { kubernetes: string; node: string }): typeof versions {
  function binOf(folder: string, packages: string[]): string {
    if (isInstalled(folder) || install(folder, packages)) return join(folder, "bin");
    throw new Error(`Installing ${packages.join(", ")} takes one of ${INSTALLERS.join(", ")}.`);
  }
  return {
    kubernetes: binOf(prefix(versions.kubernetes), packagesOf(versions.kubernetes)),
    node: binOf(cached(`node-${versions.node}`), [`nodejs=${versions.node}`]),
  };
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

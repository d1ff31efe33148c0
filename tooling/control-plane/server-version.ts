import { execFileSync } from "node:child_process";
import { findProgram } from "./programs.js";

let minor: number | undefined;

/** The minor version of the kube-apiserver that the tests start. */
export function serverMinor(): number {
  const program = findProgram("kube-apiserver");
  if (program === undefined) return Number.NaN;
  return (minor ??= Number(/v1\.(\d+)/.exec(execFileSync(program, ["--version"], { encoding: "utf8" }))?.[1]));
}

/** For a test of a feature that came with `version`. */
export const serverIsBefore = (version: `1.${number}`): boolean => serverMinor() < Number(version.slice("1.".length));

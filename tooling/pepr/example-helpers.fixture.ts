// Stands in for the files with which the examples' tests install Pepr, read its log and clean up. The module is running
// already, and examples.test.ts cleans up.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const { PRATIQUE_LOG_FILE, PRATIQUE_BUILD_ERROR } = process.env;

export async function moduleBuild() {
  if (PRATIQUE_BUILD_ERROR) throw Object.assign(new Error("the build failed"), { stderr: [PRATIQUE_BUILD_ERROR] });
}

export const moduleUp = moduleBuild;

export const moduleDown = () => Promise.resolve();
export const clean = moduleDown;

export async function logs() {
  const lines = readFileSync(PRATIQUE_LOG_FILE, "utf8").split("\n");
  return lines.slice(0, -1).filter((line) => line.startsWith("{"));
}

/** It gives up, where theirs waits for the minutes that the test allows. */
export async function untilLogged(wanted, count = 1) {
  // Pepr logs that it has dealt with a finalizer. Here the objects themselves tell.
  const [, verb, namespace] = /^(Removed|Skipping removal of) finalizer .* from '(.+)\/$/.exec(wanted) ?? [];
  if (verb === "Removed") execFileSync("kubectl", ["wait", "--for=delete", "configmaps", "--all", "-n", namespace]);
  if (verb) return verb === "Removed" ? sleep(2000) : untilLogged("pre-finalize");
  const isWanted = typeof wanted === "string" ? (line) => line.includes(wanted) : wanted;
  for (const end = Date.now() + 45_000; (await logs()).filter(isWanted).length < count; await sleep(200)) {
    if (Date.now() > end) throw new Error(`never logged: ${wanted}`);
  }
}

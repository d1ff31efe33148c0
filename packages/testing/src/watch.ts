import { setTimeout as sleep } from "node:timers/promises";
import { fingerprintOf } from "@pratique/loader";
import { printError } from "@pratique/reports";
import { filesOf, readTests, type Test } from "./read-tests.js";

const POLL_MS = 250;

export type RunTests = (tests: Test[], onImport?: (file: string) => void) => Promise<void>;

/** Runs the tests, and again after each change to a file that they use, or to `others`. It ends only with the process. */
export async function watchTests(paths: string[], run: RunTests, others: readonly string[] = []): Promise<never> {
  for (;;) {
    if (process.stdout.isTTY) process.stdout.write("\x1b[2J\x1b[H");
    // Each is taken as its path turns up, so that a change during the run brings another.
    const fingerprints = new Map<string, Promise<string>>();
    const watch = (path: string): void => {
      if (!fingerprints.has(path)) fingerprints.set(path, fingerprintOf([path]));
    };
    try {
      [...paths, ...others].forEach(watch);
      const tests = await readTests(paths);
      tests.flatMap(filesOf).forEach(watch);
      await run(tests, watch);
    } catch (error) {
      printError(error);
    }
    process.stderr.write("Watching for changes; Ctrl-C ends this.\n");
    while (!(await hasChanged(fingerprints))) await sleep(POLL_MS);
  }
}

async function hasChanged(fingerprints: Map<string, Promise<string>>): Promise<boolean> {
  for (const [path, before] of fingerprints) if ((await before) !== (await fingerprintOf([path]))) return true;
  return false;
}

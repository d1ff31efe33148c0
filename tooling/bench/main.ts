import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { InputError, messageOf } from "@pratique/core";
import { toMarkdown } from "./markdown.js";
import { podReview } from "./pod-review.js";
import type { Bench, Suite, Table } from "./suite.js";

const COMMON_OPTIONS = {
  review: "a file with the AdmissionReview of a Pod's creation, in place of the built-in one",
  rounds: "how often each side is measured (15)",
  requests: "requests in one measurement (2000)",
  "warm-up": "requests to each side before the first measurement (10000)",
  profile: "a folder for the servers' CPU profiles; profiling inflates the figures",
};

async function loadSuites(): Promise<Map<string, Suite>> {
  const folder = fileURLToPath(new URL("suites", import.meta.url));
  const suites = new Map<string, Suite>();
  for (const file of readdirSync(folder).filter((name) => /^[\w-]+\.ts$/.test(name))) {
    suites.set(basename(file, ".ts"), ((await import(join(folder, file))) as { default: Suite }).default);
  }
  return suites;
}

function usage(suites: Map<string, Suite>): string {
  const describe = (options: Suite["options"] = {}): string[] =>
    Object.entries(options).map(([name, help]) => `  --${name}: ${help}`);
  return [
    "Usage: npm run bench -- [SUITE...] [--OPTION VALUE...]",
    ...describe(COMMON_OPTIONS),
    ...[...suites].flatMap(([name, suite]) => ["", `${name}: ${suite.description}`, ...describe(suite.options)]),
  ].join("\n");
}

function count(options: Bench["options"], name: string, fallback: number): number {
  const value = Number(options[name] ?? fallback);
  if (!Number.isInteger(value) || value < 1) throw new InputError(`--${name} must be a whole number above 0`);
  return value;
}

async function runSuite(suite: Suite, options: Bench["options"]): Promise<Table[]> {
  const cleanUps: (() => unknown)[] = [];
  const folder = mkdtempSync(join(tmpdir(), "pratique-bench-"));
  try {
    return await suite.run({
      options,
      review: options.review === undefined ? podReview() : readFileSync(options.review, "utf8"),
      rounds: count(options, "rounds", 15),
      requests: count(options, "requests", 2000),
      warmUp: count(options, "warm-up", 10_000),
      profileFolder: options.profile && resolve(options.profile),
      folder,
      defer: (cleanUp) => void cleanUps.unshift(cleanUp),
    });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
    rmSync(folder, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  const suites = await loadSuites();
  if (process.argv.includes("--help")) {
    console.log(usage(suites));
    return;
  }
  const names = [COMMON_OPTIONS, ...[...suites.values()].map(({ options = {} }) => options)].flatMap(Object.keys);
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: Object.fromEntries(names.map((name) => [name, { type: "string" as const }])),
  });
  const unknown = positionals.find((name) => !suites.has(name));
  if (unknown !== undefined) throw new InputError(`there is no suite "${unknown}"\n\n${usage(suites)}`);

  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model ?? "an unknown processor"}`;
  console.log(`Node ${process.versions.node} on ${machine}, at a load average of ${loadavg()[0]?.toFixed(1) ?? "?"}.`);
  for (const [name, suite] of suites) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    console.error(`Running ${name}: ${suite.description}`);
    for (const table of await runSuite(suite, values)) console.log(`\n${toMarkdown(table)}`);
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof InputError ? messageOf(error) : error);
  process.exitCode = 1;
});

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { InputError, messageOf } from "@pratique/core";
import { drawChart } from "./chart.js";
import { replaceSection, toMarkdown, withTargets } from "./markdown.js";
import { podReview } from "./pod-review.js";
import type { Bench, Outcome, Suite, Table } from "./suite.js";
import { areAllMeasured, type Figures, figureTable, TARGET_SUITES, targetTable } from "./targets.js";

const COUNTS = { rounds: 41, requests: 400, "warm-up": 10_000 };

const COMMON_OPTIONS = {
  review: "a file with the AdmissionReview of a Pod's creation, in place of the built-in one",
  rounds: `how often each side is measured (${COUNTS.rounds}); slow work takes a share`,
  requests: `requests in one measurement (${COUNTS.requests}); slow sides take a share`,
  "warm-up": `requests to each side before the first measurement (${COUNTS["warm-up"]}); slow sides take a share`,
  peers: "`off` leaves out Pepr and kube-apiserver",
  write: "a Markdown page whose marked sections are replaced by this run's",
  chart: "an SVG file to draw the chart in",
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
    "",
    `targets: ${TARGET_SUITES.join(", ")}`,
    ...[...suites].flatMap(([name, suite]) => ["", `${name}: ${suite.description}`, ...describe(suite.options)]),
  ].join("\n");
}

function count(options: Bench["options"], name: keyof typeof COUNTS): number {
  const value = Number(options[name] ?? COUNTS[name]);
  if (!Number.isInteger(value) || value < 1) throw new InputError(`--${name} must be a whole number above 0`);
  return value;
}

async function runSuite(suite: Suite, options: Bench["options"]): Promise<Outcome> {
  const cleanUps: (() => unknown)[] = [];
  const folder = mkdtempSync(join(tmpdir(), "pratique-bench-"));
  try {
    return await suite.run({
      options,
      review: options.review === undefined ? podReview() : readFileSync(options.review, "utf8"),
      rounds: count(options, "rounds"),
      requests: count(options, "requests"),
      warmUp: count(options, "warm-up"),
      hasPeers: options.peers !== "off",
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
  const asked = positionals.length > 0 ? positionals : ["targets", ...suites.keys()];
  const chosen = [...new Set(asked.flatMap((name) => (name === "targets" ? TARGET_SUITES : name)))].map((name) => {
    const suite = suites.get(name);
    if (!suite) throw new InputError(`there is no suite "${name}"\n\n${usage(suites)}`);
    return { name, suite };
  });
  if (![undefined, "on", "off"].includes(values.peers)) throw new InputError("--peers must be on or off");
  const page = values.write;
  // A page that lacks a section is refused before the minutes are spent.
  if (page)
    for (const { name } of [...chosen, { name: "targets" }]) replaceSection(readFileSync(page, "utf8"), name, "");

  const conditions = describeConditions(values);
  console.log(conditions);
  const markdownOf = (tables: Table[]): string => tables.map(toMarkdown).join("\n\n");
  function write(name: string, tables: Table[]): void {
    const section = `${markdownOf(tables)}\n\n${conditions}`;
    if (page) writeFileSync(page, replaceSection(readFileSync(page, "utf8"), name, section));
  }

  const outcomes: Outcome[] = [];
  for (const { name, suite } of chosen) {
    console.error(`\nRunning ${name}: ${suite.description}`);
    const start = performance.now();
    const outcome = await runSuite(suite, values);
    console.error(`It took ${((performance.now() - start) / 1000).toFixed(0)} s.`);
    console.log(`\n${markdownOf(outcome.tables.map(withTargets))}`);
    write(name, outcome.tables);
    outcomes.push(outcome);
  }

  const figures = outcomes.reduce<Figures>((all, outcome) => ({ ...all, ...outcome.figures }), {});
  const targets = targetTable(figures);
  if (targets.rows.length > 0) console.log(`\n${toMarkdown(targets)}`);
  // A run of some suites must not take the others' rows from the page.
  if (areAllMeasured(figures)) write("targets", [figureTable(figures)]);
  if (values.chart) writeFileSync(values.chart, drawChart(outcomes.flatMap(({ chart = [] }) => chart)));
}

function describeConditions(options: Bench["options"]): string {
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model ?? "an unknown processor"}`;
  const counts = (Object.keys(COUNTS) as (keyof typeof COUNTS)[]).map((name) => `--${name} ${count(options, name)}`);
  return `Node ${process.versions.node} on ${machine}, from a load average of ${loadavg()[0]?.toFixed(1) ?? "?"}, with \`${counts.join(" ")}\`.`;
}

// An orderly exit stops the control planes too.
process.once("SIGTERM", () => process.exit(143));

main().catch((error: unknown) => {
  console.error(error instanceof InputError ? messageOf(error) : error);
  process.exitCode = 1;
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { lintCustomResourceDefinition } from "@pratique/schema";
import { dump } from "js-yaml";
import { run } from "../../control-plane/index.js";
import { PLAIN_NODE } from "../commands.js";
import { spread, times } from "../figures.js";
import { routerCrd } from "../inputs/router-crd.js";
import { PRATIQUE } from "../servers.js";
import { median, ratios } from "../statistics.js";
import type { Bench, Outcome, Suite, Table } from "../suite.js";
import { takeTurns } from "../turns.js";

const MAX_ROUNDS = 15;

/** One thing to time. It gives its own milliseconds, and throws if its result is wrong. */
type Side = [name: string, measure: () => number | Promise<number>];

/** The sides take turns, and each is held against the first within its round. */
async function timeSides(title: string, sides: Side[], rounds: number): Promise<Table> {
  const measured = await takeTurns(Math.min(rounds, MAX_ROUNDS), sides, ([, measure]) => measure());
  const [first = []] = measured;
  const rows = sides.map(([name], i) => {
    const own = measured[i] ?? [];
    return [name, median(own).toFixed(0), i === 0 ? "1" : spread(ratios(own, first), times)];
  });
  return { title, columns: ["", "ms", "÷ the first"], rows };
}

async function timeCommand(args: string[], expected: RegExp): Promise<number> {
  const start = performance.now();
  const { status, stdout, stderr } = await run(process.execPath, [PRATIQUE, ...args], { env: PLAIN_NODE });
  if (status !== 0 || !expected.test(stdout)) throw new Error(`pratique ${args.join(" ")} gave:\n${stdout}${stderr}`);
  return performance.now() - start;
}

function linting(routers: number): Side {
  const crd = routerCrd(routers);
  const { problems, costs } = lintCustomResourceDefinition(crd);
  if (problems.length > 0) throw new Error(`the CRD is faulty: ${JSON.stringify(problems)}`);
  return [
    `${costs[0]?.expressions.length ?? 0} rules`,
    () => {
      // The small one is repeated, so that both sides do enough work to pay for their share of garbage collection.
      const repeats = 10 / routers;
      const start = process.cpuUsage();
      for (let i = 0; i < repeats; i++) lintCustomResourceDefinition(crd);
      const { user, system } = process.cpuUsage(start);
      return (user + system) / 1000 / repeats;
    },
  ];
}

async function measure({ folder, rounds }: Bench): Promise<Outcome> {
  const crd = routerCrd(1);
  const files = Object.entries({ JSON: JSON.stringify(crd), YAML: dump(crd, { lineWidth: -1, noRefs: true }) }).map(
    ([format, text]): Side => {
      const file = join(folder, `crd.${format.toLowerCase()}`);
      writeFileSync(file, text);
      return [
        `\`lint\`, ${(text.length / 1000).toFixed(0)} KB of ${format}`,
        () => timeCommand(["lint", file], /1 valid/),
      ];
    },
  );
  const tables = [
    await timeSides(
      "A CRD the size of HTTPRoute: wall time of the whole command",
      [["`--version`", () => timeCommand(["--version"], /^\d/)], ...files],
      rounds,
    ),
    await timeSides("Ten times the rules and fields: CPU time of the linter alone", [linting(1), linting(10)], rounds),
  ];
  return { tables };
}

export default {
  description: "linting a large CRD, against the command's start-up and against ten times the rules",
  run: measure,
} satisfies Suite;

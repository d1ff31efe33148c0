import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { getOwn, InputError, messageOf } from "@pratique/core";
import { toMarkdown } from "../bench/markdown.js";
import { runPart } from "./part.js";
import { PARTS } from "./parts.js";

const USAGE = [
  "Usage: npm run abuse -- [PART...] [--OPTION VALUE...]",
  ...Object.entries(PARTS).map(([name, { description }]) => `  ${name}: ${description}`),
  "",
  "  --seed: of the fuzzer and the soak (a random one)",
  "  --only: run only the cases whose name holds this text",
  "  --untimed: judge answers alone, as on a busy machine",
  "  --inputs: for each parser that is fuzzed (20000)",
  "  --requests: of the soak (1000000)",
].join("\n");

function count(name: string, given: string | undefined, fallback: number): number {
  const value = Number(given ?? fallback);
  if (!Number.isSafeInteger(value) || value < 1) throw new InputError(`--${name} must be a whole number above 0`);
  return value;
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      seed: text,
      only: text,
      inputs: text,
      requests: text,
      untimed: { type: "boolean" },
      help: { type: "boolean" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return;
  }
  const unknown = positionals.find((name) => !getOwn(PARTS, name));
  if (unknown !== undefined) throw new InputError(`there is no part "${unknown}"\n\n${USAGE}`);
  const settings = {
    seed: count("seed", values.seed, randomInt(1, 1e6)),
    inputs: count("inputs", values.inputs, 20_000),
    requests: count("requests", values.requests, 1_000_000),
    only: values.only,
    isShort: false,
    isTimed: !values.untimed,
  };

  console.log(`Seed ${settings.seed}, Node ${process.versions.node}.`);
  let [rows, faults] = [0, 0];
  for (const [name, part] of Object.entries(PARTS)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    console.error(`Running ${name}: ${part.description}`);
    const table = await runPart(part, settings, (fault) => {
      faults++;
      console.log(`FAULT in ${name}, ${fault}`);
    });
    if (table?.rows.length) console.log(`\n${toMarkdown(table)}\n`);
    rows += table?.rows.length ?? 0;
  }
  if (rows + faults === 0) throw new InputError(`no case is named like "${values.only ?? ""}"`);
  console.log(`Faults: ${faults}.`);
  if (faults > 0) process.exitCode = 1;
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});

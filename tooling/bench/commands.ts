import { equal, ok } from "node:assert/strict";
import { run } from "../control-plane/index.js";
import { milliseconds, spread } from "./figures.js";
import { median } from "./statistics.js";
import type { Table } from "./suite.js";
import { takeTurns } from "./turns.js";

/** One run of a program, from start to end. */
export interface Command {
  name: string;
  /** By default Node. */
  program?: string;
  args: string[];
  /** For one that is far shorter than its rival, and so could fall in a quiet or a busy moment: a round is the mean of so many. */
  runs?: number;
  /** The exit status. */
  status: number;
  /** Throws unless the output is right. */
  check(stdout: string): void;
}

/** The shell asks the system what its child has used, so nothing is loaded into the process. */
const TIMED = 'TIMEFORMAT="\n%3R %3U %3S"; time "$@"';

/** Reading extra certificates can triple the cost of `node -e 0`, which would flatter every ratio to it. */
export const PLAIN_NODE = { NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

interface Times {
  cpuMs: number;
  wallMs: number;
}

async function meanTime(command: Command): Promise<Times> {
  const { runs = 1 } = command;
  const mean = { cpuMs: 0, wallMs: 0 };
  for (let i = 0; i < runs; i++) {
    const { cpuMs, wallMs } = await time(command);
    mean.cpuMs += cpuMs / runs;
    mean.wallMs += wallMs / runs;
  }
  return mean;
}

async function time(command: Command): Promise<Times> {
  const args = ["-c", TIMED, "bash", command.program ?? process.execPath, ...command.args];
  const { status, stdout, stderr } = await run("bash", args, { env: PLAIN_NODE, timeoutMs: 600_000 });
  equal(status, command.status, `${command.name} ended with ${String(status)}:\n${stderr}`);
  command.check(stdout);
  // Each has three decimals, after whatever mark the locale has.
  const [wallMs, userMs, systemMs] = (stderr.match(/\d+[.,]\d{3}/g) ?? [])
    .slice(-3)
    .map((seconds) => Number(seconds.replace(/\D/, "")));
  ok(wallMs !== undefined && userMs !== undefined && systemMs !== undefined, stderr);
  return { cpuMs: userMs + systemMs, wallMs };
}

/** Runs two commands in turn. Gives each one's CPU time in ms, by round, and its row of a `commandTable`. */
export async function compareCommands(
  rounds: number,
  commands: [Command, Command],
): Promise<{ cpu: [number[], number[]]; rows: string[][] }> {
  const runs = await takeTurns(Math.ceil(rounds), commands, meanTime);
  const [first = [], second = []] = runs.map((own) => own.map(({ cpuMs }) => cpuMs));
  const rows = commands.map(({ name }, i) => [
    name,
    spread(i === 0 ? first : second, milliseconds),
    milliseconds(median(runs[i]?.map(({ wallMs }) => wallMs) ?? [])),
  ]);
  return { cpu: [first, second], rows };
}

export function commandTable(title: string, rows: string[][]): Table {
  return { title, columns: ["Command", "CPU time", "Wall time"], rows };
}

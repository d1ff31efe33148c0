import { type Answer, ask, connectAll, sendLoad, type Target } from "./load.js";
import { median, quantile } from "./statistics.js";
import type { Bench, Table } from "./suite.js";

/** One row of a comparison. */
export interface Side extends Target {
  name: string;
  /** Throws unless the first answer is right. Every later one must equal it. */
  check(answer: Answer): void;
}

export interface Round {
  /** For each request. */
  cpuMicroseconds: number;
  p99Ms: number;
  residentBytes: number;
}

export interface Measured {
  name: string;
  rounds: Round[];
}

/** Warms every side up, then measures them in turn, round by round, so that a change in the machine's pace hits all. */
export async function compare(bench: Bench, sides: readonly Side[]): Promise<Measured[]> {
  const runs: { side: Side; expected: Answer; measured: Measured }[] = [];
  for (const side of sides) {
    const expected = await ask(side);
    side.check(expected);
    await measure(side, bench.warmUp, expected);
    runs.push({ side, expected, measured: { name: side.name, rounds: [] } });
  }
  for (let round = 0; round < bench.rounds; round++) {
    for (const { side, expected, measured } of round % 2 === 0 ? runs : runs.toReversed()) {
      measured.rounds.push(await measure(side, bench.requests, expected));
    }
  }
  return runs.map(({ measured }) => measured);
}

async function measure(target: Target, count: number, expected: Answer): Promise<Round> {
  const connections = await connectAll(target.server);
  try {
    const before = await target.server.usage();
    const latencies = await sendLoad(target, connections, count, expected);
    const { cpuMicroseconds, residentBytes } = await target.server.usage();
    return {
      cpuMicroseconds: (cpuMicroseconds - before.cpuMicroseconds) / count,
      p99Ms: quantile(latencies, 0.99),
      residentBytes,
    };
  } finally {
    for (const connection of connections) connection.close();
  }
}

export function medianOf({ rounds }: Measured, figure: keyof Round): number {
  return median(rounds.map((round) => round[figure]));
}

/** The CPU of one side over another's: the median of the rounds' ratios, then the least and the greatest. */
export function cpuRatio(side: Measured, base: Measured): string {
  const ratios = side.rounds.map((round, i) => round.cpuMicroseconds / (base.rounds[i]?.cpuMicroseconds ?? NaN));
  return `${median(ratios).toFixed(2)}× (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`;
}

/** The medians of each side. The first side is the floor. */
export function costTable(title: string, sides: readonly Measured[]): Table {
  const [floor] = sides;
  return {
    title,
    columns: ["Work", "CPU per request", "Against the floor", "p99", "Resident memory"],
    rows: sides.map((side) => [
      side.name,
      `${medianOf(side, "cpuMicroseconds").toFixed(0)} µs`,
      floor && side !== floor ? cpuRatio(side, floor) : "",
      `${medianOf(side, "p99Ms").toFixed(1)} ms`,
      `${(medianOf(side, "residentBytes") / 1e6).toFixed(0)} MB`,
    ]),
  };
}

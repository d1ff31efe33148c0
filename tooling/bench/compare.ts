import { megabytes, microseconds, spread } from "./figures.js";
import { type Answer, ask, sendLoad, type Work } from "./load.js";
import { median, quantile, ratios } from "./statistics.js";
import type { Bench, Table } from "./suite.js";
import { takeTurns } from "./turns.js";

const CONNECTIONS = 8;
const MEMORY_READINGS = 10;

/** One row of a comparison. */
export interface Side extends Work {
  name: string;
  /** Throws unless the first answer is right. Every later one must equal it. */
  check(answer: Answer): void;
  /** A slow side takes only these shares of the run's requests. */
  shares?: { requests: number; warmUp: number };
  connections?: number;
}

interface Warmed {
  side: Side;
  expected: Answer;
  /** Resident bytes, read in the second half of the warm-up. */
  memory: number[];
}

interface Turn {
  /** For each request. */
  cpuMicroseconds: number;
  latenciesMs: number[];
  perSecond: number;
  residentBytes: number;
}

/** Warms every side up, then measures them in turn, round by round. */
export async function compare(
  { rounds, requests, warmUp }: Pick<Bench, "rounds" | "requests" | "warmUp">,
  sides: readonly Side[],
): Promise<Comparison> {
  const warmed: Warmed[] = [];
  // One at a time: a starved Pepr takes its connections for idle, and closes them.
  for (const side of sides) warmed.push(await blaming(side, () => warm(side, warmUp * (side.shares?.warmUp ?? 1))));
  const turns = await takeTurns(rounds, warmed, ({ side, expected }) =>
    blaming(side, () => measure(side, requests * (side.shares?.requests ?? 1), expected)),
  );
  return new Comparison(new Map(warmed.map(({ side, memory }, i) => [side, { memory, turns: turns[i] ?? [] }])));
}

/** Memory is read here, under an unbroken load, because V8 hands it back in the pauses between turns. */
async function warm(side: Side, requests: number): Promise<Warmed> {
  const expected = await ask(side);
  side.check(expected);
  const memory: number[] = [];
  while (memory.length < MEMORY_READINGS) {
    memory.push((await measure(side, requests / MEMORY_READINGS, expected)).residentBytes);
  }
  return { side, expected, memory: memory.slice(MEMORY_READINGS / 2) };
}

function blaming<T>({ name }: Side, run: () => Promise<T>): Promise<T> {
  return run().catch((cause: unknown) => {
    throw new Error(`"${name}" gave a wrong response, or none`, { cause });
  });
}

async function measure(side: Side, requests: number, expected: Answer): Promise<Turn> {
  const { server, phase, review, connections = CONNECTIONS } = side;
  const count = Math.ceil(requests);
  // Opened first, so that the handshakes are not measured.
  const callers = await Promise.all(Array.from({ length: connections }, () => server.open(phase, review)));
  try {
    const before = await server.usage();
    const start = performance.now();
    const latenciesMs = await sendLoad(callers, count, expected);
    const perSecond = (count * 1000) / (performance.now() - start);
    const { cpuMicroseconds, residentBytes } = await server.usage();
    return {
      cpuMicroseconds: (cpuMicroseconds - before.cpuMicroseconds) / count,
      latenciesMs,
      perSecond,
      residentBytes,
    };
  } finally {
    for (const caller of callers) caller.close();
  }
}

interface Measured {
  memory: number[];
  turns: Turn[];
}

/** What `compare` measured. A list of CPU figures has one for each round. */
export class Comparison {
  constructor(private readonly sides: ReadonlyMap<Side, Measured>) {}

  cpu(side: Side): number[] {
    return this.#of(side).turns.map((turn) => turn.cpuMicroseconds);
  }

  cpuRatios(side: Side, base: Side): number[] {
    return ratios(this.cpu(side), this.cpu(base));
  }

  perSecond(side: Side): number[] {
    return this.#of(side).turns.map((turn) => turn.perSecond);
  }

  memory(side: Side): number[] {
    return this.#of(side).memory;
  }

  table(title: string): Table {
    const rows = [...this.sides].map(([side, { memory, turns }]) => {
      // One turn has too few requests for a p99 of its own.
      const latencies = turns.flatMap((turn) => turn.latenciesMs);
      const p99 = `${quantile(latencies, 0.99).toFixed(1)} ms`;
      return [side.name, spread(this.cpu(side), microseconds), p99, megabytes(median(memory))];
    });
    return { title, columns: ["Work", "CPU per request", "p99", "Resident memory"], rows };
  }

  #of(side: Side): Measured {
    const measured = this.sides.get(side);
    if (!measured) throw new Error(`"${side.name}" was not measured`);
    return measured;
  }
}

import { megabytes, microseconds, spread } from "./figures.js";
import { type Answer, ask, sendLoad, type Work } from "./load.js";
import { median, quantile, ratios } from "./statistics.js";
import type { Bench, Table } from "./suite.js";
import { takeTurns } from "./turns.js";

const CONNECTIONS = 8;

/** One row of a comparison. */
export interface Side extends Work {
  name: string;
  /** Throws unless the first answer is right. Every later one must equal it. */
  check(answer: Answer): void;
  /** A slow side takes only these shares of the run's requests. */
  shares?: { requests: number; warmUp: number };
  connections?: number;
}

interface Turn {
  /** For each request. */
  cpuMicroseconds: number;
  latenciesMs: number[];
  residentBytes: number;
}

/** Warms every side up, then measures them in turn, round by round. */
export async function compare(
  { rounds, requests, warmUp }: Pick<Bench, "rounds" | "requests" | "warmUp">,
  sides: readonly Side[],
): Promise<Comparison> {
  const warmed: { side: Side; expected: Answer }[] = [];
  // One at a time: a starved Pepr takes its connections for idle, and closes them.
  for (const side of sides) {
    await blaming(side, async () => {
      const expected = await ask(side);
      side.check(expected);
      await measure(side, warmUp * (side.shares?.warmUp ?? 1), expected);
      warmed.push({ side, expected });
    });
  }
  const turns = await takeTurns(rounds, warmed, ({ side, expected }) =>
    blaming(side, () => measure(side, requests * (side.shares?.requests ?? 1), expected)),
  );
  return new Comparison(new Map(sides.map((side, i) => [side, turns[i] ?? []])));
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
    const latenciesMs = await sendLoad(callers, count, expected);
    const { cpuMicroseconds, residentBytes } = await server.usage();
    return { cpuMicroseconds: (cpuMicroseconds - before.cpuMicroseconds) / count, latenciesMs, residentBytes };
  } finally {
    for (const caller of callers) caller.close();
  }
}

/** What `compare` measured. Each list has one figure for each round. */
export class Comparison {
  constructor(private readonly turns: ReadonlyMap<Side, Turn[]>) {}

  cpu(side: Side): number[] {
    return this.#turnsOf(side).map((turn) => turn.cpuMicroseconds);
  }

  cpuRatios(side: Side, base: Side): number[] {
    return ratios(this.cpu(side), this.cpu(base));
  }

  memory(side: Side): number[] {
    return this.#turnsOf(side).map((turn) => turn.residentBytes);
  }

  table(title: string): Table {
    const rows = [...this.turns].map(([side, turns]) => {
      // One turn has too few requests for a p99 of its own.
      const latencies = turns.flatMap((turn) => turn.latenciesMs);
      const p99 = `${quantile(latencies, 0.99).toFixed(1)} ms`;
      return [side.name, spread(this.cpu(side), microseconds), p99, megabytes(median(this.memory(side)))];
    });
    return { title, columns: ["Work", "CPU per request", "p99", "Resident memory"], rows };
  }

  #turnsOf(side: Side): Turn[] {
    const turns = this.turns.get(side);
    if (!turns) throw new Error(`"${side.name}" was not measured`);
    return turns;
  }
}

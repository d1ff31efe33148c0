import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import type { Table } from "../bench/suite.js";

export interface Part {
  description: string;
  run(trial: Trial): Promise<Table>;
}

export interface Settings {
  seed: number;
  /** The form that the tests run: fewer cases and callers. */
  isShort: boolean;
  /** Whether time and memory are judged too, which takes an idle machine. */
  isTimed: boolean;
  /** Runs only the cases whose name holds this. */
  only?: string;
  /** Of the soak. */
  requests: number;
  /** For each parser that is fuzzed. */
  inputs: number;
}

/** What a part is given. */
export interface Trial extends Settings {
  /** An empty folder, removed when the part ends. */
  folder: string;
  defer(cleanUp: () => unknown): void;
  fault(input: string, what: string): void;
  /** A fault if `value` is over `limit`, in a timed run. */
  judge(input: string, what: string, value: number, limit: number): void;
}

/** Never throws: a part that breaks is a fault. */
export async function runPart(
  part: Part,
  settings: Settings,
  onFault: (fault: string) => void,
): Promise<Table | undefined> {
  const faults = new Set<string>();
  const cleanUps: (() => unknown)[] = [];
  const folder = mkdtempSync(join(tmpdir(), "pratique-abuse-"));
  const fault: Trial["fault"] = (input, what) => {
    const line = `seed ${settings.seed}, ${input}: ${what}`;
    if (faults.size < faults.add(line).size) onFault(line);
  };
  const judge: Trial["judge"] = (input, what, value, limit) => {
    if (settings.isTimed && !(value <= limit)) fault(input, `${what} is ${value.toFixed(2)}, over ${limit}`);
  };
  let table: Table | undefined;
  try {
    table = await part.run({ ...settings, folder, fault, judge, defer: (cleanUp) => void cleanUps.unshift(cleanUp) });
  } catch (error) {
    fault("the part as a whole", inspect(error));
  }
  for (const cleanUp of cleanUps) await cleanUp();
  rmSync(folder, { recursive: true, force: true });
  return table;
}

export function chosen<T extends { name: string; inShortForm?: boolean }>(cases: readonly T[], trial: Trial): T[] {
  return cases.filter(({ name, inShortForm }) => name.includes(trial.only ?? "") && (!trial.isShort || inShortForm));
}

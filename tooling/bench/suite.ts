import type { BarGroup } from "./chart.js";
import type { Figures } from "./targets.js";

/** A benchmark. Each file in `suites/` exports one as its default, and is run by the file's name. */
export interface Suite {
  description: string;
  /** Its own `--name VALUE` options, each with a line of help. */
  options?: Record<string, string>;
  /** Throws if any result is wrong: a fast wrong answer is no figure. */
  run(bench: Bench): Promise<Outcome>;
}

/** What a suite is given. */
export interface Bench {
  /** The values of the suite's own options. */
  options: Partial<Record<string, string>>;
  /** The text of an AdmissionReview that creates a Pod. */
  review: string;
  /** How often each side is measured. */
  rounds: number;
  /** Requests in one measurement, and before the first. */
  requests: number;
  warmUp: number;
  /** Whether Pepr and kube-apiserver are measured too. */
  hasPeers: boolean;
  /** Where servers write their CPU profiles, if any are wanted. */
  profileFolder?: string;
  /** An empty folder, removed when the suite ends. */
  folder: string;
  /** Has `cleanUp` run when the suite ends, however it ends. The last one given runs first. */
  defer(cleanUp: () => unknown): void;
}

export interface Outcome {
  tables: Table[];
  /** What the targets are judged by. The closing table shows them, so `tables` need not. */
  figures?: Figures;
  chart?: BarGroup[];
}

export interface Table {
  title: string;
  columns: string[];
  rows: string[][];
  /** One for each row. The command prints them, and the manual does not. */
  targets?: string[];
}

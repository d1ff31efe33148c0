/** A benchmark. Each file in `suites/` exports one as its default, and is run by the file's name. */
export interface Suite {
  description: string;
  /** Its own `--name VALUE` options, each with a line of help. */
  options?: Record<string, string>;
  /** Throws if any result is wrong: a fast wrong answer is no figure. */
  run(bench: Bench): Promise<Table[]>;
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
  /** Where servers write their CPU profiles, if any are wanted. */
  profileFolder?: string;
  /** An empty folder, removed when the suite ends. */
  folder: string;
  /** Has `cleanUp` run when the suite ends, however it ends. The last one given runs first. */
  defer(cleanUp: () => unknown): void;
}

export interface Table {
  title: string;
  columns: string[];
  rows: string[][];
}

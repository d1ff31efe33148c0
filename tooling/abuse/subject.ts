import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Connection } from "../bench/connection.js";
import { PRATIQUE } from "../bench/servers.js";
import { eventually, terminate, tether } from "../control-plane/index.js";
import type { Trial } from "./part.js";

export const HEAP_CAP = "--max-old-space-size=512";

/** Only what never comes takes this long, on however loaded a machine. */
export const PATIENCE_MS = 120_000;

export interface LogLine {
  msg: string;
  reason?: string;
  policy?: string;
  port?: number;
  caFile?: string;
}

/** In MiB. `heap` is what a full collection leaves, and `peak` the most that was ever resident. */
export interface Memory {
  /** Since it was last asked. */
  cpuSeconds: number;
  heap: number;
  resident: number;
  peak: number;
}

/** `pratique serve` on loopback, with its heap capped and its metrics on. */
export class Subject {
  port = 0;
  ca = "";
  /** Its log, but for the lines about single requests. */
  readonly lines: LogLine[] = [];
  readonly child: ChildProcess;

  /** It is killed when the part ends. */
  constructor(trial: Trial, args: string[]) {
    this.child = fork(PRATIQUE, ["serve", "--port", "0", "--metrics-port", "0", ...args], {
      execArgv: [HEAP_CAP, "--expose-gc", "--import", new URL("memory-probe.js", import.meta.url).href],
      // What a killed server leaves behind goes with the part's folder.
      env: { ...process.env, TMPDIR: trial.folder, PRATIQUE_RELOAD_DELAY_SECONDS: "0" },
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    tether(this.child);
    trial.defer(() => this.kill());
    if (!this.child.stderr) throw new Error("the server has no log");
    createInterface({ input: this.child.stderr }).on("line", (line) => {
      if (!line.includes('"phase":'))
        this.lines.push(line.startsWith("{") ? (JSON.parse(line) as LogLine) : { msg: line });
    });
  }

  static async start(trial: Trial, args: string[]): Promise<Subject> {
    const subject = new Subject(trial, args);
    const { port = 0, caFile = "" } = await subject.logged("the server to start", ({ msg }) => msg === "serving");
    subject.port = port;
    subject.ca = readFileSync(caFile, "utf8");
    return subject;
  }

  /** How it ended, if it has. */
  get death(): string | undefined {
    const end = this.child.signalCode ?? this.child.exitCode;
    if (end === null) return undefined;
    const lastWords = this.lines.find(({ msg }) => msg.startsWith("FATAL")) ?? this.lines.at(-1);
    return `the server ended with ${end}: ${lastWords?.msg ?? ""}`;
  }

  /** The first such line from line number `from` on. */
  async logged(what: string, isWanted: (line: LogLine) => boolean, from = 0): Promise<LogLine> {
    const find = (): LogLine | undefined => this.lines.slice(from).find(isWanted);
    await eventually(what, () => find() ?? this.death, PATIENCE_MS);
    const line = find();
    if (!line) throw new Error(this.death);
    return line;
  }

  connect(): Promise<Connection> {
    return Connection.open(this.port, this.ca);
  }

  async memory(): Promise<Memory> {
    this.child.send("memory");
    return ((await once(this.child, "message", { signal: AbortSignal.timeout(PATIENCE_MS) })) as [Memory])[0];
  }

  kill(): Promise<void> {
    return terminate(this.child);
  }
}

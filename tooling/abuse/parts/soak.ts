import { setTimeout as sleep } from "node:timers/promises";
import { join } from "node:path";
import type { Connection } from "../../bench/connection.js";
import { population } from "../../bench/inputs/tenants.js";
import { median } from "../../bench/statistics.js";
import { readAnswer, tally } from "../answers.js";
import { Dice } from "../dice.js";
import { writeList } from "../inputs/documents.js";
import { callNumber, publishVersion, summaryOf } from "../inputs/versions.js";
import type { Part, Trial } from "../part.js";
import { type Memory, Subject } from "../subject.js";

const CONNECTIONS = 8;
const STRETCHES = 20;
/** The stretches before memory counts. */
const WARM_UP = 6;
/** In MiB, from the most in the first third of the other stretches to the median of the last third. */
const MAX_GROWTH = { heap: 2, resident: 16 };

export const soak: Part = {
  description: "mixed requests while the policies change, with every verdict checked and memory watched",
  async run(trial) {
    const table = { title: "Soak", columns: ["Measure", "Result"] };
    if (!"soak".includes(trial.only ?? "")) return { ...table, rows: [] };
    const cluster = writeList(join(trial.folder, "cluster.json"), population(1, 1, 0).cluster);
    const subject = await Subject.start(trial, ["--policies", publishVersion(trial.folder, 0), "--cluster", cluster]);
    const run = new Soak(trial, subject);
    const start = performance.now();
    const [samples] = await Promise.all([run.send(), run.keepReloading()]);

    const rows = [
      ["Requests", `${run.outcomes.length} in ${((performance.now() - start) / 1000).toFixed(0)} s`],
      ["Answers", tally(run.outcomes)],
      ["Reloads", tally(run.reloads)],
      ["Wrong verdicts", `${run.wrong}`],
    ];
    const warm = samples.slice(WARM_UP);
    const third = Math.ceil(warm.length / 3);
    for (const measure of ["heap", "resident"] as const) {
      const [early = NaN, late = NaN] = [warm.slice(0, third), warm.slice(-third)].map((some) =>
        median(some.map((one) => one[measure])),
      );
      // Resident memory swings by tens of MiB as the collector sizes its spaces.
      const most = Math.max(...warm.slice(0, third).map((one) => one[measure]));
      const series = samples.map((one) => one[measure].toFixed(1)).join(" ");
      trial.judge(
        `${measure} memory (${series})`,
        "its growth after warm-up, in MiB,",
        late - most,
        MAX_GROWTH[measure],
      );
      rows.push([`Memory after warm-up and at the end, ${measure}`, `${early.toFixed(1)} and ${late.toFixed(1)} MiB`]);
    }
    return { ...table, rows };
  },
};

class Soak {
  readonly outcomes: string[] = [];
  readonly reloads: string[] = [];
  wrong = 0;
  /** The latest version that is known to have been in force, and the latest good one on disk. */
  #oldest = 0;
  #newest = 0;
  #sent = 0;
  #hasEnded = false;

  constructor(
    private readonly trial: Trial,
    private readonly subject: Subject,
  ) {}

  /** Gives the memory after each stretch. */
  async send(): Promise<Memory[]> {
    const samples: Memory[] = [];
    try {
      for (let stretch = 1; stretch <= STRETCHES; stretch++) {
        const connections = await Promise.all(Array.from({ length: CONNECTIONS }, () => this.subject.connect()));
        const upTo = Math.round((this.trial.requests * stretch) / STRETCHES);
        await Promise.all(
          connections.map(async (connection) => {
            while (this.#sent < upTo) await this.#call(connection, this.#sent++);
            connection.close();
          }),
        );
        samples.push(await this.subject.memory());
        // However few the requests, reloads must fall among them.
        while (this.reloads.length < Math.floor(stretch / 6) && !this.#hasEnded) await sleep(20);
      }
      return samples;
    } finally {
      this.#hasEnded = true;
    }
  }

  /** Every fifth change is broken, and must leave the last good version serving. */
  async keepReloading(): Promise<void> {
    try {
      for (let change = 1; !this.#hasEnded; change++) {
        const isBroken = change % 5 === 2;
        const from = this.subject.lines.length;
        if (!isBroken) this.#newest = change;
        publishVersion(this.trial.folder, change, isBroken);
        const wanted = isBroken ? "could not reload" : "reloaded";
        await this.subject.logged(`"${wanted}" for change ${change}`, ({ msg }) => msg.startsWith(wanted), from);
        this.#oldest = this.#newest;
        this.reloads.push(isBroken ? "broken" : "good");
      }
    } finally {
      this.#hasEnded = true;
    }
  }

  async #call(connection: Connection, number: number): Promise<void> {
    const { path, uid, text, expectedUnder } = callNumber(number, new Dice(this.trial.seed, number));
    const oldest = this.#oldest;
    const answer = readAnswer(await connection.request("POST", path, text), uid);
    this.outcomes.push(answer.outcome);
    const summary = summaryOf(answer);
    for (let version = oldest; version <= this.#newest; version++) {
      if (version % 5 === 2 || summary !== expectedUnder(version)) continue;
      // Once a version has answered, no older one may.
      this.#oldest = Math.max(this.#oldest, version);
      return;
    }
    if (++this.wrong > 3) return;
    const versions = `versions ${oldest} to ${this.#newest}`;
    this.trial.fault(
      `request ${number}`,
      `${path} gave "${summary}" (${answer.message}) under ${versions}, not "${expectedUnder(oldest)}"`,
    );
  }
}

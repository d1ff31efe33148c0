import { mkdtempSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { messageOf } from "@pratique/core";
import type { Batch, News } from "../fuzz/thread.js";
import type { Part, Trial } from "../part.js";
import { PATIENCE_MS } from "../subject.js";

/** Of CPU time, so that a loaded machine makes no hang. */
const HANG_SECONDS = 10;
const SHOWN_LENGTH = 600;

/** The thread reads TypeScript as this command does. */
const LOADER = `
  const { jiti, file } = require("node:worker_threads").workerData;
  require(jiti).createJiti(file).import(file);`;

interface Score {
  accepted: number;
  refused: number;
  faults: number;
  slowestMs: number;
}

export const fuzz: Part = {
  description: "generated and mutated inputs for all that Pratique parses itself",
  async run(trial) {
    const scores = new Map<string, Score>();
    const seen = new Set<string>();
    const note = ({ target, number, input }: News & { type: "begun" }, outcome: News & { type: "ended" }): void => {
      const score = scores.get(target) ?? { accepted: 0, refused: 0, faults: 0, slowestMs: 0 };
      scores.set(target, score);
      score.slowestMs = Math.max(score.slowestMs, outcome.ms);
      score[outcome.fault === undefined ? (outcome.isAccepted ? "accepted" : "refused") : "faults"]++;
      // One input shows each fault.
      if (outcome.fault === undefined || seen.size === seen.add(outcome.fault).size) return;
      trial.fault(`${target} ${number} (${shown(input)})`, outcome.fault);
    };
    for (let next: number | undefined = 0; next !== undefined;) next = await runThread(trial, next, note);

    const rows = [...scores].map(([name, { accepted, refused, faults, slowestMs }]) => {
      const all = accepted + refused + faults;
      const share = (count: number): string => `${((100 * count) / all).toFixed(0)}%`;
      // Inputs that are all refused, or all taken, test little.
      if (all >= 100 && Math.min(accepted, refused) < all / 20)
        trial.fault(name, `${accepted} accepted, ${refused} refused`);
      return [name, `${all}`, share(accepted), share(refused), `${faults}`, slowestMs.toFixed(0)];
    });
    return { title: "Fuzzing", columns: ["Parser", "Inputs", "Accepted", "Refused", "Faults", "Slowest, ms"], rows };
  },
};

/** An input that hangs or fills the heap ends its thread. This then gives the position from which another goes on. */
async function runThread(
  { seed, inputs, only }: Trial,
  from: number,
  note: (begun: News & { type: "begun" }, ended: News & { type: "ended" }) => void,
): Promise<number | undefined> {
  const batch: Batch = { seed, inputs, only, from };
  const paths = {
    jiti: createRequire(import.meta.url).resolve("jiti"),
    file: fileURLToPath(new URL("../fuzz/thread.ts", import.meta.url)),
  };
  const thread = new Worker(LOADER, {
    eval: true,
    execArgv: [],
    workerData: { ...paths, batch },
    // The stack is that of a main thread.
    resourceLimits: { maxOldGenerationSizeMb: 512, stackSizeMb: 1.2 },
  });
  let current: (News & { type: "begun" }) | undefined;
  let heard = { at: performance.now(), cpuSeconds: cpuSeconds() };
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setInterval(() => {
        if (current && cpuSeconds() - heard.cpuSeconds > HANG_SECONDS)
          reject(new Error(`it spun for ${HANG_SECONDS} s`));
        if (current && performance.now() - heard.at > PATIENCE_MS)
          reject(new Error(`it hung for ${PATIENCE_MS / 1000} s`));
      }, 500);
      thread.on("error", reject).on("exit", () => reject(new Error("it waits for what can never come")));
      thread.on("message", (news: News) => {
        if (news.type === "done") resolve(undefined);
        if (news.type === "ended" && current) note(current, news);
        current = news.type === "begun" ? news : undefined;
        heard = { at: performance.now(), cpuSeconds: cpuSeconds() };
      });
    });
    return undefined;
  } catch (error) {
    if (!current) throw error;
    note(current, { type: "ended", fault: `${messageOf(error)}, at ${current.number}`, isAccepted: false, ms: 0 });
    return current.position + 1;
  } finally {
    thread.removeAllListeners("message");
    clearInterval(timer);
    await thread.terminate();
  }
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** A long input is saved, in a folder that outlasts the run. */
function shown(input: string): string {
  if (input.length <= SHOWN_LENGTH) return JSON.stringify(input);
  const file = join(mkdtempSync(join(tmpdir(), "pratique-fuzz-")), "input");
  writeFileSync(file, input);
  return file;
}

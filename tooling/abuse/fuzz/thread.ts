import { inspect } from "node:util";
import { parentPort, workerData } from "node:worker_threads";
import { Dice } from "../dice.js";
import { watchForMistakes } from "./mistakes.js";

export interface Batch {
  seed: number;
  /** For each target. */
  inputs: number;
  only: string | undefined;
  /** The position, among the inputs of all targets, to start at. */
  from: number;
}

/** An input is announced before it is run, so that it can be named if it never ends. */
export type News =
  | { type: "begun"; position: number; target: string; number: number; input: string }
  | { type: "ended"; isAccepted: boolean; fault: string | undefined; ms: number }
  | { type: "done" };

const takeMistake = await watchForMistakes();
const { InputError } = await import("@pratique/core");
const { TARGETS } = await import("./targets.js");

const tell = (news: News): void => parentPort?.postMessage(news);
const { seed, inputs, only = "", from } = (workerData as { batch: Batch }).batch;
const targets = Object.entries(TARGETS).filter(([name]) => name.includes(only));

for (const [i, [name, target]] of targets.entries()) {
  for (let number = Math.max(from - i * inputs, 0); number < inputs; number++) {
    const input = target.generate(new Dice(seed, number));
    tell({ type: "begun", position: i * inputs + number, target: name, number, input });
    takeMistake();
    const start = performance.now();
    let [isAccepted, fault]: [boolean, string | undefined] = [true, undefined];
    try {
      await target.run(input);
    } catch (error) {
      isAccepted = false;
      if (!(error instanceof InputError)) fault = inspect(error).split("\n", 3).join(" ").slice(0, 500);
    }
    tell({ type: "ended", isAccepted, fault: takeMistake() ?? fault, ms: performance.now() - start });
  }
}
tell({ type: "done" });

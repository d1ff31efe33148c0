import { afterAll, beforeAll, expect, test } from "vitest";
import { ControlPlane, hasPrograms, serverIsBefore } from "../control-plane/index.js";
import { compare } from "./comparison.js";
import { serverAnswers } from "./server-answers.js";

// `npm run test:differential` sets these for the long run.
const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const CASES = Number(process.env.DIFFERENTIAL_CASES ?? 600);

// An older server lacks features that the manifests use, such as the `sleep` handler.
const canRun = hasPrograms() && !serverIsBefore("1.34");

let plane;
beforeAll(async () => {
  if (canRun) plane = await ControlPlane.start();
});
afterAll(() => plane?.stop());

test.skipIf(!canRun)(
  "check agrees with a real API server on mutated manifests",
  { timeout: 180_000 + 50 * CASES },
  async () => {
    const differences = [];
    let [total, refusals] = [0, 0];
    for await (const answer of serverAnswers(plane, SEED, CASES)) {
      total++;
      if (!answer.allowed) refusals++;
      const { agreement, findings } = await compare(answer);
      if (agreement === "same") continue;
      const { object, old, changes, message, warnings } = answer;
      const request = `${old ? "update" : "create"} ${object.kind}`;
      differences.push({ agreement, request, changes, server: message || warnings, check: findings });
    }
    const only = (...sorts) => differences.filter(({ agreement }) => sorts.includes(agreement));
    const found = 1 - only("missed refusal").length / refusals;
    if (process.env.DIFFERENTIAL_CASES) {
      for (const difference of differences) console.log(JSON.stringify(difference));
      console.log(`Seed ${SEED}: ${total} manifests, ${refusals} refused, ${(100 * found).toFixed(2)}% of those found`);
    }

    // A generator that made only good manifests, or only bad ones, would prove little.
    expect(refusals / total).toBeGreaterThan(0.3);
    expect(refusals / total).toBeLessThan(0.7);
    expect(only("wrong denial")).toEqual([]);
    expect(found, JSON.stringify(only("missed refusal"), null, 2)).toBeGreaterThanOrEqual(0.97);
    const lesser = only("other field", "missed warning", "extra warning");
    expect(lesser.length / total, JSON.stringify(lesser, null, 2)).toBeLessThan(0.01);
  },
);

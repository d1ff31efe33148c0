import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkAllowed } from "./action-checks.js";
import { checkAgrees } from "./cel-checks.js";
import { compare } from "./compare.js";
import { save } from "./files.js";
import { podReview } from "./pod-review.js";
import { startServer } from "./servers.js";

const FLOOR = readFileSync(new URL("floor.js", import.meta.url), "utf8");
const COUNTS = { warmUp: 10, rounds: 2, requests: 10 };
const LAST_CALL = 1 + COUNTS.warmUp + COUNTS.rounds * COUNTS.requests;

/** The floor, with `fault` laid over its response to one call. */
async function sideWith(fault, call) {
  const cleanUps = [];
  const folder = mkdtempSync(join(tmpdir(), "pratique-bench-test-"));
  const bench = { folder, defer: (cleanUp) => cleanUps.push(cleanUp) };
  onTestFinished(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
    rmSync(folder, { recursive: true });
  });
  const faulty = FLOOR.replace("allowed: true", `allowed: true, ...(++calls === ${call} && ${JSON.stringify(fault)})`);
  const script = save(bench, "server.mjs", `let calls = 0;\n${faulty}`);
  const server = await startServer(bench, "faulty", script, ({ port, certFile, keyFile }) => ({
    args: [port, certFile, keyFile],
  }));
  return { name: "Faulty", server, phase: "validate", review: podReview(), check: checkAllowed };
}

test("right responses give a figure for each round", async () => {
  const side = await sideWith({ allowed: false }, LAST_CALL + 1);
  const measured = await compare(COUNTS, [side]);
  expect(measured.cpu(side).map((cpu) => cpu > 0)).toEqual([true, true]);
});

test.each([
  { name: "the first verdict", fault: { allowed: false }, call: 1 },
  { name: "a uid while warming up", fault: { uid: "another" }, call: 5 },
  { name: "the very last response", fault: { warnings: ["stray"] }, call: LAST_CALL },
])("a run ends if $name is wrong", async ({ fault, call }) => {
  await expect(compare(COUNTS, [await sideWith(fault, call)])).rejects.toMatchObject({
    message: '"Faulty" gave a wrong response, or none',
    cause: { code: "ERR_ASSERTION" },
  });
});

test("a server must give the warnings that `check` gives, and no others", () => {
  const offline = { allowed: true, denials: [], warnings: [{ policy: "probes", message: "add one" }] };
  const right = "Validation failed for 'probes': add one";
  const agrees =
    (warnings, allowed = true) =>
    () =>
      checkAgrees({ allowed, warnings }, offline, ["its own"]);
  expect(agrees(["its own", right])).not.toThrow();
  for (const wrong of [[], [right, right], ["probes: add two"], ["other: add one"]]) expect(agrees(wrong)).toThrow();
  expect(agrees([right], false)).toThrow();
});

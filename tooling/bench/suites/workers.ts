import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { checkAllMutatorsRan, checkAllowed } from "../action-checks.js";
import { compare, type Side } from "../compare.js";
import { ratioTable } from "../figures.js";
import { inputPath, saveList } from "../files.js";
import { floorSide } from "../floor-side.js";
import { POD_POLICIES } from "../inputs/pod-policies.js";
import { startPratique } from "../servers.js";
import { ratios } from "../statistics.js";
import type { Bench, Outcome, Suite } from "../suite.js";

const WORK = ["Validate, ten actions", "Mutate, ten mixed actions", "Twenty CEL policies"];
const USERS = 8;

/** One caller never gets every evaluator, so here each connection is another user's. */
function fromManyUsers({ name, server, ...side }: Side): Side {
  let opened = 0;
  const open: typeof server.open = (phase, review) =>
    server.open(phase, review.replace(/"username":\s*"[^"]*"/, `"username":"user-${opened++ % USERS}"`));
  return { ...side, name: `${name}, ${USERS} users`, server: { ...server, open } };
}

async function measure(bench: Bench): Promise<Outcome> {
  const { review, options } = bench;
  const policies = saveList(bench, "policies.json", POD_POLICIES);
  const celSide = async (name: string, args: string[], command?: string): Promise<Side> => ({
    name: `${WORK[2]}, ${name}`,
    server: await startPratique(bench, `cel-${name}`, ["--policies", policies, ...args], command),
    review,
    phase: "validate",
    check({ allowed, warnings }) {
      if (!allowed || !warnings?.length) throw new Error("the review must be allowed, with warnings");
    },
  });
  /** One for each sort of work. */
  async function sidesOf(name: string, args: string[], command?: string): Promise<Side[]> {
    const server = await startPratique(bench, name, ["--policies", inputPath("matching"), ...args], command);
    const checkMutated: Side["check"] = (answer) => checkAllMutatorsRan(answer, review);
    return [
      { name: `${WORK[0]}, ${name}`, server, review, phase: "validate", check: checkAllowed },
      { name: `${WORK[1]}, ${name}`, server, review, phase: "mutate", check: checkMutated },
      await celSide(name, args, command),
    ];
  }

  const floor = await floorSide(bench);
  const two = await sidesOf("two workers", []);
  const none = await sidesOf("no worker", ["--workers", "0"]);
  const before = options.before === undefined ? [] : await sidesOf("the other build", [], resolve(options.before));
  const [oneCel, twoCel = floor] = [await celSide("one worker", ["--workers", "1"]), two[2]];
  const [oneForMany, twoForMany] = [fromManyUsers(oneCel), fromManyUsers(twoCel)];
  const measured = await compare(bench, [floor, ...two, ...none, ...before, oneForMany, twoForMany]);

  const rows = [...two, ...none, ...before].map((side) => [
    `${side.name} ÷ the floor`,
    measured.cpuRatios(side, floor),
  ]);
  for (const [i, side] of before.entries())
    rows.push([`${none[i]?.name} ÷ the other build`, measured.cpuRatios(none[i] ?? side, side)]);
  return {
    tables: [
      measured.table(`With and without worker threads, on ${availableParallelism()} cores`),
      ratioTable("CPU of all threads", Object.fromEntries(rows) as Record<string, number[]>),
    ],
    figures: {
      celFloor: measured.cpuRatios(twoCel, floor),
      twoWorkers: ratios(measured.perSecond(twoForMany), measured.perSecond(oneForMany)),
    },
  };
}

export default {
  description: "what worker threads cost in CPU and memory, and what a second one adds",
  options: { before: "the bin/pratique.js of another build, to hold `--workers 0` against" },
  run: measure,
} satisfies Suite;

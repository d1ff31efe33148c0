import { deepStrictEqual } from "node:assert/strict";
import type { k8s } from "@pratique/core";
import { checkAllMutatorsRan, checkAllowed } from "../action-checks.js";
import { checkAgrees, checkOffline, type Offline } from "../cel-checks.js";
import { type Command, commandTable, compareCommands } from "../commands.js";
import { compare, type Side } from "../compare.js";
import { ratioTable } from "../figures.js";
import { inputPath, save, saveList } from "../files.js";
import { POD_POLICIES } from "../inputs/pod-policies.js";
import { PRATIQUE, startFloor, startPratique } from "../servers.js";
import { ratios } from "../statistics.js";
import type { Bench, Suite } from "../suite.js";

/** The same bytes go to both sizes, so that each pays its share of garbage collection. */
const SIZES = {
  "400 KB": { bytes: 400_000, shares: { requests: 1 / 20, warmUp: 1 / 100 } },
  "4 MB": { bytes: 4_000_000, shares: { requests: 1 / 200, warmUp: 1 / 1000 } },
};

type Served = "floor" | "validate" | "mutate" | "cel";

/** The Pod grows by copies of its containers, so the policies' work grows with it, and the patch too. */
function grow(review: string, bytes: number): string {
  const grown = JSON.parse(review) as { request: { object: k8s.Pod } };
  const containers = grown.request.object.spec?.containers ?? [];
  const originals = [...containers];
  for (let size = review.length; size < bytes;) {
    for (const original of originals) {
      const copy = { ...original, name: `${original.name}-${containers.length}` };
      containers.push(copy);
      size += JSON.stringify(copy).length + 1;
    }
  }
  return JSON.stringify(grown);
}

/** Each size has its own servers, so that neither collects the other's garbage. */
async function prepare(
  bench: Bench,
  size: keyof typeof SIZES,
  policies: string,
  expected: Offline,
): Promise<Record<Served, Side> & { check: Command }> {
  const { bytes, shares } = SIZES[size];
  const review = grow(bench.review, bytes);
  const floor = await startFloor(bench, `floor-${bytes}`);
  const actions = await startPratique(bench, `actions-${bytes}`, ["--policies", inputPath("matching")]);
  const cel = await startPratique(bench, `cel-${bytes}`, ["--policies", policies]);
  const common = { review, shares, connections: 1, phase: "validate", check: checkAllowed } as const;
  return {
    floor: { ...common, name: `The floor, ${size}`, server: floor },
    validate: { ...common, name: `Ten Validate actions, ${size}`, server: actions },
    mutate: {
      ...common,
      name: `Ten Mutate actions, ${size}`,
      server: actions,
      phase: "mutate",
      check: (answer) => checkAllMutatorsRan(answer, review),
    },
    cel: {
      ...common,
      name: `Twenty CEL policies, ${size}`,
      server: cel,
      check: (answer) => checkAgrees(answer, expected),
    },
    check: {
      name: `\`check\`, ${size}`,
      args: [
        PRATIQUE,
        "check",
        save(bench, `review-${bytes}.json`, review),
        "--policies",
        policies,
        "--output",
        "json",
      ],
      status: 0,
      check(stdout) {
        const [{ warnings, denials }] = (JSON.parse(stdout) as { results: [Offline] }).results;
        deepStrictEqual([warnings, denials], [expected.warnings, expected.denials]);
      },
    },
  };
}

export default {
  description: "a review of 4 MB against one of 400 KB, served and through `check`",
  async run(bench) {
    const policies = saveList(bench, "policies.json", POD_POLICIES);
    const expected = await checkOffline(save(bench, "review.json", bench.review), policies);
    const small = await prepare(bench, "400 KB", policies, expected);
    const large = await prepare(bench, "4 MB", policies, expected);

    const sides = (["floor", "validate", "mutate", "cel"] as const).flatMap((work) => [small[work], large[work]]);
    const served = await compare({ ...bench, rounds: Math.ceil(bench.rounds / 3) }, sides);
    const checked = await compareCommands(bench.rounds / 6, [small.check, large.check]);
    const growth = (work: Served): number[] => served.cpuRatios(large[work], small[work]);
    return {
      tables: [
        served.table("Large reviews, served one at a time"),
        commandTable("Large reviews, against the twenty CEL policies", checked.rows),
        ratioTable("What Node itself does with ten times the bytes", { "The floor, 4 MB ÷ 400 KB": growth("floor") }),
      ],
      figures: {
        largeValidate: growth("validate"),
        largeMutate: growth("mutate"),
        largeCel: growth("cel"),
        largeCheck: ratios(checked.cpu[1], checked.cpu[0]),
      },
    };
  },
} satisfies Suite;

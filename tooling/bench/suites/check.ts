import { deepStrictEqual, equal } from "node:assert/strict";
import { type Command, commandTable, compareCommands } from "../commands.js";
import { ratioTable } from "../figures.js";
import { save } from "../files.js";
import { deployments, isDenied, REGISTRY_POLICY } from "../inputs/deployments.js";
import { PRATIQUE } from "../servers.js";
import { median, ratios } from "../statistics.js";
import type { Bench, Suite } from "../suite.js";

const BARE_NODE: Command = { name: "`node -e 0`", args: ["-e", "0"], status: 0, check: (stdout) => equal(stdout, "") };

function checking(bench: Bench, count: number): Command {
  const manifests = save(bench, `deployments-${count}.yaml`, deployments(count));
  const expected = Array.from({ length: count }, (_, i) => `${isDenied(i) ? "denied" : "allowed"} web-${i}`);
  return {
    name: `\`check\` of ${count.toLocaleString("en")}`,
    args: [PRATIQUE, "check", manifests, "--policies", save(bench, "policy.yaml", REGISTRY_POLICY)],
    status: 1,
    check(stdout) {
      const results = [...stdout.matchAll(/^(allowed|denied) .*?\/(web-\d+)/gm)];
      deepStrictEqual(
        results.map((result) => result.slice(1).join(" ")),
        expected,
      );
      equal(stdout.match(/images must come from our registry/g)?.length, Math.ceil(count / 10));
    },
  };
}

export default {
  description: "`check` against one CEL policy: one manifest against `node -e 0`, and 10,000 against 1,000",
  async run(bench) {
    const start = await compareCommands(bench.rounds, [BARE_NODE, checking(bench, 1)]);
    const growth = await compareCommands(bench.rounds / 6, [checking(bench, 1000), checking(bench, 10_000)]);
    const [[bare, one], [few, many]] = [start.cpu, growth.cpu];
    const pastStart = (cpu: number[]): number[] => cpu.map((ms) => ms - median(one));
    return {
      tables: [
        commandTable("Deployments in YAML, against one CEL policy", [...start.rows, ...growth.rows]),
        ratioTable("With start-up taken off both", {
          "10,000 manifests ÷ 1,000": ratios(pastStart(many), pastStart(few)),
        }),
      ],
      figures: { checkOne: ratios(one, bare), checkMany: ratios(many, few) },
    };
  },
} satisfies Suite;

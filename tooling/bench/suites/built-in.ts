import { match } from "node:assert/strict";
import { type Command, commandTable, compareCommands } from "../commands.js";
import { save } from "../files.js";
import { deployments, REGISTRY_POLICY } from "../inputs/deployments.js";
import { PRATIQUE } from "../servers.js";
import { ratios } from "../statistics.js";
import type { Suite } from "../suite.js";

export default {
  description: "`check` of 10,000 manifests, with the built-in checks and without",
  options: { baseline: "another build's bin/pratique.js to compare with, in place of this one with the checks off" },
  async run(bench) {
    const args = ["check", save(bench, "deployments.yaml", deployments(10_000))];
    args.push("--policies", save(bench, "policy.yaml", REGISTRY_POLICY));
    const command = (name: string, all: string[]): Command => ({
      name,
      args: all,
      status: 1,
      check: (stdout) => match(stdout, /^10000 objects: 9000 allowed, 1000 denied$/m),
    });
    const { baseline } = bench.options;
    const without = baseline ? [baseline, ...args] : [PRATIQUE, ...args, "--no-built-in", "--workloads", "off"];
    const { cpu, rows } = await compareCommands(bench.rounds / 6, [
      command("Without the built-in checks", without),
      command("With them", [PRATIQUE, ...args]),
    ]);
    return {
      tables: [commandTable("10,000 Deployments in YAML, against one CEL policy", rows)],
      figures: { builtIn: ratios(cpu[1], cpu[0]) },
    };
  },
} satisfies Suite;

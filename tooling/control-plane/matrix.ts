import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { programsOf } from "./programs.js";

/** The oldest and newest kube-apiserver that conda-forge has from 1.28 on. The workflow and docs/operations.md name them too. */
const LEGS = [
  { name: "oldest", kubernetes: "1.29", node: "22" },
  { name: "newest", kubernetes: "1.34", node: "24" },
];

// The arguments are those of vitest, after the name of one leg if only that is wanted.
const [first, ...rest] = process.argv.slice(2);
const chosen = LEGS.filter(({ name }) => name === first);
const [legs, args] = chosen.length > 0 ? [chosen, rest] : [LEGS, process.argv.slice(2)];

const failed = legs.filter(({ name, kubernetes, node }) => {
  console.log(`Testing the leg "${name}": Kubernetes ${kubernetes} and Node ${node}`);
  const folders = programsOf({ kubernetes, node });
  const env = {
    ...process.env,
    // So that a missing program fails the run, and skips no test.
    CI: "true",
    LONG_TESTS: "1",
    KUBEBUILDER_ASSETS: folders.kubernetes,
    PATH: [folders.node, process.env.PATH].join(delimiter),
  };
  return spawnSync("node", ["node_modules/vitest/vitest.mjs", "run", ...args], { env, stdio: "inherit" }).status !== 0;
});
for (const { name } of failed) console.error(`The leg "${name}" failed.`);
process.exitCode = failed.length > 0 ? 1 : 0;

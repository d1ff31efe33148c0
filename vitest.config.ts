import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defaultExclude, defineConfig } from "vitest/config";

const root = fileURLToPath(new URL(".", import.meta.url));
const UNIT = { testTimeout: 60_000, hookTimeout: 60_000 };
/** These run policy modules, whose `K8s()` and `Log` keep state for the whole process. */
const STATEFUL = ["apps", "packages/{capability,loader,offline,pepr,testing,worker-pool}"].map(
  (folder) => `${folder}/**/*.test.ts`,
);
/** These count or drain the fake timers, which a loop that an earlier file left running would add to. */
const COUNT_TIMERS = [
  "packages/validate/src/processor.test.ts",
  "packages/watch-queue/src/{leader-election,work-queue}.test.ts",
];
const ISOLATED = [...STATEFUL, ...COUNT_TIMERS];
/** Together they would take CI past its time. `npm run test:long` and the version matrix run them. */
const LONG = [
  "tooling/e2e/{caches,capability-upgrades,controllers,from-capsule,helm,packages,registration}.test.ts",
  "tooling/e2e/*/{differential,routing}.test.ts",
  "tooling/{abuse,differential,pepr}/*.test.ts",
];

export default defineConfig({
  resolve: {
    alias: [
      { find: "@pratique/server", replacement: `${root}apps/server/src/index.ts` },
      { find: /^@pratique\/([\w-]+)$/, replacement: `${root}packages/$1/src/index.ts` },
      { find: /^@pratique\/([\w-]+)\/([\w-]+)$/, replacement: `${root}packages/$1/src/$2.ts` },
    ],
  },
  test: {
    // End-to-end tests spend much of their time waiting, so even two cores are better used by four at a time.
    maxWorkers: Math.max(4, Math.floor(availableParallelism() / 2)),
    // The default of 1 s is less than a busy machine can stall for.
    expect: { poll: { timeout: 30_000 } },
    projects: [
      {
        extends: true,
        // Loading the packages again for each file would take longer than most files' tests.
        test: {
          ...UNIT,
          name: "unit",
          isolate: false,
          include: ["packages/**/*.test.ts"],
          exclude: [...defaultExclude, ...ISOLATED],
        },
      },
      { extends: true, test: { ...UNIT, name: "isolated", include: ISOLATED } },
      {
        extends: true,
        test: {
          name: "e2e",
          globalSetup: "tooling/control-plane/global-setup.ts",
          include: ["tooling/**/*.test.ts"],
          exclude: [...defaultExclude, ...(process.env.LONG_TESTS ? [] : LONG)],
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
    ],
  },
});

// Builds each module of defenseunicorns/pepr-excellent-examples, and runs its own tests against Pratique.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ControlPlane } from "../control-plane/index.js";
import { pratique } from "../e2e/command.fixture.js";
import { Installation } from "./installation.fixture.js";
import { MISMATCHES, RENAMES, UNBUILDABLE } from "./mismatches.fixture.js";
import { runTheirTests } from "./their-tests.fixture.js";

const CHECKOUT = process.env.PEPR_EXAMPLES_CHECKOUT;
const HELPERS = join(import.meta.dirname, "example-helpers.fixture.ts");
const modules = CHECKOUT ? readdirSync(CHECKOUT).filter((name) => existsSync(join(CHECKOUT, name, "pepr.ts"))) : [];

describe.skipIf(!CHECKOUT)("pepr-excellent-examples", () => {
  let plane;
  const counts = { modules: 0, loaded: 0, built: 0, tests: 0, passed: 0 };
  const reasons = new Map();

  beforeAll(async () => {
    plane = await ControlPlane.start();
    await plane.startControllerManager(["namespace-controller", "garbage-collector-controller"]);
  });
  afterAll(async () => {
    await plane?.stop();
    console.log(counts, reasons);
  });

  test("has modules", () => expect(modules).toContain("hello-pepr"));

  test.each(modules)("%s", { timeout: 1_200_000 }, async (name) => {
    const module = join(CHECKOUT, name);
    const installation = new Installation(module);
    onTestFinished(() => installation.remove());
    counts.modules++;
    const env = { NODE_OPTIONS: installation.nodeOptions };
    expect(await pratique(["policies", "--policies", "pepr.ts"], { cwd: module, env })).toMatchObject({ status: 0 });
    counts.loaded++;
    const build = await installation.build("--workers", "1");
    if (UNBUILDABLE.includes(name)) expect(build.stderr).toMatch(/the policy \S+ can never run/);
    else expect(build).toMatchObject({ status: 0 });
    if (build.status === 0) counts.built++;
    if (!readdirSync(join(module, "capabilities")).some((file) => file.endsWith(".e2e.test.ts"))) return;

    if (build.status === 0) {
      // A Role is installed in each namespace that a watch is limited to. The tests create them only later.
      for (const namespace of await installation.namespaces()) await plane.kubectl(["create", "namespace", namespace]);
      await installation.start(plane);
    }
    const results = await runTheirTests(plane, module, {
      test: { include: ["capabilities/*.e2e.test.ts"], hookTimeout: 120_000 },
      alias: Object.fromEntries(
        ["pepr.js", "pepr", "cluster.js", "cluster"].map((file) => [`helpers/src/${file}`, HELPERS]),
      ),
      renames: RENAMES,
      env: {
        PRATIQUE_LOG_FILE: installation.logFile,
        PRATIQUE_BUILD_ERROR: build.status === 0 ? "" : build.stderr,
      },
    });
    await installation.pod?.stop();
    await pratique(["uninstall", "--kubeconfig", plane.kubeconfig]);
    await plane.kubectl([
      "delete",
      "namespaces",
      "-l",
      "kubernetes.io/metadata.name notin (default,kube-system,kube-public,kube-node-lease)",
    ]);

    await plane.kubectl(["delete", "configmaps,secrets", "--all"]);

    const reasonOf = (one) => MISMATCHES.find((known) => known.tests.test(`${name}: ${one.name}`))?.reason;
    const failed = results.filter(({ failure }) => failure);
    counts.tests += results.length;
    counts.passed += results.length - failed.length;
    for (const reason of failed.map(reasonOf)) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
    console.log(`${name}: ${results.length - failed.length} of ${results.length}`);
    expect(failed.filter((one) => !reasonOf(one))).toEqual([]);
    if (build.status === 0) expect(installation.refusals).toEqual([]);
  });
});

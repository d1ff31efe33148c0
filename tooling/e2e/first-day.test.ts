import { spawn } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import {
  ControlPlane,
  eventually,
  findProgram,
  findTool,
  freePort,
  hasPrograms,
  run,
  terminate,
  tether,
} from "../control-plane/index.js";
import { bin, examples, pratique, pratiqueJson, scratchFolder, startNode } from "./command.fixture.js";
import { blocksOf } from "./markdown.fixture.js";

const scratch = scratchFolder();
afterAll(scratch.remove);

async function freshProject(name) {
  expect(await pratique(["init", name], { cwd: scratch.path })).toMatchObject({ status: 0 });
  return join(scratch.path, name);
}

test.each(blocksOf("README.md", "console"))("the README's command %# prints what it shows", async (block) => {
  scratch.write("pods.ts", blocksOf("README.md", "ts")[0]);
  scratch.write("apps/examples/manifests/debug.yaml", readFileSync(join(examples, "manifests/debug.yaml")));
  const [command, ...output] = block.split("\n");
  expect((await pratique(command.split(" ").slice(2), { cwd: scratch.path })).stdout).toBe(output.join("\n"));
});

test.skipIf(!hasPrograms())("the README leads from an empty folder to a guarded cluster", async () => {
  const plane = await ControlPlane.start();
  onTestFinished(() => plane.stop());
  const empty = scratchFolder();
  onTestFinished(empty.remove);
  chmodSync(scratch.write("bin/pratique", `#!/bin/sh\nexec "${process.execPath}" "${bin}" "$@"\n`), 0o755);
  const port = String(await freePort());
  const env = {
    ...process.env,
    PATH: `${scratch.path}/bin:${process.env.PATH}`,
    KUBECONFIG: plane.kubeconfig,
    PRATIQUE_PORT: port,
  };
  const script = blocksOf("README.md", "sh")[1].replace("8443", port).replace("pratique serve", "exec $&");
  const shell = tether(spawn("sh", ["-ec", script], { cwd: empty.path, env }));
  onTestFinished(() => terminate(shell));
  let printed = "";
  for (const stream of [shell.stdout, shell.stderr]) stream.on("data", (text) => (printed += text));
  await eventually("the server", () => printed.includes('"serving"') || shell.exitCode !== null, 120_000);
  expect(shell.exitCode, printed).toBeNull();

  const manifests = join(empty.path, "my-policies/manifests");
  const floating = readFileSync(join(manifests, "web.yaml"), "utf8")
    .replace("1.4.2", "latest")
    .replace("shop\n", "default\n");
  await eventually("the webhooks", async () => {
    const apply = (input) => plane.kubectl(["apply", "--dry-run=server", "-o", "yaml", "-f", "-"], input);
    const [refused, mutated] = [await apply(floating), await apply(floating.replace("latest", "1"))];
    return refused.stderr.includes("pods/no-latest: pin the image of web") && mutated.stdout.includes("runAsNonRoot");
  });
  expect(await plane.kubectl(["apply", "-f", manifests])).toMatchObject({ status: 0 });
  expect((await plane.kubectl(["get", "-n", "shop", "pod/web", "-o", "jsonpath={.spec.securityContext}"])).stdout).toBe(
    '{"runAsNonRoot":true}',
  );

  // What kubectl prints is fit to be checked again.
  const input = (await plane.kubectl(["get", "pods", "-A", "-o", "yaml"])).stdout;
  const { results } = await pratiqueJson(["check", "-", "--policies", join(manifests, "../policies")], { input });
  expect(results).toMatchObject([{ source: "<stdin>:3", allowed: true, warnings: [], patch: [] }]);
});

describe.concurrent("in a new project", () => {
  test("init overwrites nothing, the manual's tests pass, and a policy that none reaches is named", async () => {
    const cwd = await freshProject("manual");
    expect(await pratique(["init", "."], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("README.md exists already"),
    });
    scratch.write(
      "manual/pods.test.yaml",
      blocksOf("docs/testing.md", "yaml")[0].replace(
        "[policies/pods.ts]",
        "[policies/pods.ts, policies/replicas.yaml]",
      ),
    );
    const { status, stdout } = await pratique(["test", "pods.test.yaml"], { cwd });
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/No test reached these policies:\n {2}replica-limit\n\n2 tests: 2 passed/),
    ]);
  });

  test("--watch runs the tests again when a policy changes, and shows a diff", async () => {
    const cwd = await freshProject("watched");
    const watcher = startNode([bin, "test", "--watch"], { cwd, env: { NO_COLOR: "1" } });
    try {
      await watcher.logged("6 tests: 6 passed, 0 failed");
      scratch.write(
        "watched/policies/pods.ts",
        readFileSync(join(cwd, "policies/pods.ts"), "utf8").replace("Root: true", "Root: false"),
      );
      await watcher.logged("6 tests: 5 passed, 1 failed");
      expect(watcher.logs.map(({ msg }) => msg).join("\n")).toMatch(
        /FAIL a Pod runs[^]*- +runAsNonRoot: true\n +\+ +runAsNonRoot: false/,
      );
    } finally {
      await watcher.stop();
    }
  });

  test("--explain gives the values that made an expression fail", async () => {
    const input = `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 11
  selector: { matchLabels: { app: web } }
  template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: web, image: "web:1" }] } }`;
    const { stdout } = await pratique(["check", "-", "--policies", "policies", "--explain"], {
      cwd: await freshProject("explained"),
      input,
    });
    for (const line of blocksOf("docs/troubleshooting.md", "text")[1].trimEnd().split("\n"))
      expect(stdout).toContain(`  ${line}\n`);
  });

  test.skipIf(!hasPrograms() || !findTool("helm"))("the output of Helm and of kustomize can be piped in", async () => {
    const cwd = await freshProject("rendered");
    scratch.write(
      "rendered/manifests/kustomization.yaml",
      "resources: [namespace.yaml, web.yaml]\nimages: [{name: registry.example.com/shop/web, newTag: latest}]",
    );
    const homes = Object.fromEntries(["CACHE", "CONFIG", "DATA"].map((home) => [`HELM_${home}_HOME`, cwd]));
    const helm = (...args) => run(findTool("helm"), args, { cwd, env: { ...homes, KUBECONFIG: join(cwd, "none") } });
    await helm("create", "chart");
    const rendered = [
      await helm("template", "chart"),
      await run(findProgram("kubectl"), ["kustomize", "manifests"], { cwd }),
    ];
    const [chart, overlay] = await Promise.all(
      rendered.map(({ stdout: input }) =>
        pratique(["check", "-", "--policies", "policies", "--output", "github"], { cwd, input }),
      ),
    );
    expect(chart).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(overlay).toMatchObject({
      status: 1,
      stdout: "::error title=pods/no-latest::Pod shop/web: pin the image of web to a version\n",
    });
    const files = ["manifests/namespace.yaml", "manifests/web.yaml"];
    expect((await pratique(["check", ...files, "--policies", "policies", "--output", "yaml"], { cwd })).stdout).toMatch(
      /kind: Namespace[^]*\n---\n[^]*kind: Pod[^]*runAsNonRoot: true/,
    );
  });
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ControlPlane, eventually, findTool, freePort, hasPrograms, run } from "../control-plane/index.js";
import { bin, pratique, pratiqueJson, root, scratchFolder, startServe } from "./command.fixture.js";
import { blocksOf } from "./markdown.fixture.js";

const presets = (...names) => names.flatMap((name) => ["--preset", name]);
const ALL = presets("recommended", "pod-security-restricted", "secure-defaults");
const COLLECTOR = blocksOf("docs/presets.md", "yaml")[0];

function pod(name, spec = {}, metadata = {}) {
  const resources = { limits: { cpu: "100m", memory: "64Mi" } };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace: "logging", ...metadata },
    spec: { securityContext: { runAsUser: 101 }, containers: [{ name, image: "web:1", resources }], ...spec },
  };
}
const READS_LOGS = { volumes: [{ name: "logs", hostPath: { path: "/var/log" } }] };

const scratch = scratchFolder({
  "exceptions/collector.yaml": COLLECTOR,
  "exceptions/rollout.json": {
    apiVersion: "pratique.dev/v1alpha1",
    kind: "PolicyException",
    metadata: { name: "rollout" },
    spec: { policies: ["recommended/*"], action: "Audit", reason: "New" },
  },
});
afterAll(scratch.remove);
const inScratch = { cwd: scratch.path };

test("an exception excuses one control for one workload", async () => {
  const collector = (name, more) => pod(name, { ...READS_LOGS, ...more }, { labels: { app: "collector" } });
  const items = [collector("a"), collector("b", { hostPID: true }), pod("c", READS_LOGS)];
  const input = JSON.stringify({ apiVersion: "v1", kind: "List", items });
  const args = ["check", "-", ...presets("pod-security-baseline"), "--policies", "exceptions/collector.yaml"];
  const { results } = await pratiqueJson(args, { ...inScratch, input });
  expect(results.map(({ denials }) => denials.map(({ policy }) => policy))).toEqual([
    [],
    ["pod-security-baseline/host-namespaces"],
    ["pod-security-baseline/host-path-volumes"],
  ]);
});

test("policies prints what the manual shows, and each policy's mode under exceptions", async () => {
  const [command, ...output] = blocksOf("docs/presets.md", "console")[0].split("\n");
  expect((await pratique(command.split(" ").slice(2))).stdout).toBe(output.join("\n"));

  const args = ["policies", ...ALL, "--policies", "exceptions", "--mode", "warn", "--output", "json"];
  const { policies } = JSON.parse((await pratique(args, inScratch)).stdout);
  expect(Object.fromEntries(policies.map((policy) => [policy.id, policy]))).toMatchObject({
    "recommended/no-external-ips": { mode: "audit", matches: "CREATE, UPDATE services", exceptions: ["rollout"] },
    "recommended/liveness-probes": { mode: "warn", severity: "low" },
    "pod-security-baseline/host-path-volumes": { mode: "warn", exceptions: ["log-collector"] },
  });
});

test("init --preset writes a project that passes, and whose settings reach build", async () => {
  expect(await pratique(["init", "project", ...ALL], inScratch)).toMatchObject({ status: 0 });
  const cwd = join(scratch.path, "project");
  const [tested, checked, built] = await Promise.all([
    pratique(["test"], { cwd }),
    pratique(["check", "manifests", "--fail-on", "warn"], { cwd }),
    pratique(["build", "--image", "a"], {
      cwd,
      env: { PRATIQUE_STATUS_ANNOTATIONS: "true", PRATIQUE_ON_ERROR: "audit" },
    }),
  ]);
  expect([tested, checked, built]).toMatchObject([{ status: 0 }, { status: 0 }, { status: 0 }]);
  expect(tested.stdout).not.toContain("recommended/");
  const installed = readFileSync(join(cwd, "dist/manifests/3-pratique.yaml"), "utf8");
  expect(installed.match(/--(preset|on-error|config|no-status).*/g).sort()).toEqual([
    "--on-error=audit",
    "--preset=pod-security-restricted",
    "--preset=recommended",
    "--preset=secure-defaults",
  ]);
});

describe("in a repository's checks", () => {
  const repository = scratchFolder({
    "pratique.yaml": "presets: [pod-security-baseline]",
    "compose.yaml": "services: {}",
    "my manifests/agent.json": pod("agent", READS_LOGS),
    "action/bundle/bin.js": `import(${JSON.stringify(bin)});`,
    "action/action.yml": readFileSync(join(root, "action.yml")),
    ".git/HEAD": "",
    ".github/workflows/check.yml": blocksOf("docs/settings.md", "yaml")
      .at(-1)
      .replace("OWNER/pratique@COMMIT", "./action"),
  });
  afterAll(repository.remove);
  const cwd = repository.path;

  test("the pre-commit hook's command finds the settings and the manifests", async () => {
    const [{ entry, args }] = load(readFileSync(join(root, ".pre-commit-hooks.yaml"), "utf8"));
    const { status, stdout } = await pratique([...entry.split(" ").slice(1), ...args], { cwd });
    expect([status, stdout]).toEqual([1, expect.stringContaining("pod-security-baseline/host-path-volumes")]);
  });

  test("the Action's last step annotates a denial, and fails", async () => {
    const { inputs, runs } = load(readFileSync(join(root, "action.yml"), "utf8"));
    const step = runs.steps.at(-1);
    const valueOf = (text) =>
      ({ paths: "my manifests\n" })[/inputs\.(\w+)/.exec(text)[1]] ??
      inputs[/inputs\.(\w+)/.exec(text)[1]].default ??
      "";
    const env = Object.fromEntries(Object.entries(step.env).map(([name, text]) => [name, valueOf(text)]));
    const options = { cwd, env: { ...env, GITHUB_ACTION_PATH: join(cwd, "action") } };
    expect(await run("bash", ["-eo", "pipefail", "-c", step.run], options)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error file=my manifests\/agent.json,.*host-path-volumes/),
    });
  });

  test.skipIf(!findTool("actionlint"))("the manual's workflow fits the Action", async () => {
    expect(await run(findTool("actionlint"), [], { cwd })).toMatchObject({ status: 0, stdout: "" });
  });
});

describe.skipIf(!hasPrograms())("in a cluster", () => {
  let plane, server;
  const create = (object, ...flags) => plane.kubectl(["create", "-f", "-", ...flags], JSON.stringify(object));
  const inLogging = (...args) => plane.kubectl(["--namespace", "logging", ...args]);
  const bare = (name, spec) => pod(name, { securityContext: {}, containers: [{ name, image: "web" }], ...spec });

  beforeAll(async () => {
    plane = await ControlPlane.start();
    await plane.kubectl(["create", "namespace", "logging"]);
    expect(await create(bare("legacy", READS_LOGS))).toMatchObject({ status: 0 });
    const port = String(await freePort());
    const connection = ["--kubeconfig", plane.kubeconfig, "--register", `https://127.0.0.1:${port}`, "--no-tenants"];
    server = await startServe([...ALL, "--port", port, ...connection]);
    await eventually("the webhooks", async () => {
      const { stderr } = await create(bare("new"), "--dry-run=server");
      return stderr.includes("recommended/pinned-images") && !stderr.includes("restricted/seccomp");
    });
  });
  afterAll(async () => {
    await server?.stop();
    await plane?.stop();
  });

  test("scan reports the old Pod, and none of the roles that Kubernetes made", async () => {
    const { results } = await pratiqueJson(["scan", "--kubeconfig", plane.kubeconfig, ...presets("recommended")]);
    expect(results.map(({ resource }) => `${resource.kind} ${resource.name}`)).toEqual(["Pod legacy"]);
  });

  test("scan judges a workload's Pods, and tells what a preset adds to another", async () => {
    const template = { metadata: { labels: { app: "old" } }, spec: bare("old").spec };
    const spec = { selector: { matchLabels: { app: "old" } }, template };
    const metadata = { name: "old", namespace: "logging" };
    expect(await create({ apiVersion: "apps/v1", kind: "StatefulSet", metadata, spec })).toMatchObject({ status: 0 });
    const sets = [...presets("pod-security-restricted"), "--baseline-preset", "pod-security-baseline"];
    const { status, results } = await pratiqueJson(["scan", "--kubeconfig", plane.kubeconfig, ...sets]);
    expect(status).toBe(1);
    expect(results.filter(({ resource }) => resource.name === "old")).toMatchObject([
      { allowed: true, pods: { allowed: false }, baseline: { allowed: true } },
    ]);
  });

  test("a Pod that names its user is admitted, and the API server accepts its defaults as restricted", async () => {
    await plane.kubectl(["create", "namespace", "strict"]);
    await plane.kubectl(["label", "namespace", "strict", "pod-security.kubernetes.io/enforce=restricted"]);
    expect(await create(pod("web", {}, { namespace: "strict" }))).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("recommended/liveness-probes"),
    });
  });

  test("an older Pod can be labelled and debugged, but gets no privileged container", async () => {
    const debug = (profile) => inLogging("debug", "legacy", "--image=busybox", `--profile=${profile}`);
    expect(await inLogging("label", "pod", "legacy", "team=logs")).toMatchObject({ status: 0, stderr: "" });
    expect(await debug("restricted")).toMatchObject({ status: 0 });
    expect(await debug("sysadmin")).toMatchObject({ status: 1, stderr: expect.stringContaining("is privileged") });
  });

  test("a budget is judged against the workloads that the cluster has", async () => {
    await inLogging("create", "deployment", "web", "--image=web:1");
    expect(await inLogging("create", "pdb", "web", "--selector=app=web", "--min-available=1")).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("needs 1 of 1 replicas"),
    });
  });

  test("Pratique's own role can be widened, but only by someone who could delete its webhooks", async () => {
    const widen = ["create", "clusterrole", "pratique", "--verb=list", "--resource=*.apps", "--dry-run=server"];
    expect(await plane.kubectl(widen)).toMatchObject({ status: 0 });
    await plane.kubectl(["create", "clusterrole", "roles", "--verb=create", "--resource=clusterroles"]);
    await plane.kubectl(["create", "clusterrolebinding", "roles", "--clusterrole=roles", "--user=ann"]);
    // That role may list everything, so its holder may grant that.
    const reader = ["--clusterrole=system:controller:resourcequota-controller", "--user=ann"];
    await plane.kubectl(["create", "clusterrolebinding", "reader", ...reader]);
    // RBAC refuses her until it has heard of both bindings.
    await expect
      .poll(async () => (await plane.kubectl([...widen, "--as=ann"])).stderr)
      .toContain("recommended/no-wildcard-rbac");
  });

  test("a restarted API server puts its default roles back", async () => {
    const role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/system:controller:generic-garbage-collector";
    expect(await plane.request("DELETE", role)).toMatchObject({ status: 200 });
    await plane.killApiServer();
    await plane.startApiServer();
    await eventually("the role", async () => (await plane.request("GET", role)).status === 200);
    const { stderr } = await plane.kubectl(["create", "clusterrole", "mine", "--verb=*", "--resource=pods"]);
    expect(stderr).toContain("recommended/no-wildcard-rbac");
  });
});

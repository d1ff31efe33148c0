import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { examples, pratique, pratiqueJson, root, scratchFolder } from "./command.fixture.js";

const example = join(examples, "tenants/tenant.yaml");
const folder = scratchFolder();
afterAll(() => folder.remove());

const list = (name, ...items) => folder.write(name, { apiVersion: "v1", kind: "List", items });
const namespace = (name, labels) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } });
const configMap = (name, home) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: home } });
const verdicts = ({ results }) => results.map(({ allowed }) => allowed);

test("the manual shows the example Tenant, and what check says of the example manifests", async () => {
  const args = ["check", "apps/examples/tenants/manifests", "--policies", "apps/examples/tenants/tenant.yaml"];
  const { status, stdout } = await pratique(args, { cwd: root });
  const manual = readFileSync(join(root, "docs/tenants.md"), "utf8");
  expect(status).toBe(1);
  expect(manual).toContain(readFileSync(example, "utf8"));
  const denials = stdout.split("\n").filter((line) => line.includes("by Tenant billing"));
  expect(denials).toHaveLength(2);
  for (const line of denials) expect(manual).toContain(line);
});

test("Capsule's own file is applied, with a notice for what is not, and a batch uses up its quota", async () => {
  const spec = { podOptions: {}, rules: [{ quota: [{ name: "all", hard: { configmaps: 2 } }] }] };
  const tenant = { apiVersion: "capsule.clastix.io/v1beta2", kind: "Tenant", metadata: { name: "lab" }, spec };
  const label = { "capsule.clastix.io/tenant": "lab" };
  const batch = [
    namespace("a", label),
    namespace("b", label),
    configMap("x", "a"),
    configMap("x", "b"),
    configMap("x", "a"),
    configMap("y", "a"),
  ];
  const checked = await pratiqueJson([
    "check",
    list("batch.json", ...batch),
    "--policies",
    folder.write("capsule.json", tenant),
  ]);
  expect(verdicts(checked)).toEqual([true, true, true, true, true, false]);
  expect(checked.stderr).toContain("Pratique does not enforce spec.podOptions");
});

test("a Tenant among the cluster's objects is enforced, or a notice says that it is not", async () => {
  const spec = { rules: [{ quota: [{ name: "all", hard: { configmaps: 0 } }] }] };
  const cluster = list(
    "cluster.json",
    { apiVersion: "pratique.dev/v1alpha1", kind: "Tenant", metadata: { name: "ours" }, spec },
    { apiVersion: "capsule.clastix.io/v1beta2", kind: "Tenant", metadata: { name: "theirs" }, spec },
    namespace("a", { "pratique.dev/tenant": "ours" }),
    namespace("b", { "capsule.clastix.io/tenant": "theirs" }),
  );
  const batch = list("maps.json", configMap("x", "a"), configMap("x", "b"));
  const under = async (policies) => {
    const checked = await pratiqueJson(["check", batch, "--policies", policies, "--cluster", cluster]);
    return [verdicts(checked), checked.stderr.match(/(?<=the Tenant ")\w+(?=" is not enforced)/g)];
  };
  expect(await under(example)).toEqual([[false, true], ["theirs"]]);
  expect(await under(join(examples, "policies/pod-rules.ts"))).toEqual([
    [true, true],
    ["ours", "theirs"],
  ]);
});

test("the options say who is who", async () => {
  const manifests = list("namespaces.json", namespace("own", { "pratique.dev/tenant": "billing" }), namespace("free"));
  const as = async (...flags) =>
    verdicts(await pratiqueJson(["check", manifests, "--policies", example, "--as", "sam", ...flags]));
  expect(await as("--tenant-user", "User:sam")).toEqual([false, false]);
  expect(await as("--administrator", "Group:ops", "--as-group", "ops")).toEqual([true, true]);
  expect(await as("--own-account", "sam")).toEqual([true, true]);
  const { status, stderr } = await pratique(["check", manifests, "--policies", example, "--administrator", "sam"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("User:NAME")]);
});

test("a Tenant among the manifests is judged, and then holds for those after it", async () => {
  const lab = (spec) => ({ apiVersion: "pratique.dev/v1alpha1", kind: "Tenant", metadata: { name: "lab" }, spec });
  const full = lab({ rules: [{ quota: [{ name: "all", hard: { configmaps: 0 } }] }] });
  const batch = list(
    "tenants.json",
    lab({ rule: [] }),
    full,
    namespace("a", { "pratique.dev/tenant": "lab" }),
    configMap("x", "a"),
  );
  const checked = await pratiqueJson(["check", batch, "--policies", example]);
  expect([verdicts(checked), checked.stderr]).toEqual([[false, true, true, false], ""]);
});

test("an invalid Tenant fails lint and stops check, with its file and field", async () => {
  const file = folder.write("bad.yaml", readFileSync(example, "utf8").replace("services:", "service:"));
  const { status, results } = await pratiqueJson(["lint", file, example]);
  expect([status, results.map(({ problems }) => problems.map(({ path }) => path))]).toEqual([
    1,
    [["spec.rules[0].enforce.service"], []],
  ]);
  const checked = await pratique(["check", join(examples, "manifests"), "--policies", file]);
  expect([checked.status, checked.stderr]).toEqual([
    2,
    expect.stringContaining("bad.yaml:1: spec.rules[0].enforce.service: unknown field"),
  ]);
});

test("build provides for Tenants only if asked to, or if one is among the policies", async () => {
  async function built(name, ...flags) {
    const out = join(folder.path, name, "manifests");
    const { status, stderr } = await pratique(["build", "--image", "pratique:1", "--out", dirname(out), ...flags]);
    expect(status, stderr).toBe(0);
    const text = readdirSync(out)
      .map((file) => readFileSync(join(out, file), "utf8"))
      .join("\n");
    return ["tenants.pratique.dev", "rolebindings", "--no-tenants"].filter((part) => text.includes(part));
  }
  const provided = ["tenants.pratique.dev", "rolebindings"];
  expect(await built("asked", "--tenants")).toEqual(provided);
  expect(await built("file", "--policies", example)).toEqual(provided);
  expect(await built("none", "--policies", join(examples, "policies"))).toEqual(["--no-tenants"]);
});

test("Pods get the defaults of a Tenant's LimitRange, and Capsule's TenantOwner may create its namespace", async () => {
  const apiVersion = "capsule.clastix.io/v1beta2";
  const spec = {
    permissions: { matchOwners: [{ matchLabels: { team: "lab" } }] },
    limitRanges: { items: [{ limits: [{ type: "Container", default: { cpu: "1" } }] }] },
    rules: [{ quota: [{ name: "all", hard: { "requests.cpu": 1 } }] }],
  };
  const policies = list(
    "lab.json",
    { apiVersion, kind: "Tenant", metadata: { name: "lab" }, spec },
    {
      apiVersion,
      kind: "TenantOwner",
      metadata: { name: "lou", labels: { team: "lab" } },
      spec: { kind: "User", name: "lou" },
    },
  );
  const pod = (name) => ({
    ...configMap(name, "lab-a"),
    kind: "Pod",
    spec: { containers: [{ name, image: "web:1" }] },
  });
  const batch = list("pods.json", namespace("lab-a"), pod("a"), pod("b"), namespace("other"));
  const { stdout } = await pratique([
    "check",
    batch,
    "--policies",
    policies,
    "--as",
    "lou",
    "--force-tenant-prefix",
    "-o",
    "json",
  ]);
  expect(verdicts(JSON.parse(stdout))).toEqual([true, true, false, false]);
});

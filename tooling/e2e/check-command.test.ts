import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { createRequest, deleteRequest, pod } from "../../packages/core/src/requests.fixture.js";
import { run } from "../control-plane/index.js";
import { examples, pratique, pratiqueJson, reviewOf, root, scratchFolder } from "./command.fixture.js";

const POLICY = `
import { a, Capability, Log } from "pratique";

export const caps = new Capability({ name: "caps" });
const { When } = caps;
console.log("printed by the policy");
setInterval(() => Log.debug("a timer that never ends"), 1000);

When(a.ConfigMap).IsCreatedOrUpdated().Alias("who").Validate(({ Request: { operation, userInfo, namespace }, Approve }) =>
  Approve([[operation, namespace, userInfo.username, ...userInfo.groups].join(" ")]));
When(a.ConfigMap).IsCreated().WithName("echo").Validate(({ Raw, Deny }) => Deny(Raw.data.text));
When(a.ConfigMap).IsCreated().WithName("broken").Alias("broken").Mutate(async ({ SetLabel }) => {
  SetLabel("half", "done");
  void Promise.reject(new Error("stray"));
  throw new Error("boom");
});
When(a.ConfigMap).IsCreated().WithName("odd").Mutate(({ SetLabel }) => SetLabel("constructor", "x"));
When(a.Secret).IsCreated().Mutate(({ Raw }) => Object.assign(Raw.data, { old: "swordfish", added: "hunter2" }));
`;
const configMap = (name, rest = "") => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n${rest}`;

// Outside the checkout: a policy needs no package.json or node_modules beside it.
const folder = scratchFolder({
  "caps.ts": POLICY,
  "plugin.mjs": "export default { name: 'none', validators: [] };",
  "existing.yaml": configMap("old"),
  "bad.yaml": "apiVersion: v1\nkind: Pod\nmetadata:\n  name: [unclosed\nspec: {}\n",
  "empty/README.md": "",
});
afterAll(folder.remove);
const cwd = folder.path;
const check = (input, ...args) => pratiqueJson(["check", "-", "--policies", "caps.ts", ...args], { cwd, input });
const checkText = (input, env) => pratique(["check", "-", "--policies", "caps.ts"], { cwd, input, env });

describe.concurrent("pratique check", () => {
  test("the demonstration shows a denial and a mutation, and succeeds", async () => {
    const { status, stdout } = await run(process.execPath, ["tooling/start.js"], { cwd: root, env: { NO_COLOR: "1" } });
    expect(status).toBe(0);
    expect(stdout).toContain(`denied  Pod shop/debug  apps/examples/manifests/debug.yaml:1
  deny  pod-rules/no-privileged: the container shell may not be privileged`);
    expect(stdout).toContain(`
    spec:
      containers:
        - name: web
  +       securityContext:
  +         runAsNonRoot: true`);
    expect(stdout).toMatch(/\n2 objects: 1 allowed \(1 mutated\), 1 denied\n$/);
  });

  test("a manifest gets a namespace and a user, and is an UPDATE once it exists", async () => {
    const input = [configMap("new"), configMap("new"), configMap("old")].join("---\n");
    const flags = ["--cluster", "existing.yaml", "--namespace", "shop", "--as", "ada", "--as-group", "ops"];
    const { status, results, stderr } = await check(input, ...flags);
    expect(results.map(({ source, warnings }) => `${source} ${warnings[0].message}`)).toEqual([
      "<stdin>:1 CREATE shop ada ops system:authenticated",
      "<stdin>:5 UPDATE shop ada ops system:authenticated",
      "<stdin>:9 UPDATE shop ada ops system:authenticated",
    ]);
    expect([status, stderr]).toEqual([0, "printed by the policy\n"]);
  });

  test("a review is judged as given, and the result has every field", async () => {
    const items = [createRequest(pod()), deleteRequest(pod())].map(reviewOf);
    const args = ["check", "-", "--policies", join(examples, "policies"), "--no-status-annotations"];
    const { results } = await pratiqueJson(args, { input: JSON.stringify({ apiVersion: "v1", kind: "List", items }) });
    const securityContext = { runAsNonRoot: true };
    const resource = { apiVersion: "v1", kind: "Pod", namespace: "shop", name: "web" };
    const allowed = { source: "<stdin>:1", resource, allowed: true, denials: [], warnings: [], audits: [] };
    expect(results).toEqual([
      {
        ...allowed,
        patch: [{ op: "add", path: "/spec/containers/0/securityContext", value: securityContext }],
        object: pod({}, { containers: [{ name: "web", image: "web:1", securityContext }] }),
      },
      { ...allowed, patch: [], object: null },
    ]);
  });

  test.each([
    ["reject", 1, "denials"],
    ["audit", 0, "audits"],
    ["ignore", 0, "warnings"],
  ])("--on-error %s", async (onError, wanted, list) => {
    const { status, results } = await check(configMap("broken"), "--on-error", onError);
    expect(status).toBe(wanted);
    expect(results[0][list][0]).toEqual({
      policy: "caps/broken",
      id: "caps/mutate/broken",
      message: "Action failed: boom",
    });
    expect(results[0].object.metadata.labels).toBeUndefined();
  });

  test("an ignored namespace is not judged, and kube-system is, each with a notice", async () => {
    const input = ["lab", "kube-system"].map((name) => configMap(`echo, namespace: ${name}`, "data: {text: nope}\n"));
    const { results, stderr } = await check(input.join("---\n"), "--ignore-namespace", "lab");
    expect(results.map(({ allowed }) => allowed)).toEqual([true, false]);
    expect(stderr).toMatch(/notice: the namespace lab is ignored.*\nnotice: objects in kube-system are judged here/);
  });

  test("odd keys and big integers pass through whole", async () => {
    const widget = "apiVersion: x.io/v1\nkind: Widget\nmetadata: {name: w}\nspec: {id: 9007199254740993}";
    const { results, stderr } = await check(`${configMap("odd", "data: {__proto__: kept}\n")}---\n${widget}`);
    expect(JSON.stringify(results[0].object.data)).toBe('{"__proto__":"kept"}');
    expect(results[0].object.metadata.labels).toEqual({ constructor: "x" });
    expect(results[1].object.spec.id).toBe(9007199254740993n);
    expect(stderr).toContain("notice: Widget (x.io/v1) is neither built in nor defined by a given CRD");
  });

  test("users' text cannot drive the terminal or forge a line, and colour comes when it is asked for", async () => {
    const input = configMap("echo", 'data: {text: "\\e[2J\\nallowed Pod"}');
    const [plain, coloured] = await Promise.all([checkText(input), checkText(input, { FORCE_COLOR: "1" })]);
    expect(plain.stdout).toContain("\\u001b[2J\n        allowed Pod");
    expect(plain.stdout).not.toContain("\x1b");
    expect(coloured.stdout).toContain("\x1b[31mdenied");
  });

  test("the diff masks a Secret's values", async () => {
    const { stdout } = await checkText("apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {old: letmein}");
    expect(stdout).toContain("  -   old: (masked)\n  +   old: (masked, changed)\n  +   added: (masked)\n");
  });

  test.each([
    [["bad.yaml", "--policies", "plugin.mjs"], /^error: bad\.yaml:4: the \[ that opens here is not closed/],
    [["absent.yaml", "--policies", "plugin.mjs"], /^error: absent\.yaml: no such file or directory\n$/],
    [["empty", "--policies", "plugin.mjs"], /found no Kubernetes object in empty/],
    [["existing.yaml", "--policies", "empty"], /found no policy in empty/],
    [["existing.yaml", "--policies", "existing.yaml"], /existing\.yaml:1: ConfigMap \(v1\) is not a kind of policy/],
    [["existing.yaml", "--no-built-in"], /there is nothing to check/],
    [["-", "--policies", "-"], /can be read only once/],
    [["existing.yaml", "--policies", "plugin.mjs", "--on-error", "allow"], /choices are reject, audit, ignore/],
    [["existing.yaml", "--polices", "plugin.mjs"], /Did you mean --policies/],
  ])("%j cannot be done", async (args, message) => {
    expect(await pratique(["check", ...args], { cwd })).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });

  test("a malformed review is named with its line and field", async () => {
    const input = `\n${JSON.stringify(reviewOf(createRequest(pod(), { operation: "PATCH" })))}`;
    await expect(check(input)).rejects.toThrow("error: <stdin>:2: request.operation: must be one of");
  });
});

test("a label or annotation that is not a string denies its own object, of any kind, and the rest are judged", async () => {
  const input = [
    "{ apiVersion: v1, kind: Namespace, metadata: { name: a, labels: { tier: 1 } } }",
    "{ apiVersion: v1, kind: Secret, metadata: { name: b, annotations: { scrape: true } }, stringData: { k: value } }",
    "{ apiVersion: example.com/v1, kind: Widget, metadata: { name: c, labels: { version: 1.5 } } }",
    "{ apiVersion: v1, kind: ConfigMap, metadata: { name: d, namespace: a } }",
  ].join("\n---\n");
  const { results } = await pratiqueJson(["check", "-", "--preset", "recommended"], { input: `---\n${input}` });
  expect(results.map(({ denials }) => denials.map(({ field }) => field))).toEqual([
    ["metadata.labels[tier]"],
    ["metadata.annotations[scrape]"],
    ["metadata.labels[version]"],
    [],
  ]);
  expect(
    await pratique(["check", "-", "--preset", "recommended", "--no-built-in"], { input: `---\n${input}` }),
  ).toMatchObject({ status: 2, stderr: expect.stringContaining("put it in quotes") });
});

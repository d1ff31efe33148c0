import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { pod } from "../../core/src/requests.fixture.js";
import { folderWith } from "../../loader/src/folder.fixture.js";
import { readTests, TestRunner } from "./index.js";

const capability = (name, action, { before = "", options = "" } = {}) => `
import { a, Capability, K8s } from "pratique";
export const ${name} = new Capability({ name: "${name}", ${options} });
${before}
${name}.When(a.Pod).IsCreated().Alias("rule").Validate(${action});`;

/** The first message of each test's failures, or "" if it passes. */
async function run(files, tests, settings = { policies: "policies" }, options = {}) {
  const named = tests.map((one, i) => ({ name: `${i}`, resource: pod(), ...one }));
  const folder = folderWith({ ...files, "a.test.yaml": JSON.stringify({ ...settings, tests: named }) });
  const runner = new TestRunner(typeof options === "function" ? options(folder) : options);
  const messages = [];
  for (const one of await readTests([folder])) messages.push((await runner.run(one)).failures[0]?.message ?? "");
  return Object.assign(messages, { runner });
}
const says = (text) => (text === "" ? "" : expect.stringContaining(text));

/** Each row is a test and what it fails with. */
async function check(files, rows, ...rest) {
  const tests = rows.map(([one]) => one);
  expect([...(await run(files, tests, ...rest))]).toEqual(rows.map(([, text]) => says(text)));
}

const TEAM = {
  "policies/a.ts": capability("team", '(r) => r.Raw.metadata.labels.team ? r.Approve() : r.Deny("name a team")'),
};
const deployment = (labels) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod().spec } },
});

test("a policy's error fails a test, unless the test expects it", async () => {
  const CRASH = "team/rule failed with an error: Cannot read properties of undefined";
  await check(TEAM, [
    [{ expect: { deniedBy: "team/rule" } }, CRASH],
    [{ expect: { allowed: false } }, CRASH],
    [{ expect: { message: "team" } }, CRASH],
    [{ expect: { error: "something else" } }, CRASH],
    [{ expect: { error: true } }, ""],
    [{ expect: { error: "reading 'team'", deniedBy: "team/rule" } }, ""],
    [{ expect: { message: "Action failed" } }, ""],
    [{ expect: { error: true, allowed: true } }, "expected it to be allowed"],
    [{ resource: pod({ labels: { team: "a" } }), expect: { error: true } }, "no policy had one"],
  ]);
});

test("a test says what becomes of a workload's Pods, which must otherwise be allowed", async () => {
  const [bad, good] = [deployment({ app: "web" }), deployment({ team: "a" })];
  await check(TEAM, [
    [{ resource: bad, expect: { allowed: true } }, "its Pods would be denied; if that is meant"],
    [{ resource: bad, expect: { allowed: true, pods: { deniedBy: "team/rule", message: "name a" } } }, ""],
    [{ resource: good, expect: { pods: { allowed: false } } }, "its Pods: expected it to be denied"],
    [{ resource: good, expect: { pods: { unchanged: true } } }, ""],
    [{ resource: pod({ labels: { team: "a" } }), expect: { pods: { allowed: true } } }, "none was made"],
  ]);
});

test("an invalid manifest does not pass for a policy's denial", async () => {
  const resource = { ...pod({ labels: { team: "a" } }), spec: { containers: "web" } };
  await check(TEAM, [
    [{ resource, expect: { allowed: false } }, "it is not valid"],
    [{ resource, expect: { deniedBy: "api-server" } }, ""],
  ]);
});

test("a test of a denial needs only the fields that its policy reads", async () => {
  const part = (labels) => ({ ...pod({ labels }), spec: {} });
  await check(TEAM, [
    [{ resource: part({ app: "web" }), expect: { message: "name a team" } }, ""],
    [{ resource: part({ team: "a" }), expect: { allowed: false } }, "it is not valid"],
    [{ resource: part({ team: "a" }), expect: { allowed: true } }, "expected it to be allowed"],
  ]);
});

test("a call that no need allows fails each test that makes it", async () => {
  const action = "async (r) => (await K8s(a.Service).Get(), r.Approve())";
  const needs = 'needs: [{ kind: { group: "", version: "v1", kind: "Service" }, verbs: ["list"] }]';
  const allowed = { expect: { allowed: true } };
  await check({ "policies/a.ts": capability("c", action) }, [
    [allowed, needs],
    [allowed, needs],
  ]);
  await check({ "policies/a.ts": capability("c", action, { options: needs }) }, [[allowed, ""]]);
});

describe("tests are kept apart", () => {
  afterEach(() => delete globalThis.loads);
  const once = (isFirst) => `(r) => ${isFirst} ? r.Approve() : r.Deny("seen before")`;
  const thrice = Array(3).fill([{ expect: { allowed: true } }, ""]);

  test("by variables, imported state and the Store", async () => {
    await check(
      {
        "policies/a.ts": capability("own", once("++n === 1"), { before: "let n = 0;" }),
        "policies/b.ts": capability("imported", once("next() === 1"), { before: 'import { next } from "../count";' }),
        "policies/c.ts": capability("stored", once('!stored.Store.getItem("a") && !stored.Store.setItem("a", "b")')),
        "count.ts": "let n = 0; export const next = () => ++n;",
      },
      thrice,
    );
  });

  test("where another file adds the action", async () => {
    const more = `import { a } from "pratique"; import { c } from "./a"; let n = 0;
      c.When(a.Pod).IsCreated().Validate((r) => r.Deny("call " + ++n));`;
    const files = { "policies/a.ts": capability("c", "(r) => r.Approve()"), "policies/b.ts": more };
    await check(files, Array(3).fill([{ expect: { message: "call 1" } }, ""]));
  });

  test("by their clusters, which an action or a module's top level reads", async () => {
    const options = 'needs: [{ kind: { group: "", version: "v1", kind: "ConfigMap" }, verbs: ["list"] }]';
    const count = "(await K8s(a.ConfigMap).Get()).items.length";
    const files = {
      "policies/a.ts": capability("late", `async (r) => (await 0, r.Approve(["late " + ${count}]))`, { options }),
      "policies/b.ts": capability("early", '(r) => r.Approve(["early " + n])', { before: `const n = ${count};` }),
    };
    const configMap = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } };
    const seeing = (n) => [
      { cluster: Array(n).fill(configMap), expect: { warnings: [`late ${n}`, `early ${n}`] } },
      "",
    ];
    await check(files, [seeing(0), seeing(1), seeing(0)]);
  });

  test("with no second load of a module that keeps no state", async () => {
    globalThis.loads = {
      count: 0,
      get next() {
        return ++this.count;
      },
    };
    await check(
      { "policies/a.ts": capability("c", "(r) => r.Approve()", { before: "const n = loads.next;" }) },
      thrice,
    );
    expect(globalThis.loads.count).toBe(1);
  });
});

test("a file takes presets and exceptions, and the runner's policies if it names none", async () => {
  const exception = {
    apiVersion: "pratique.dev/v1alpha1",
    kind: "PolicyException",
    metadata: { name: "old" },
    spec: { policies: ["team/rule"], action: "Warn", reason: "it is new" },
  };
  const files = { ...TEAM, "policies/old.json": JSON.stringify(exception) };
  const labels = { app: "web" };
  const messages = await run(
    files,
    [
      { resource: pod({ labels }), expect: { warnings: "name a team" } },
      { resource: pod({ labels }, { hostPID: true }), expect: { message: "hostPID" } },
    ],
    { presets: "pod-security-baseline" },
    (folder) => ({ policies: [join(folder, "policies")] }),
  );
  expect([...messages]).toEqual(["", ""]);
  await expect(run(TEAM, [{ expect: { allowed: true } }], {})).rejects.toThrow("policies: none are named");
});

test("only the user's own policies are listed as unreached", async () => {
  const resource = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } };
  const { runner } = await run(TEAM, [{ resource, expect: { allowed: true } }], {
    policies: "policies",
    presets: "recommended",
  });
  expect(runner.unreached).toEqual(["team/rule"]);
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { pod } from "../../../packages/core/src/requests.fixture.js";
import { folderWith } from "../../../packages/loader/src/folder.fixture.js";
import { judge, loadTests } from "./testing.js";

const POLICY = `
import { a, Capability } from "pratique";
export const caps = new Capability({ name: "caps" });
let calls = 0;
caps.When(a.Pod).IsCreated().WithLabel("proxy").Mutate(({ Raw }) => Raw.spec.containers.unshift({ name: "proxy", image: "proxy:" + ++calls }));
caps.When(a.Pod).IsCreatedOrUpdated().Alias("who").Validate(({ Request: { operation, userInfo }, OldResource, Approve, Deny }) =>
  userInfo.groups.includes("guests") ? Deny("no " + operation + " by " + userInfo.username) : Approve(OldResource && ["was " + OldResource.spec.containers[0].image]));
caps.When(a.Pod).IsDeleted().WithLabel("keep").Validate(({ Deny }) => Deny("kept"));
`;
const run = (scenario) => judge(folderWith({ "caps.ts": POLICY }), { resource: pod(), ...scenario });
const guest = { name: "eve", groups: ["guests"] };
const proxied = pod({ labels: { proxy: "yes" } });
const old = pod({}, { containers: [{ name: "web", image: "web:0" }] });

describe("judge", () => {
  test.each([
    { expect: { allowed: true, unchanged: true, warnings: [] } },
    { user: guest, expect: { deniedBy: "caps/who", message: "no CREATE by eve" } },
    { oldResource: old, expect: { warnings: ["was web:0"] } },
    { cluster: old, expect: { warnings: "was web:0" } },
    { user: { name: "eve", groups: "guests" }, expect: { message: "no CREATE by eve" } },
    { cluster: [old], operation: "UPDATE", user: guest, expect: { message: "no UPDATE" } },
    { cluster: [pod({ labels: { keep: "yes" } })], operation: "DELETE", expect: { message: "kept" } },
    {
      resource: proxied,
      expect: {
        mutation: {
          metadata: { annotations: { a: null } },
          spec: { containers: [{ name: "proxy", image: "proxy:1" }] },
        },
      },
    },
  ])("passes %j", async (scenario) => {
    expect((await run(scenario)).allowed).toBe(scenario.expect.message === undefined);
  });

  test.each([
    [{ expect: { allowed: false } }, "expected it to be denied, but it was allowed"],
    [
      { user: guest, expect: { unchanged: true } },
      "expected it to be allowed, but it was denied:\n  caps/who: no CREATE by eve",
    ],
    [{ user: guest, expect: { message: "other" } }, 'expected a denial that says "other", but got:'],
    [{ user: guest, expect: { deniedBy: "caps" } }, "expected a denial by caps, but got:"],
    [{ oldResource: old, expect: { warnings: [] } }, "expected the warnings [], but got:\n  caps/who: was web:0"],
    [{ expect: { unchanged: false } }, "expected a mutation, but none came"],
    [{ resource: proxied, expect: { unchanged: true } }, "+     - name: proxy"],
    [{ resource: proxied, expect: { mutation: { metadata: { labels: { proxy: null } } } } }, '+     proxy: "yes"'],
    [
      { resource: proxied, expect: { mutation: { spec: { containers: [{ name: "proxy", image: "proxy:2" }] } } } },
      "        - name: proxy\n  -       image: proxy:2\n  +       image: proxy:1",
    ],
    [{ operation: "UPDATE" }, "this request is CREATE, not UPDATE; give an oldResource"],
    [{ expect: { alowed: false } }, 'expect.alowed: unknown field; did you mean "allowed"?'],
    [{ expect: {} }, "expect: must be a map with some fields"],
  ])("fails %j", async (scenario, message) => {
    await expect(run(scenario)).rejects.toThrow(message);
  });
});

describe("loadTests", () => {
  const entry = (name, expectation) => `  - name: ${name}\n    resource: pod.json\n    expect: ${expectation}\n`;
  const folder = (tests) =>
    folderWith({
      "policies/caps.ts": POLICY,
      "t/pod.json": JSON.stringify(proxied),
      "t/a.test.yaml": `policies: ../policies\ntests:\n${tests}`,
    });

  test("gives each test its place and a state of its own", async () => {
    const first = "{mutation: {spec: {containers: [{name: proxy, image: 'proxy:1'}]}}}";
    const root = folder(entry("one", first) + entry("two", first) + entry("three", "{allowed: no}"));
    const tests = await loadTests(root);
    expect(tests.map(({ source }) => source)).toEqual(
      [3, 6, 9].map((line) => `${join(root, "t/a.test.yaml")}:${line}`),
    );
    await tests[0].run();
    await tests[1].run();
    await expect(tests[2].run()).rejects.toThrow("expected it to be denied");
  });

  test.each([
    [
      entry("one", "{allowed: true}") + entry("two", "{mesage: x}"),
      /a\.test\.yaml:6: tests\[1\]\.expect\.mesage: unknown field; did you mean "message"/,
    ],
    ["  - name: one\n    resource: pod.json\n", /a\.test\.yaml:3: tests\[0\]\.expect: is required/],
    ["  []", /a\.test\.yaml:1: tests: must be a list of tests/],
  ])("refuses a malformed file: %#", async (tests, message) => {
    await expect(loadTests(folder(tests))).rejects.toThrow(message);
  });

  test("finding no test is an error", async () => {
    await expect(loadTests(folderWith({}))).rejects.toThrow("found no test");
  });
});

test("a manifest for a test environment is not taken for a test", async () => {
  const tests = [{ name: "a", resource: "web.test.yaml", expect: { allowed: true } }];
  const folder = folderWith({
    "web.test.yaml": JSON.stringify(pod()),
    "caps.test.yaml": JSON.stringify({ policies: "caps.ts", tests }),
  });
  expect((await loadTests(folder)).map(({ name }) => name)).toEqual(["a"]);
});

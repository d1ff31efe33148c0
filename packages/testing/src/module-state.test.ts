import { expect, test } from "vitest";
import { stateOf } from "./module-state.js";

const rule = (body) =>
  `const c = new p.Capability({ name: "c", namespaces: ["a"] }); c.When(p.a.Pod).IsCreated().Validate(${body});`;

test.each([
  ["never", rule("(r) => { let n = 0; n++; r.Raw.a = n; }")],
  ["never", `const LIMIT = 5, NAME = /^a/; function check() {} ${rule("check")}`],
  [
    "never",
    `const OK = ["a"], BY = { a: 1 }, SET = new Set([1]); ${rule("(r) => OK.includes(r) && SET.has(BY[r]) && [...OK]")}`,
  ],
  ["never", `const MAX = p.a ? 1 : 2, WHY = \`over \${MAX}\`; ${rule("() => WHY")}`],
  ["when-run", `let n = 0; ${rule("() => n++")}`],
  ["when-run", `let n; ${rule("(r) => ({ n } = r)")}`],
  ["when-run", `const seen = new Set(); ${rule("(r) => seen.add(r)")}`],
  ["when-run", `const seen = {}; ${rule("(r) => (seen[r] = 1)")}`],
  ["when-run", `const seen = []; ${rule("(r) => note(seen, r)")}`],
  ["when-run", `const state = { seen: [] }; ${rule("(r) => state.seen.push(r)")}`],
  ["when-run", `const NAME = /a/g; ${rule("(r) => NAME.test(r)")}`],
  ["when-run", `function check() { check.calls = 1; } ${rule("check")}`],
  ["when-run", rule("() => Object.assign(c, { seen: true })")],
  ["when-run", `const { seen = new Set() } = p; ${rule("(r) => seen.add(r)")}`],
  ["when-run", `const { a, ...rest } = p; ${rule("(r) => note(rest, r)")}`],
  ["when-run", "const shared = [];"],
  ["always", rule("makeCounter()")],
  ["always", "const { items } = await p.K8s(p.a.Pod).Get();"],
  ["always", "c.Store.onReady(() => 1);"],
  ["always", 'const plugin = { name: "a", start() {} };'],
  ["always", "class Counter { static n = 0; }"],
  ["always", "not code"],
])("%s: %s", (want, body) => {
  expect(stateOf({ body, imports: [{ variable: "p", specifier: "pratique" }], exports: [["shared", "shared"]] })).toBe(
    want,
  );
});

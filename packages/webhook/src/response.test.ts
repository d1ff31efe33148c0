import fc from "fast-check";
import { expect, test } from "vitest";
import { buildResponse, coerceFindings } from "./response.js";

const respond = (findings) => JSON.parse(buildResponse("uid", coerceFindings({ findings }))).response;
const finding = (action, policy, message, more = {}) => ({ policy, action, message, ...more });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test.each([
  { message: "is not allowed", field: undefined, want: "images: is not allowed" },
  { message: "is not allowed", field: "spec.image", want: "images: spec.image: is not allowed" },
  { message: "set spec.image.", field: "spec.image", want: "images: set spec.image." },
  { message: "must specify one", field: "spec", want: "images: spec: must specify one" },
  { message: "", field: undefined, want: "images: no reason given" },
  { message: "one\r\n- two\u001b[2J", field: undefined, want: "images: one - two [2J\n- images: one\n  - two [2J" },
])("a denial reads $want", ({ message, field, want }) => {
  expect(respond([finding("deny", "images", message, { field })]).status).toEqual({
    code: 403,
    reason: "Forbidden",
    message: want,
  });
});

test("all denials are in one message, with the first code that is given, and warnings go with them", () => {
  const [a, b] = [finding("deny", "a", "first"), finding("deny", "b", "second", { code: 422 })];
  expect(respond([a, finding("warn", "c", "third"), b, a])).toEqual({
    uid: "uid",
    allowed: false,
    status: { code: 422, reason: "Invalid", message: "a: first; b: second" },
    warnings: ["c: third"],
  });
});

test.each([
  [400, 400],
  [599, 599],
  ["409", 409],
  [200, 403],
  [1000, 403],
  [404.5, 403],
  [null, 403],
])("the code %j is sent as %j", (code, want) => {
  expect(respond([finding("deny", "a", "no", { code })]).status.code).toBe(want);
});

test("a huge denial does not hide the next", () => {
  const { message } = respond([finding("deny", "a", "x\n".repeat(1e6)), finding("deny", "b", "short")]).status;
  expect(message.length).toBeLessThanOrEqual(32_768);
  expect(message).toMatch(/…\n- b: short$/);
});

test("a flood of denials from one policy does not hide another policy's reason", () => {
  const flood = many(5000, (index) => finding("deny", "a", `${index} ${"x".repeat(500)}`));
  const { message } = respond([...flood, finding("deny", "b", "last")]).status;
  expect(message.length).toBeLessThanOrEqual(32_768);
  expect(message).toMatch(/\n- a: 0 x[^]*\n- b: last\n- and 4901 more, from a$/);
  const [first] = message.split("\n");
  expect(first).toMatch(/^a: 0 x+…; .*; b: last; and 4996 more$/);
  expect(first.length).toBeLessThanOrEqual(850);
});

test("the first line holds a reason of several lines whole", () => {
  const { message } = respond([finding("deny", "a", "these are wrong:\n  x\n  y"), finding("deny", "b", "no")]).status;
  expect(message).toBe("a: these are wrong: x y; b: no\n- a: these are wrong:\n    x\n    y\n- b: no");
});

test("the exceptions that applied are in the audit annotations, also when they leave no finding", () => {
  const uses = [{ exception: "legacy", action: "Skip", policy: "a", id: "p/validate/a" }];
  const { response } = JSON.parse(buildResponse("uid", [], undefined, uses));
  expect([response.allowed, JSON.parse(response.auditAnnotations.exceptions)]).toEqual([true, uses]);

  const excepted = (action) => respond([finding(action, "a", "no", { exception: "legacy" })]);
  expect(excepted("warn").warnings).toEqual(["a: no (exception legacy)"]);
  expect(JSON.parse(Object.values(excepted("audit").auditAnnotations)[0])).toMatchObject([{ exception: "legacy" }]);
});

test("warnings that do not fit are counted", () => {
  const { warnings } = respond(many(40, (index) => finding("warn", `p${index}`, "x".repeat(300))));
  expect(warnings).toHaveLength(16);
  expect(warnings.at(-1)).toBe("25 more warnings were left out");
});

test("warnings that differ only past the cut are counted too, and true repeats are not", () => {
  const [a, b] = ["a", "b"].map((end) => finding("warn", "p", "x".repeat(300) + end));
  expect(respond([a, a, b]).warnings).toEqual([`p: ${"x".repeat(252)}…`, "1 more warning was left out"]);
});

test("audit findings go under one stable, valid key for each policy, as JSON", () => {
  const audits = many(40, (index) => finding("audit", `team/rule ${index}`, "seen", { field: "spec" }));
  const { allowed, auditAnnotations } = respond(audits);
  expect([allowed, auditAnnotations["findings-left-out"]]).toEqual([true, "8"]);
  const [[key, value]] = Object.entries(auditAnnotations);
  expect(key).toMatch(/^team_rule_0\.[\da-f]{8}$/);
  expect(JSON.parse(value)).toEqual([{ policy: "team/rule 0", message: "seen", field: "spec" }]);

  const alike = ["team/rule 0", "team/rule 0", "team rule/0"].map((policy) => finding("audit", policy, "again"));
  expect(Object.keys(respond(alike).auditAnnotations)).toEqual([key, expect.stringMatching(/^team_rule_0\./)]);
});

test("an action that is misspelled denies", () => {
  expect(respond([finding("Deny", "a", "no")]).allowed).toBe(false);
});

test("whatever policies return, the API server can use all of the response", () => {
  const unit = fc.constantFrom("a", " ", "\n", "\t", "\u001b", "\u0085", "\u007f", "🐢", '"');
  const text = fc.oneof(fc.string({ unit, maxLength: 400, size: "max" }), fc.anything({ withBigInt: true }));
  const action = fc.constantFrom("warn", "warn", "warn", "audit", "deny");
  const findings = fc.array(fc.record({ policy: text, action, message: text, field: text, code: fc.anything() }), {
    maxLength: 40,
    size: "max",
  });
  fc.assert(
    fc.property(findings, (given) => {
      const { allowed, status, warnings = [], auditAnnotations = {} } = respond(given);
      expect(allowed).toBe(given.every((each) => each.action !== "deny"));
      if (!allowed) expect(status.code).toSatisfy((code) => Number.isInteger(code) && code >= 400 && code <= 599);
      expect(warnings.length > 0).toBe(given.some((each) => each.action === "warn"));
      expect(new Set(warnings).size).toBe(warnings.length);
      expect(warnings.join("").length).toBeLessThanOrEqual(4096);
      for (const warning of warnings) expect(warning).toMatch(/^[^\p{Cc}\p{Cs}]{1,256}$/u);
      for (const value of Object.values(auditAnnotations)) expect(value).toBeTypeOf("string");
      for (const key of Object.keys(auditAnnotations)) expect(key).toMatch(/^[A-Za-z\d][\w.-]{0,61}[a-z\d]$/);
    }),
    { seed: 20_251, numRuns: 100 },
  );
});

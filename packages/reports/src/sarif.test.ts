import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { renderAnnotations } from "./github.js";
import { repositoryPaths } from "./repository-path.js";
import { toSarif } from "./sarif.js";

const top = mkdtempSync(join(tmpdir(), "pratique-test-"));
for (const folder of ["repo/.git", "repo/vendor/.git", "repo/deploy", "plain/deep"])
  mkdirSync(join(top, folder), { recursive: true });
afterAll(() => rmSync(top, { recursive: true }));
afterEach(() => void (vi.restoreAllMocks(), vi.unstubAllEnvs()));

const denial = { level: "error", rule: "limits", message: "no" };
const pod = (source, ...remarks) => ({
  name: "Pod shop/web",
  resource: { kind: "Pod", namespace: "shop", name: "web" },
  source,
  remarks,
});
const runOf = (...cases) => toSarif(cases).runs[0];

test.each([
  { source: "my dir/a,b.yaml:12", uri: "deploy/my%20dir/a%2Cb.yaml", startLine: 12 },
  { source: "out.yaml:3 (shop/templates/web.yaml)", uri: "deploy/out.yaml", startLine: 3 },
  { source: "<stdin>:7", uri: "stdin/shop/Pod/web", startLine: 1 },
  { source: undefined, uri: "cluster/shop/Pod/web", startLine: 1 },
])("a result from $source is at $uri", ({ source, uri, startLine }) => {
  vi.spyOn(process, "cwd").mockReturnValue(join(top, "repo/deploy"));
  const [{ locations }] = runOf(pod(source, denial)).results;
  expect(locations[0].physicalLocation).toEqual({ artifactLocation: { uri }, region: { startLine } });
});

test("an annotation's path is from the repository's root too", () => {
  vi.spyOn(process, "cwd").mockReturnValue(join(top, "repo/deploy"));
  expect(renderAnnotations([pod("./web.yaml:3", denial)])).toContain("::error file=deploy/web.yaml,line=3,");
});

test.each([
  { cwd: "repo/deploy", file: "../a.yaml", want: "a.yaml" },
  { cwd: "repo", file: join(top, "repo/deploy/a.yaml"), want: "deploy/a.yaml" },
  { cwd: "repo", file: "vendor/a.yaml", want: "vendor/a.yaml" },
  { cwd: "", file: "repo/deploy/a.yaml", want: "deploy/a.yaml" },
  { cwd: "plain/deep", file: "a.yaml", workspace: join(top, "plain"), want: "deep/a.yaml" },
  { cwd: "plain/deep", file: "a.yaml", want: "a.yaml" },
  { cwd: "repo", file: "../plain/a.yaml", want: join(top, "plain/a.yaml") },
])("in $cwd, $file is $want", ({ cwd, file, workspace = "", want }) => {
  vi.stubEnv("GITHUB_WORKSPACE", workspace);
  expect(repositoryPaths(join(top, cwd))(file)).toBe(want);
});

test("a message holds no placeholder and no link", () => {
  const [{ message }] = runOf(pod("a:1", { ...denial, message: "set {0} to {}, see [x](y)" })).results;
  expect(message.text).toBe("Pod shop/web: set {{0}} to {{}}, see [x\\](y)");
});

test("each rule is described once, with its severity", () => {
  const { tool, results } = runOf(pod("a:1", { ...denial, severity: "high" }, { ...denial, severity: "high" }));
  expect(results.map(({ ruleId, level }) => `${ruleId} ${level}`)).toEqual(["limits error", "limits error"]);
  const text = { text: expect.stringMatching(/\w/) };
  const described = { shortDescription: text, fullDescription: text, help: text };
  expect(tool.driver.rules).toMatchObject([{ id: "limits", ...described, properties: { "security-severity": "8.0" } }]);
});

test("a finding in a cluster keeps its fingerprint, and shares it with no other", () => {
  const hashes = (...remarks) =>
    runOf(pod(undefined, ...remarks)).results.map((one) => one.partialFingerprints.primaryLocationLineHash);
  const [other, same] = hashes({ ...denial, message: "other" }, denial);
  expect(hashes(denial)).toEqual([same]);
  expect(other).not.toBe(same);
});

test("past GitHub's limit, errors are kept and the rest is counted", () => {
  const warnings = Array.from({ length: 25_000 }, () => ({ ...denial, level: "warning" }));
  const { results, invocations } = runOf({ ...pod(undefined), remarks: [...warnings, denial, denial] });
  expect([results.length, results[1].level]).toEqual([25_000, "error"]);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toMatch(/^2 results were left out/);
});

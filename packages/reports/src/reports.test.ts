import { describe, expect, test } from "vitest";
import { checkReport, FORMATS, renderReport, scanReport, toScanResult } from "./index.js";

function outcomeOf(kind, name, findings = [], more = {}) {
  const object = { apiVersion: "v1", kind, metadata: { name, namespace: "shop" }, ...more.fields };
  const request = { kind: { group: "", version: "v1", kind }, namespace: "shop", object };
  return { request, object, patch: [], findings, allowed: findings.every(({ action }) => action !== "deny"), ...more };
}

const check = (...outcomes) =>
  checkReport(outcomes.map((outcome) => ({ document: { source: "a.yaml:1", object: outcome.object }, outcome })));
const scan = (...outcomes) =>
  scanReport(
    outcomes.map((outcome) => toScanResult({ evaluation: { outcome, changedBy: [] } })),
    { scanned: 9 },
  );

const denial = { policy: "no-root", action: "deny", message: "runs as root", field: "spec.template.spec" };
const workload = outcomeOf("Deployment", "web", [], { pods: outcomeOf("Pod", "web-x", [denial]) });
const skipped = outcomeOf("Pod", "agent", [], {
  exceptions: [{ exception: "legacy", action: "Skip", policy: "no-root", id: "p/no-root" }],
});
const warned = outcomeOf("Pod", "old", [{ ...denial, action: "warn", exception: "rollout" }], {
  exceptions: [{ exception: "rollout", action: "Warn", policy: "no-root", id: "p/no-root" }],
});

describe.each([
  ["check", check],
  ["scan", scan],
])("%s", (_, report) => {
  test.each([...FORMATS, "html"])("as %s has the findings on a workload's Pods, and the exceptions", async (format) => {
    expect(await renderReport(report(workload), format)).toMatch(/pods[^]*runs as root/i);
    expect(await renderReport(report(skipped), format)).toContain("legacy");
    expect(await renderReport(report(warned), format)).toContain("rollout");
  });

  test("keeps a workload's own verdict apart from its Pods', and fails its test case", async () => {
    expect(JSON.parse(await renderReport(report(workload), "json")).results).toMatchObject([
      {
        allowed: true,
        denials: [],
        pods: { allowed: false, denials: [{ policy: "no-root" }], warnings: [], audits: [] },
      },
    ]);
    expect(await renderReport(report(workload), "junit")).toContain('failures="1"');
  });

  test("raises no code scanning alert for a policy that was skipped", async () => {
    expect(JSON.parse(await renderReport(report(skipped), "sarif")).runs[0].results).toEqual([]);
  });
});

test("check's text says whose findings are whose", async () => {
  expect(await renderReport(check(workload, skipped), "text")).toBe(`blocked Deployment shop/web  a.yaml:1
  its Pods would be denied:
    deny  no-root: spec.template.spec: runs as root

allowed Pod shop/agent  a.yaml:1
  skip  no-root: skipped under the exception legacy

2 objects: 2 allowed, 0 denied, 1 workload whose Pods would be denied
`);
});

test("a scan counts the objects that pass by an exception, and does not list them", () => {
  const { results, summary } = scan(workload, skipped, skipped).json();
  expect(results.map(({ resource }) => resource.name)).toEqual(["web"]);
  expect(summary).toMatchObject({ denied: 1, byPolicy: { "no-root": { denied: 1 } }, byException: { legacy: 2 } });
});

test("a Secret is masked though the caller gave no redaction", async () => {
  const fields = { data: { password: btoa("hunter2") } };
  const report = check(outcomeOf("Secret", "db", [{ ...denial, message: "weak: hunter2" }], { fields }));
  for (const format of ["json", "html"]) expect(await renderReport(report, format)).not.toMatch(/hunter2|aHVudGVy/);
});

test("on the page, users' text adds no element and no attribute", async () => {
  const pageWith = (text) =>
    renderReport(check(outcomeOf(text, text, [{ ...denial, policy: text, message: text }])), "html");
  const skeleton = (page) => page.replace(/[^<>"]/g, "");
  const page = await pageWith('"></script><img src=x onerror=alert(1)>\n::error::&amp;');
  expect(skeleton(page)).toBe(skeleton(await pageWith("plain")));
  expect(page).not.toMatch(/^\s*::|&amp;|https?:/m);
});

test("the page has totals by policy, namespace and severity, and says when a scan missed something", async () => {
  const high = outcomeOf("Pod", "a", [{ ...denial, severity: "high" }]);
  const page = await renderReport(scan(workload, high, warned), "html");
  const text = page.slice(page.indexOf("<main>"), page.indexOf("<form")).replace(/(<[^>]*>|\s)+/g, " ");
  expect(text).toBe(" denials 2 warnings 1 By policy no-root 3 By namespace shop 3 By severity high 1 unrated 2 ");
  expect(await renderReport(scanReport([], { scanned: 0, gaps: ["secrets: forbidden"] }), "html")).toMatch(
    /incomplete, as it could not read secrets: forbidden[^]*No findings/,
  );
});

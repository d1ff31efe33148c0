import { expect, onTestFinished, test } from "vitest";
import { startMetricsServer } from "./index.js";
import { allow, deny, review, serve, UID } from "./webhook.fixture.js";

const SECRET = "hunter2";
const object = { data: { password: SECRET } };
const aboveDebug = (lines) => lines.filter(({ level }) => level !== "debug");

test("a request that is allowed, patched or warned logs nothing at the default level", async () => {
  const findings = [deny("careful", { action: "warn" })];
  const { post, lines } = await serve(({ dryRun }) => (dryRun ? { findings } : { findings: [], patch: [{}] }));
  await post("/mutate");
  await post("/mutate", review({ dryRun: true }));
  expect(lines.map(({ level }) => level)).toEqual(["debug", "debug"]);
});

test("a denial logs who asked for what, the policies' names and their reasons", async () => {
  const { post, lines } = await serve(() => ({ findings: [deny("a"), deny("b")] }));
  await post("/validate", review({ operation: "DELETE", name: null, oldObject: { metadata: { name: "old" } } }));
  expect(aboveDebug(lines)).toEqual([
    {
      level: "info",
      message: "denied",
      phase: "validate",
      uid: UID,
      operation: "DELETE",
      resource: "configmaps",
      namespace: "shop",
      objectName: "old",
      user: "ada",
      deniedBy: ["rule"],
      reason: "rule: a; rule: b",
    },
  ]);
});

test.each([
  {
    name: "a Secret's denial",
    admit: () => ({ findings: [deny(SECRET), deny(SECRET, { action: "audit" })] }),
    body: review({ object, resource: { group: "", version: "v1", resource: "secrets" } }),
  },
  { name: "a patch", admit: () => ({ findings: [], patch: [{ op: "add", path: "/a", value: SECRET }] }) },
  { name: "an error", admit: () => Promise.reject(new Error(`one\n    at ${SECRET}`)) },
  { name: "a thrown string", admit: () => Promise.reject(SECRET) },
  { name: "broken JSON", admit: allow, body: review({ object }).replace(`"${SECRET}"`, SECRET) },
])("$name puts no value in the log, at any level", async ({ admit, body = review({ object }) }) => {
  const { post, lines } = await serve(admit);
  await post("/mutate", body);
  expect(lines).toHaveLength(1);
  expect(JSON.stringify(lines)).not.toContain(SECRET);
});

test("an admitter's error is logged with where it was thrown", async () => {
  const { post, lines } = await serve(({ object }) => object.spec.replicas);
  await post("/mutate");
  expect(lines).toMatchObject([{ level: "error", stack: expect.stringMatching(/^TypeError\n.*recorder\.test\.ts/) }]);
});

test("metrics are served over plain HTTP", async () => {
  const { post, server } = await serve(({ dryRun }) => ({ findings: dryRun ? [deny("no")] : [] }));
  await post("/mutate");
  await post("/mutate");
  await post("/validate", review({ dryRun: true }));
  await post("/validate", "{");
  const metrics = await startMetricsServer({ registry: server.registry, port: 0 });
  onTestFinished(() => metrics.close());
  const scrape = async () => (await (await fetch(`http://127.0.0.1:${metrics.port}/metrics`)).text()).split("\n");
  expect(await scrape()).toEqual(await scrape());
  expect(await scrape()).toEqual(
    expect.arrayContaining([
      'pratique_admission_requests_total{phase="mutate",decision="allowed"} 2',
      'pratique_admission_requests_total{phase="mutate",decision="denied"} 0',
      'pratique_admission_requests_total{phase="validate",decision="denied"} 1',
      'pratique_admission_requests_total{phase="validate",decision="refused"} 1',
      'pratique_admission_duration_seconds_bucket{le="10",phase="mutate",decision="allowed"} 2',
      'pratique_admission_findings_total{policy="rule",action="deny"} 1',
      'pratique_admission_refusals_total{reason="malformed"} 1',
    ]),
  );
  expect((await fetch(`http://127.0.0.1:${metrics.port}/`)).status).toBe(404);
});

test("policies' names cannot grow the metrics without bound", async () => {
  const findings = Array.from({ length: 1200 }, (_, index) => deny("no", { policy: `p${index}` }));
  const { post, metric } = await serve(() => ({ findings }));
  await post("/validate");
  expect(await metric('pratique_admission_findings_total{policy="p999",action="deny"}')).toBe(1);
  expect(await metric('pratique_admission_findings_total{policy="(other)",action="deny"}')).toBe(200);
});

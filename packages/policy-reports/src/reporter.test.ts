import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { TENANT_LABEL, tenantRules } from "../../tenant-rules/src/index.js";
import { policyReports } from "./index.js";
import { fakeCluster, lead, pass, refusal } from "./reports.fixture.js";

beforeEach(() => void vi.useFakeTimers({ now: 1_000_000, toFake: ["setTimeout", "clearTimeout", "Date"] }));
afterEach(() => void vi.useRealTimers());

const on = (kind) => ({ kindRule: { group: "", kind, operations: ["CREATE"] } });
const denying = (kind, message = "no", more = {}) => ({
  name: "rule",
  match: on(kind),
  validate: () => [{ action: "deny", message }],
  ...more,
});
const rules = (...validators) => [{ name: "rules", validators }];
const said = (report) => report?.results.map(({ result, message }) => `${result} ${message ?? ""}`.trim());

function clusterWith(...names) {
  const cluster = fakeCluster();
  for (const name of names) cluster.put("ConfigMap", name);
  return cluster;
}

test("neither the hourly scan nor a new leader writes anything when nothing has changed", async () => {
  const cluster = clusterWith("a", "b");
  const plugins = rules(denying("ConfigMap", `half a character \ud83d and ${"é".repeat(2000)}`));
  const first = await lead(cluster, plugins);
  await pass(3_700_000);
  await first.stop();
  await lead(cluster, plugins);
  expect(cluster.lists.filter((kind) => kind === "ConfigMap")).toHaveLength(3);
  expect(cluster.writes).toEqual(["pratique-uid-a", "pratique-uid-b"]);
});

test("the failure of a policy that is not scored is a warning", async () => {
  const cluster = clusterWith("a");
  await lead(cluster, rules(denying("ConfigMap", "no", { scored: false })));
  expect(cluster.reportOn("a")).toMatchObject({
    results: [{ result: "warn", scored: false }],
    summary: { fail: 0, warn: 1 },
  });
});

test.each(["audit", "warn"])("in the mode %s, what enforcing would deny is a failure", async (mode) => {
  const cluster = clusterWith("a");
  await lead(cluster, rules(denying("ConfigMap", "no", { severity: "high", category: "Cost" })), { mode });
  expect(cluster.reportOn("a").results).toEqual([
    {
      ...{ source: "pratique", policy: "rule", rule: "rules/validate/rule", result: "fail", message: "no" },
      ...{ severity: "high", category: "Cost", scored: true, timestamp: { seconds: 1000, nanos: 0 } },
    },
  ]);
});

test("a result follows an exception when it is made, and when it expires", async () => {
  const cluster = clusterWith("a");
  const list = [];
  const needs = [{ kind: { group: "pratique.dev", version: "v1alpha1", kind: "PolicyException" }, cached: true }];
  const exceptions = { name: "exceptions", needs, exceptions: { list: () => list, lookupFor: () => () => list } };
  await lead(cluster, [...rules(denying("ConfigMap")), exceptions]);
  list.push({ name: "legacy", action: "Skip", reason: "old", expiresAt: Date.now() + 20_000 });
  cluster.announce({ type: "ADDED", object: {} });
  await pass(10_000);
  expect(cluster.reportOn("a").results).toMatchObject([{ result: "skip", properties: { exceptions: "legacy" } }]);
  await pass(20_000);
  expect(said(cluster.reportOn("a"))).toEqual(["fail no"]);

  const lists = cluster.lists.length;
  cluster.announce({ type: "MODIFIED", object: { status: 2 }, previous: { status: 1 } });
  await pass(10_000);
  expect(cluster.lists).toHaveLength(lists);
});

test("a kind that cannot be listed keeps its reports, and is tried again", async () => {
  const cluster = clusterWith("a", "b");
  await (await lead(cluster, rules(denying("ConfigMap")))).stop();
  cluster.remove("b");
  cluster.before = (verb, kind) => {
    if (kind === "ConfigMap") throw refusal(403, "Forbidden");
  };
  const { log } = await lead(cluster, rules(denying("ConfigMap")));
  expect(cluster.reportOn("b")).toBeDefined();
  expect(JSON.stringify(log.lines)).toMatch(/incomplete/);
  cluster.before = () => undefined;
  await pass(10_000);
  expect([said(cluster.reportOn("a")), cluster.reportOn("b")]).toEqual([["fail no"], undefined]);
});

test("a report that is refused holds up no other, and one without our labels is left alone", async () => {
  const cluster = clusterWith("refused", "taken", "fine");
  cluster.put("Report", "pratique-uid-taken", { results: [] });
  cluster.before = (verb, name) => {
    if (name === "pratique-uid-refused") throw refusal(422, "Invalid");
  };
  await lead(cluster, rules(denying("ConfigMap")));
  expect(cluster.writes).toEqual(["pratique-uid-fine"]);
});

test("reports go when no policy concerns their objects any more", async () => {
  const cluster = clusterWith("a");
  await (await lead(cluster, rules(denying("ConfigMap")))).stop();
  await lead(cluster, rules(denying("Secret")));
  expect([cluster.writes.length, cluster.reportOn("a")]).toEqual([2, undefined]);
});

test("a watch that has missed changes, and a kind that is served later, each bring a scan", async () => {
  const cluster = clusterWith();
  await lead(cluster, rules(denying("ConfigMap"), denying("Widget")));
  cluster.put("ConfigMap", "missed");
  cluster.breakWatch.get("ConfigMap")(refusal(410, "Expired"));
  await pass(10_000);
  expect(said(cluster.reportOn("missed"))).toEqual(["fail no"]);
  cluster.serve("", "Widget");
  cluster.put("Widget", "late");
  await pass(120_000);
  expect(said(cluster.reportOn("late"))).toEqual(["fail no"]);
});

test.each([403, 500])("a watch that fails with %i brings no scan, which would not cure it", async (code) => {
  const cluster = clusterWith("a");
  await lead(cluster, rules(denying("ConfigMap")));
  cluster.breakWatch.get("ConfigMap")(refusal(code, "Refused"));
  await pass(30_000);
  expect(cluster.lists.filter((kind) => kind === "ConfigMap")).toHaveLength(1);
});

test("a policy on everything reports on no report, Event, ignored namespace or terminating object", async () => {
  const cluster = clusterWith("a");
  cluster.serve("openreports.io", "Report");
  cluster.serve("", "Event");
  cluster.put("Event", "event");
  cluster.put("ConfigMap", "ignored", { metadata: { namespace: "lab" } });
  cluster.put("ConfigMap", "going", { metadata: { deletionTimestamp: "2026-01-01T00:00:00Z" } });
  await lead(cluster, rules(denying("", "no", { match: {} })), { ignoredNamespaces: ["lab"] });
  expect(cluster.writes).toEqual(["pratique-uid-a"]);
});

test("a report lists the worst results within its bound, and counts them all", async () => {
  const cluster = clusterWith("a");
  const passing = Array.from({ length: 300 }, () => denying("ConfigMap", "", { validate: () => [] }));
  await lead(cluster, rules(...passing, denying("ConfigMap", "<".repeat(1e6))));
  const { results, summary } = cluster.reportOn("a");
  expect([results.length, summary.pass, summary.fail]).toEqual([100, 300, 1]);
  expect(results[0].message).toBe(`${"<".repeat(1021)}…`);
});

test("no Secret's value gets into a report, whether it is quoted, in an error, or read for another object", async () => {
  const cluster = clusterWith("reader");
  cluster.put("Secret", "db", { data: { password: btoa("correct horse") } });
  const quoting = (text) => [{ action: "deny", message: `saw ${text}` }];
  const secret = { group: "", version: "v1", kind: "Secret" };
  await lead(
    cluster,
    rules(
      denying("Secret", "", { validate: ({ object }) => quoting(object.data.password) }),
      denying("Secret", "", { validate: ({ object }) => JSON.parse(atob(object.data.password).slice(0, 9)) }),
      denying("ConfigMap", "", {
        validate: (_, context) => quoting(atob(context.cluster.get(secret, "db", "shop").data.password)),
      }),
    ),
  );
  expect(said(cluster.reportOn("db"))).toEqual(["fail saw (masked)", expect.stringMatching(/^error .*withheld/)]);
  expect(said(cluster.reportOn("reader"))).toEqual(["fail saw (masked)"]);
});

test("a workload's report speaks for its Pods, which are judged without those that run already", async () => {
  const cluster = fakeCluster();
  const spec = { containers: [{ name: "web", image: "web" }] };
  cluster.put("Deployment", "web", { spec: { selector: {}, template: { spec } } });
  const ownerReferences = [{ kind: "ReplicaSet", name: "web-5d8f", uid: "set", controller: true }];
  cluster.put("Pod", "web-5d8f-x", { metadata: { ownerReferences }, spec });
  cluster.put("Pod", "other", { spec });
  const validate = (_, context) => {
    const names = context.cluster
      .list({ group: "", version: "v1", kind: "Pod" }, "shop")
      .map((pod) => pod.metadata.name);
    return [{ action: "deny", message: `beside ${names}`, field: "spec.containers" }];
  };
  await lead(cluster, rules(denying("Pod", "", { validate })));
  expect(said(cluster.reportOn("web"))).toEqual(["fail its Pods: spec.template.spec.containers: beside other"]);
});

test("a stored object is not refused the quota that it holds", async () => {
  const cluster = clusterWith("a", "b");
  cluster.view.put({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: "shop", labels: { [TENANT_LABEL]: "shop" } },
  });
  const spec = { rules: [{ quota: [{ name: "all", hard: { configmaps: 1 } }] }] };
  const { validators } = tenantRules({
    tenants: [{ apiVersion: "pratique.dev/v1alpha1", kind: "Tenant", metadata: { name: "shop" }, spec }],
  });
  await lead(cluster, rules(...validators));
  expect(cluster.reportOn("a").results.find(({ rule }) => rule === "tenant-rules/quota").result).toBe("pass");
});

test("a mutator that would change an object is a warning", async () => {
  const cluster = clusterWith("a");
  const mutate = ({ object }) => void (object.data = { added: "yes" });
  await lead(cluster, [{ name: "rules", mutators: [{ name: "add", match: on("ConfigMap"), mutate }] }]);
  expect(said(cluster.reportOn("a"))).toEqual([expect.stringMatching(/^warn it would change/)]);
});

test("it needs to read only what policies judge when it is created", () => {
  const rule = (operations, ...resources) => ({ apiGroups: ["a.io"], apiVersions: ["v1"], operations, resources });
  const resourceRules = [rule(["*"], "widgets", "gadgets/status", "gizmos/*"), rule(["DELETE"], "secrets")];
  const { needs } = policyReports(rules(denying("", "", { match: { resourceRules } })));
  expect(needs.slice(2).map(({ resource }) => resource)).toEqual(["widgets", "gizmos"]);
});

test("for a plugin that names the kinds that it judges, no other is read or needed", async () => {
  const cluster = clusterWith("a");
  const backgroundKinds = [{ group: "", kind: "ConfigMap" }];
  const plugins = [{ name: "any", validators: [denying("", "no", { match: {} })], backgroundKinds }];
  await lead(cluster, plugins);
  await pass(1000);
  expect(said(cluster.reportOn("a"))).toEqual(["fail no"]);
  expect(cluster.lists).not.toContain("Secret");
  const { needs } = policyReports(plugins, { workloads: "off" });
  expect(needs.slice(2).map(({ kind }) => kind.kind)).toEqual(["ConfigMap"]);
});

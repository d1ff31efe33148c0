import { expect, test } from "vitest";
import { document, effectsOf, lint, object, rightsOf, rule } from "../background.fixture.js";
import { parseSchedule } from "./schedule.js";

const when = (...expressions) => expressions.map((expression, i) => ({ name: `c${i}`, expression }));
const spec = (more) => ({ matchConstraints: rule("configmaps", undefined), schedule: "0 3 * * *", ...more });
const deleting = (more) => document("DeletingPolicy", spec(more));
const map = object("ConfigMap", "old", "shop", { data: { due: "yes" } });
const actionsOn = async (target, ...policies) => (await effectsOf(policies, target)).map(({ action }) => action);
const exception = (more) =>
  document("PolicyException", { policyRefs: [{ kind: "DeletingPolicy", name: "p" }], ...more });

test.each([
  ["it has no conditions", {}, ["delete"]],
  [
    "all hold",
    { variables: [{ name: "due", expression: "object.data.due" }], conditions: when('variables.due == "yes"', "true") },
    ["delete"],
  ],
  ["its rule names another operation", { matchConstraints: rule("configmaps", ["DELETE"]) }, ["delete"]],
  ["one does not hold", { conditions: when("true", "false") }, []],
  ["one fails", { conditions: when("true", 'object.data.other == ""') }, ["error"]],
  [
    "an exclusion names another operation",
    {
      matchConstraints: rule("configmaps", [], { excludeResourceRules: rule("configmaps", ["UPDATE"]).resourceRules }),
    },
    [],
  ],
])("if %s", async (_, more, want) => {
  expect(await actionsOn(map, deleting(more))).toEqual(want);
});

test.each([
  ["matches", { matchConditions: when("true") }, []],
  ["has only a list", { images: ["app"] }, []],
  ["fails", { matchConditions: when('object.data.other == ""') }, ["error"]],
  ["does not match", { matchConditions: when("false") }, ["delete"]],
  ["has expired", { expiresAt: "2020-01-01T00:00:00Z" }, ["delete"]],
])("with an exception that %s", async (_, more, want) => {
  expect(await actionsOn(map, deleting(), exception(more))).toEqual(want);
});

test("a namespaced policy deletes nothing elsewhere, nor its namespace", async () => {
  const twin = document("NamespacedDeletingPolicy", spec({ matchConstraints: rule("*") }), { namespace: "shop" });
  const targets = [map, object("ConfigMap", "old", "other"), object("Namespace", "shop")];
  expect(await Promise.all(targets.map((target) => actionsOn(target, twin)))).toEqual([["delete"], [], []]);
  expect(await rightsOf(twin)).toEqual(["list,delete * in shop"]);
});

test("what the cluster and Pratique run on is never deleted", async () => {
  const ours = object("PersistentVolume", "v", undefined, {}, { labels: { "app.kubernetes.io/name": "pratique" } });
  for (const target of [ours, object("Namespace", "pratique-system"), object("ConfigMap", "c", "kube-system")])
    expect(await actionsOn(target, deleting({ matchConstraints: rule("*") }))).toEqual([]);
});

test.each([
  ["30 3 * * *", "2030-01-01T03:30:00"],
  ["5/20 * * * *", "2030-01-01T00:05:00"],
  ["0 0 * * MON", "2030-01-07T00:00:00"],
  ["0 0 1 1 * 2032", "2032-01-01T00:00:00"],
  ["*/10 * * * * * *", "2030-01-01T00:00:10"],
  ["@daily", "2030-01-02T00:00:00"],
])("%s is next due at %s UTC", (text, want) => {
  expect(parseSchedule(text)(Date.UTC(2030, 0, 1))).toBe(Date.parse(`${want}Z`));
});

test.each([
  [{ schedule: undefined }, "spec.schedule"],
  [{ schedule: "61 * * * *" }, "spec.schedule"],
  [{ schedule: "2030-01-01T00:00:00" }, "spec.schedule"],
  [{ deletionPropagationPolicy: "Now" }, "spec.deletionPropagationPolicy"],
  [{ matchConstraints: rule("pods/log") }, "spec.matchConstraints.resourceRules[0].resources"],
  [{ matchConditions: when("false") }, "spec.matchConditions"],
])("%j is refused", async (more, path) => {
  expect(await lint(deleting({ conditions: when("true"), ...more }))).toMatchObject([{ severity: "error", path }]);
});

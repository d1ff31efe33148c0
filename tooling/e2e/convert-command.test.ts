import { afterAll, expect, test } from "vitest";
import { pratique, pratiqueJson, scratchFolder } from "./command.fixture.js";

const clusterPolicy = (validate) => ({
  apiVersion: "kyverno.io/v1",
  kind: "ClusterPolicy",
  metadata: { name: "named" },
  spec: {
    validationFailureAction: "Enforce",
    rules: [{ name: "not-x", match: { any: [{ resources: { kinds: ["ConfigMap"] } }] }, validate }],
  },
});
const capsule = (kind, spec) => ({ apiVersion: "capsule.clastix.io/v1beta2", kind, metadata: { name: "oil" }, spec });
const folder = scratchFolder({
  "good/cel.json": clusterPolicy({ cel: { expressions: [{ expression: "object.metadata.name != 'x'" }] } }),
  "good/tenant.json": capsule("Tenant", { imagePullPolicies: ["Always"] }),
  "good/settings.json": capsule("CapsuleConfiguration", { protectedNamespaceRegex: "^it's|$x" }),
  "bad/pattern.json": clusterPolicy({ pattern: { data: { a: "?*" } } }),
  "bad/tenant.json": { ...capsule("Tenant", { data: { a: 1 } }), metadata: { name: "gas" } },
  "x.json": { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "x" } },
});
afterAll(folder.remove);
const here = { cwd: folder.path };

test("what it prints is enforced, and the options can be pasted into a shell", async () => {
  const { status, stdout, stderr } = await pratique(["convert", "good"], here);
  expect([status, stdout.match(/(?<=^kind: ).*/gm)]).toEqual([0, ["Tenant", "ValidatingPolicy"]]);
  expect(stderr).toContain(String.raw`--protected-namespace '^it'\''s|$x'`);
  const { results } = await pratiqueJson(["check", "x.json", "--policies", "-"], { ...here, input: stdout });
  expect(results).toMatchObject([{ allowed: false }]);
});

test("it names all that would be lost, and prints no part of the result", async () => {
  const { status, stdout, stderr } = await pratique(["convert", "good", "bad"], here);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/bad\/tenant\.json:1: spec\.data: [^]*bad\/pattern\.json:1: spec\.rules\[0]/);
});

test("an input with nothing to convert is an error", async () => {
  expect(await pratique(["convert", "x.json"], here)).toMatchObject({ status: 2, stdout: "" });
});

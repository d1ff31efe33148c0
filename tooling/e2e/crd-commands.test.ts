import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { examples, pratique, pratiqueJson, root, scratchFolder } from "./command.fixture.js";
import { crdOf, objectOf } from "./schemas.fixture.js";

const tooExpensive = join(examples, "crds/too-expensive.yaml");
const size = {
  type: "integer",
  default: 1,
  "x-kubernetes-validations": [{ rule: "self >= oldSelf", message: "may not shrink" }],
};
const folder = scratchFolder({ "crd.json": crdOf("disks", objectOf({ spec: objectOf({ size }) })) });
afterAll(() => folder.remove());

test("`lint --costs` prints the table that the docs show", async () => {
  const { status, stdout } = await pratique(["lint", "--costs", tooExpensive]);
  const table = stdout.slice(stdout.indexOf("  v1 costs"), stdout.indexOf("\n1 document"));
  expect(status).toBe(1);
  expect(table).toContain("add maxItems: 883 to spec.hosts");
  expect(readFileSync(join(root, "docs/crds.md"), "utf8")).toContain(table);
});

test("a CRD among the policies judges its resources, each after the one before", async () => {
  const disk = (spec) => ({ apiVersion: "example.com/v1", kind: "Kdisks", metadata: { name: "d" }, spec });
  const input = folder.write("disks.json", {
    apiVersion: "v1",
    kind: "List",
    items: [disk({ sise: 2 }), disk({}), disk({ size: 0 })],
  });
  const { results } = await pratiqueJson(["check", input, "--policies", join(folder.path, "crd.json")]);
  expect(results).toMatchObject([
    { allowed: false, denials: [{ field: "spec.sise", message: 'unknown field "spec.sise"' }] },
    { allowed: true, object: { spec: { size: 1 } } },
    {
      allowed: false,
      denials: [{ field: "spec.size", message: 'spec.size: Invalid value: "integer": may not shrink' }],
    },
  ]);
});

test("a CRD that the API server would refuse stops `check`, with its file and the cure", async () => {
  const { status, stderr } = await pratique(["check", join(examples, "manifests"), "--policies", tooExpensive]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/too-expensive\.yaml:2: .* To fit, add maxItems: 883 to spec\.hosts/);
});

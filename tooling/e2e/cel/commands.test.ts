import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { validating, widgetDefinition } from "../../../packages/cel-policy/src/policies.fixture.js";
import { examples, pratique, pratiqueJson, scratchFolder } from "../command.fixture.js";

const cwd = join(examples, "cel");
const scratch = scratchFolder();
afterAll(() => scratch.remove());

test("the example's three kinds of policy judge one Deployment", async () => {
  const args = ["check", "deployment.yaml", "--policies", "policies", "--cluster", "cluster"];
  expect(await pratiqueJson(args, { cwd })).toMatchObject({
    status: 1,
    results: [
      {
        denials: [{ policy: "replica-limit", message: "at most 3 replicas may run in shop" }],
        warnings: [{ policy: "pinned-images", message: "pin each image to a version" }],
        patch: [{ op: "add", path: "/metadata/labels", value: { team: "retail" } }],
      },
    ],
  });
});

test("--kubernetes-version reaches policies and CRDs", async () => {
  const rule = "[2, 1].sort() == [1, 2]";
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-validations": [{ rule }] } };
  const definition = widgetDefinition({ versions: [{ name: "v1", served: true, storage: true, schema }] });
  const items = [definition, validating("sorts", { validations: [rule] })[0]];
  const file = scratch.write("sorting.json", { apiVersion: "v1", kind: "List", items });
  const validity = async (...flags) => (await pratiqueJson(["lint", file, ...flags])).results.map(({ valid }) => valid);
  expect(await validity()).toEqual([false, false]);
  expect(await validity("--kubernetes-version", "v1.35.0")).toEqual([true, true]);
  const checked = await pratique(["check", "deployment.yaml", "--policies", file, "--kubernetes-version", "1.35"], {
    cwd,
  });
  expect(checked).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("sorts does nothing: it has no binding"),
  });
});

const OBJECT = ["--object", "deployment.yaml"];

test.each([
  [["1 + 2"], 0, "3\n", ""],
  [["object.spec.template.spec.containers[0].imagePullPolicy", ...OBJECT], 0, '"Always"\n', ""],
  [
    [
      "namespaceObject.metadata.labels.team + request.userInfo.username",
      ...OBJECT,
      "--cluster",
      "cluster",
      "--as",
      "ada",
    ],
    0,
    '"retailada"\n',
    "",
  ],
  [["params.spec.?paused", "--params", "deployment.yaml"], 0, "optional.none()\n", ""],
  [["object.gone", ...OBJECT], 1, "", "error: no such key: gone"],
  [["1 + 'a'"], 2, "", " | 1 + 'a'\n | ..^"],
  [["1", "--kubernetes-version", "1.3"], 2, "", "must be 1.25 or later"],
])("eval %j", async (args, status, stdout, stderr) => {
  expect(await pratique(["eval", ...args], { cwd })).toMatchObject({
    status,
    stdout,
    stderr: expect.stringContaining(stderr),
  });
});

test("eval gives a result with its cost for each object", async () => {
  expect((await pratiqueJson(["eval", "object.kind", "--object", "cluster"], { cwd })).results).toEqual([
    { source: "cluster/shop.yaml:1", type: "string", value: "Namespace", cost: 2 },
    { source: "cluster/shop.yaml:7", type: "string", value: "ConfigMap", cost: 2 },
  ]);
});

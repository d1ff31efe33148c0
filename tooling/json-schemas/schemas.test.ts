import { readdirSync, readFileSync } from "node:fs";
import { readTests } from "@pratique/testing";
import { Ajv } from "ajv";
import { load, loadAll } from "js-yaml";
import { afterAll, expect, test } from "vitest";
import { STARTER_FILES } from "../../apps/cli/src/init/starter-files.js";
import { withSettings } from "../../apps/cli/src/settings/starter.js";
import { scratchFolder } from "../e2e/command.fixture.js";
import { blocksOf } from "../e2e/markdown.fixture.js";
import { FOLDER, jsonSchemas } from "./schemas.js";

const shipped = Object.fromEntries(
  readdirSync(FOLDER).map((name) => [name, JSON.parse(readFileSync(new URL(name, FOLDER), "utf8"))]),
);
const ajv = new Ajv({ allowUnionTypes: true, validateFormats: false, strictTypes: false });
const scratch = scratchFolder();
afterAll(scratch.remove);

function faultsIn(name, value) {
  ajv.validate(shipped[`${name}.schema.json`], value);
  return (ajv.errors ?? []).map(({ instancePath, params }) =>
    [instancePath, params.additionalProperty].join(" ").trim(),
  );
}

test("the shipped schemas are those of the code; if not, run `npm run schemas`", () => {
  expect(shipped).toEqual(jsonSchemas());
});

test("the starter's files, and the manual's examples, fit their schemas", async () => {
  const starter = await withSettings(STARTER_FILES, ["recommended"]);
  const ofKind = (kind, page) =>
    blocksOf(page, "yaml")
      .flatMap((text) => loadAll(text))
      .filter((one) => one?.kind === kind);
  const examples = {
    settings: [load(starter["pratique.yaml"]), load(blocksOf("docs/settings.md", "yaml")[0])],
    test: [load(starter["tests/policies.test.yaml"]), load(blocksOf("docs/testing.md", "yaml")[0])],
    tenant: [load(starter["policies/tenant.yaml"]), ...ofKind("Tenant", "docs/tenants.md")],
    "policy-exception": ofKind("PolicyException", "docs/presets.md"),
  };
  for (const [name, values] of Object.entries(examples)) {
    expect(values.length).toBeGreaterThan(0);
    expect(values.flatMap((value) => faultsIn(name, value))).toEqual([]);
  }
});

const document = (kind, spec) => ({ apiVersion: "pratique.dev/v1alpha1", kind, metadata: { name: "a" }, spec });

test.each([
  ["settings", { build: { replica: 3 } }, "/build replica"],
  ["settings", { presets: ["recomended"] }, "/presets/0"],
  ["tenant", document("Tenant", { owner: [] }), "/spec owner"],
  [
    "policy-exception",
    document("PolicyException", { policies: ["a"], reason: "b", match: { selector: {} } }),
    "/spec/match selector",
  ],
])("the %s schema marks %j", (name, value, fault) => {
  expect(faultsIn(name, value)).toContain(fault);
});

test("the schema of test files has the fields that `pratique test` takes, at every level", async () => {
  const file = (fields) => ({
    policies: "a",
    tests: [{ name: "a", resource: "a", expect: { allowed: true }, ...fields }],
  });
  const { properties } = shipped["test.schema.json"];
  async function compare(schema, put) {
    const error = await readTests([scratch.write("a.test.yaml", put({ "no such field": 1 }))]).catch(String);
    const taken = /the fields are (.*)/.exec(error)[1].split(", ");
    expect(Object.keys(schema.properties).sort()).toEqual(taken.sort());
    for (const [key, child] of Object.entries(schema.properties)) {
      if (child.properties) await compare(child, (fields) => put({ [key]: fields }));
    }
  }
  await compare({ properties }, (fields) => ({ ...file({}), ...fields }));
  await compare(properties.tests.items, file);
});

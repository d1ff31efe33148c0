import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import { findTool, run } from "../control-plane/index.js";
import { pratiqueJson, root, scratchFolder } from "./command.fixture.js";
import { blocksOf, pages, readPage } from "./markdown.fixture.js";

test("every TypeScript example type-checks", () => {
  const examples = new Map(
    pages.flatMap((page) =>
      blocksOf(page, "ts").map((text, i) => [join(root, `${page}.${i + 1}.ts`), `${text}export {};`]),
    ),
  );
  const { options } = ts.getParsedCommandLineOfConfigFile(join(root, "tsconfig.json"), {}, ts.sys);
  options.paths.pepr = ["./apps/cli/src/pepr.ts"];
  const host = { ...ts.createCompilerHost(options) };
  const { getSourceFile } = host;
  host.getSourceFile = (name, version) =>
    examples.has(name) ? ts.createSourceFile(name, examples.get(name), version) : getSourceFile(name, version);
  const program = ts.createProgram([...examples.keys()], options, host);
  const errors = [...examples.keys()].flatMap((name) => ts.getPreEmitDiagnostics(program, program.getSourceFile(name)));
  expect(examples.size).toBeGreaterThan(20);
  expect(ts.formatDiagnostics(errors, host)).toBe("");
});

test("every policy document among the examples is valid", async () => {
  const kinds = /^kind: (Tenant|CustomResourceDefinition|\w*Policy(Binding)?)$/m;
  const examples = pages.flatMap((page) => blocksOf(page, "yaml")).filter((text) => kinds.test(text));
  const folder = scratchFolder(Object.fromEntries(examples.map((text, i) => [`${i}.yaml`, text])));
  onTestFinished(folder.remove);
  const { results } = await pratiqueJson(["lint", folder.path]);
  expect(results.flatMap(({ problems }) => problems)).toEqual([]);
});

test("the CRD that is shown for being over budget has no other problem", async () => {
  const crd = join(root, "apps/examples/crds/too-expensive.yaml");
  const { results } = await pratiqueJson(["lint", crd]);
  const schema = "spec.validation.openAPIV3Schema";
  const ruleOf = (field) => `${schema}.properties[spec].properties[${field}].x-kubernetes-validations[0].rule`;
  const excess =
    "exceeds budget by factor of more than 100x (try simplifying the rule, or adding maxItems, maxProperties, and " +
    "maxLength where arrays, maps, and strings are declared). " +
    "To fit, add maxItems: 883 to spec.hosts; add maxLength: 7074 to spec.hosts[*].";
  const share = "Forbidden: contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema";
  expect(results.flatMap(({ problems }) => problems).map(({ path, message }) => [path, message])).toEqual([
    [ruleOf("hosts"), `Forbidden: estimated rule cost ${excess}`],
    [ruleOf("hosts"), share],
    [ruleOf("ports"), share],
    [schema, `Forbidden: x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema ${excess}`],
  ]);
});

test("every link leads to a file and a heading", () => {
  const anchorsOf = (page) =>
    [...readPage(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [
      ...readPage(page)
        .replace(/^```[^]*?^```/gm, "")
        .matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test.skipIf(!findTool("actionlint"))("the workflow passes actionlint", async () => {
  expect(await run(findTool("actionlint"), [".github/workflows/ci.yml"], { cwd: root })).toMatchObject({
    status: 0,
    stdout: "",
  });
});

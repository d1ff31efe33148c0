import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as capability from "@pratique/capability";
import { expect, test } from "vitest";
import { folderWith } from "./folder.fixture.js";
import { loadPolicies } from "./index.js";

const provide = async () => ({ pratique: capability });
const plugin = (name) => `{ name: ${name}, validators: [] }`;
const namesIn = async (paths, options) =>
  (await loadPolicies(paths, { provide, ...options })).plugins.map(({ name }) => name);

test("loads what modules of every sort export, each export once", async () => {
  const folder = folderWith({
    "a.ts": `import { Capability } from "pratique"; enum Name { A = "a" } export const one = new Capability({ name: Name.A as string });`,
    "b.mjs": `await null; export default [${plugin("'b1'")}, ${plugin("'b2'")}];`,
    "c.cjs": `module.exports = ${plugin("'c'")};`,
    "d.js": `import { name } from "./lib/name.js"; export const d = ${plugin("name")}; export const other = { name: "no" };`,
    "index.ts": `export * from "./a.js"; export * from "./d.js"; export { default } from "./b.mjs"; export * from "./z";`,
    "lib/name.ts": `export const name: string = "d";`,
    "z.ts": `export const z = ${plugin("'z'")};`,
    "a.test.ts": "throw new Error('a test');",
  });
  const notices = [];
  const names = await namesIn([folder, join(folder, "a.ts")], { notice: (message) => notices.push(message) });
  expect(names).toEqual(["a", "b1", "b2", "c", "d", "z"]);
  expect(notices).toEqual([`${folder}/lib/name.ts: exports no capability or plugin`]);
});

test("a second load sees changes, also in what a module imports", async () => {
  const folder = folderWith({
    "a.ts": `import { name } from "./name"; export default ${plugin("name")};`,
    "name.ts": "export const name = 'one';",
  });
  expect(await namesIn([folder])).toEqual(["one"]);
  writeFileSync(join(folder, "name.ts"), "export const name = 'two';");
  expect(await namesIn([folder])).toEqual(["two"]);
});

test.each([
  ["./count.ts", "count.ts"],
  ["./count.js", "count.ts"],
  ["./count.js", "count.js"],
  ["./count.mjs", "count.mjs"],
  ["./again.ts", "count.ts"],
  ["count", "node_modules/count/index.mjs"],
])("what is imported from %s (%s) follows an `export let`", async (specifier, file) => {
  const folder = folderWith({
    [file]: "export let count = 0; export default () => count++;",
    "again.ts": `export * from "./count.js"; export { default } from "./count.js";`,
    "node_modules/count/package.json": `{ "exports": "./index.mjs" }`,
    "a.ts": `import bump, { count } from "${specifier}"; import * as all from "${specifier}";
      export default ${plugin("[count, all.count, bump(), count, all.count].join()")};`,
  });
  expect(await namesIn([join(folder, "a.ts")])).toEqual(["0,0,0,1,1"]);
});

test("a provided name is read only if it is imported, and is reached through no proxy", async () => {
  const names = {
    one: { value: "a" },
    get two() {
      throw new Error("read");
    },
  };
  const folder = folderWith({
    "a.ts": `import whole, * as one from "one"; import { types } from "node:util";
      export default ${plugin("[one.value, whole.value, Object.keys(one), types.isProxy(one)].join()")};`,
  });
  expect(await namesIn([folder], { provide: async () => names })).toEqual(["a,a,value,false"]);
});

test("a module can require another after the load has ended, and its frames have true lines", async () => {
  const folder = folderWith({
    "a.ts": `export default { name: "a", validators: [], late: () => require("./late.ts").trace };`,
    "late.ts": "type T = string;\n\nexport const trace: T = new Error().stack;",
  });
  const { plugins } = await loadPolicies([join(folder, "a.ts")]);
  expect(plugins[0].late()).toContain("late.ts:3:");
});

test("a format gets all its documents at once, and capabilities get the error policy", async () => {
  const rule = (name) => `apiVersion: x/v1\nkind: Rule\nmetadata: {name: ${name}}\n`;
  const folder = folderWith({
    "a.yaml": rule("a"),
    "b.yaml": rule("b"),
    "c.ts": `import { a, Capability } from "pratique"; export const c = new Capability({ name: "c" }); c.When(a.Pod).IsCreated().Mutate(() => {});`,
  });
  const format = {
    accepts: ({ kind }) => kind === "Rule",
    compile: (documents) => [{ name: documents.map(({ object }) => object.metadata.name).join("+") }],
  };
  const { plugins } = await loadPolicies([folder], { provide, formats: [format], onError: "audit" });
  expect(plugins).toMatchObject([{ name: "a+b" }, { name: "c", mutators: [{ onError: "audit" }] }]);
});

const CAPABILITY = `import { a, Capability } from "pratique";\n\nconst c = new Capability({ name: "c" });\n`;

test.each([
  ["const a = 1;\nconst b = ;", /p\.ts:2: Unexpected ";"/],
  ["type T = string;\n\n\nthrow new Error('boom');", /p\.ts:4: boom$/],
  ['import "absent";', /p\.ts:1: Cannot find module 'absent'$/],
  [CAPABILITY, /p\.ts:3: the capability "c" would never run; export it/],
  ["const c = { name: 'c', validators: [] };", /p\.ts: exports no capability or plugin; is an `export` missing/],
  [`${CAPABILITY}c.When(a.Pods);`, /p\.ts:4: the kind is undefined/],
  [`export const a = ${plugin("'x'")}, b = ${plugin("'x'")};`, /p\.ts: the name "x" is taken already in .*p\.ts/],
  [
    "export default { name: 'x', validators: [{ name: 'x', validate() {} }] };",
    /p\.ts: validators\[0\]\.match: must be an object/,
  ],
])("a module that cannot be loaded is named with the cause: %j", async (source, message) => {
  await expect(namesIn([join(folderWith({ "p.ts": source }), "p.ts")])).rejects.toThrow(message);
});

test("a module named like a tool's settings is not run, and the user is told", async () => {
  const folder = folderWith({ "a.ts": `export const a = ${plugin("'a'")};`, "net.config.ts": "throw new Error();" });
  const notices = [];
  expect(await namesIn([folder], { notice: (message) => notices.push(message) })).toEqual(["a"]);
  expect(notices).toEqual([expect.stringContaining("net.config.ts: skipped")]);
});

test.each(["pod.spec.ts", "pod.test.ts", "net.config.ts"])(
  "a capability in %s is an error, unless the file is named or imported",
  async (name) => {
    const folder = folderWith({ "a.ts": `export const a = ${plugin("'a'")};`, [name]: `${CAPABILITY}export { c };` });
    await expect(namesIn([folder])).rejects.toThrow(`${name}: makes a capability, but is named like`);
    expect(await namesIn([folder, join(folder, name)])).toEqual(["a", "c"]);
    writeFileSync(join(folder, "index.ts"), `export * from "./${name}";`);
    expect(await namesIn([folder])).toEqual(["a", "c"]);
  },
);

test("a file that seems to hold a policy is not passed over in silence, and a test is", async () => {
  const folder = folderWith({
    "a.ts": `export const a = ${plugin("'a'")};`,
    "a.test.ts": `${CAPABILITY}test("c", () => {});`,
    ".old/rules.ts": CAPABILITY,
    ".yarn/run.cjs": "throw new Error();",
    "b.tsx": CAPABILITY,
    "c.yaml.txt": "kind: ValidatingAdmissionPolicy",
    d: "kind: Tenant",
    LICENSE: "Anyone may.",
  });
  const notices = [];
  await namesIn([folder], { notice: (message) => notices.push(message.slice(folder.length + 1)) });
  expect(notices.map((message) => message.split(": skipped")[0])).toEqual([
    ".old/rules.ts",
    "b.tsx",
    "c.yaml.txt",
    "d",
  ]);
});

test.each(["empty", "empty.yaml"])("a path with no policy is an error beside one that has some: %s", async (name) => {
  const folder = folderWith({ "a.ts": `export const a = ${plugin("'a'")};`, "empty/x.md": "", "empty.yaml": "# soon" });
  await expect(namesIn([join(folder, "a.ts"), join(folder, name)])).rejects.toThrow(
    `found no policy in ${folder}/${name}`,
  );
});

test("a hidden policy loads, and another tool's hidden object is left out with a notice", async () => {
  const object = (kind) => `apiVersion: x/v1\nkind: ${kind}\nmetadata: {name: a}\n`;
  const folder = folderWith({ ".team/a.yaml": object("Rule"), ".ci/b.yaml": object("Pipeline") });
  const formats = [{ accepts: ({ kind }) => kind === "Rule", compile: () => [{ name: "rules" }] }];
  const notices = [];
  expect(await namesIn([folder], { formats, notice: (message) => notices.push(message) })).toEqual(["rules"]);
  expect(notices).toEqual([expect.stringContaining("b.yaml:1: skipped, as Pipeline")]);
});

test("Kyverno's test folders are left out with one notice, unless a file in them is named", async () => {
  const rule = "apiVersion: x/v1\nkind: Rule\nmetadata: {name: a}\n";
  const folder = folderWith({ "a.yaml": rule, ".chainsaw-test/b.yaml": rule, ".kyverno-test/c.yaml": rule });
  const formats = [{ accepts: () => true, compile: (documents) => documents.map(({ source }) => ({ name: source })) }];
  const notices = [];
  expect(await namesIn([folder], { formats, notice: (message) => notices.push(message) })).toHaveLength(1);
  expect(notices).toEqual([expect.stringContaining("b.yaml: skipped")]);
  expect(await namesIn([join(folder, ".kyverno-test/c.yaml")], { formats })).toHaveLength(1);
});
